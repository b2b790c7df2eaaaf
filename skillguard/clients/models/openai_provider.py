"""OpenAI and the hosts that copy its API. What a server wants is learnt from what it rejects."""

import os
import re
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from skillguard.clients.models.api import ApiProvider
from skillguard.clients.models.chat import CallFailed, ChatRequest, Rejected, Reply
from skillguard.clients.models.http_failures import NEEDS_RESPONSES
from skillguard.clients.models.openai_completions import complete
from skillguard.clients.models.openai_responses import respond
from skillguard.core.problems import CannotRun, MissingExtra

_OLD_CAP, _NEW_CAP = "max_tokens", "max_completion_tokens"
_UNKNOWN = re.compile(r"unsupported|not (?:supported|permitted|allowed)|unrecogni|unknown", re.I)
# No context is cut to less. A lower count comes from a server that leaves out what it had cached.
_SMALLEST_CONTEXT = 1000


class OpenAIProvider(ApiProvider):
    kind = "openai"
    _responses = False
    _cap_name = ""

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        with self._calling() as client:
            answer = client.embeddings.create(
                model=self.model, input=list(texts), encoding_format="float"
            )
            vectors = {item.index: [float(part) for part in item.embedding] for item in answer.data}
            return [vectors[index] for index in range(len(texts))]

    @property
    def _url(self) -> str | None:
        return self._base_url or os.environ.get("OPENAI_BASE_URL") or None

    def _exchange(self, request: ChatRequest) -> Reply:
        # Other servers may ignore the newer name, which would leave the reply with no cap.
        cap_name = self._cap_name or (_OLD_CAP if self._url else _NEW_CAP)
        reply = self._negotiate(request, self._responses, cap_name, may_rename=True)
        self._check_context(request, reply)
        return reply

    def _negotiate(
        self, request: ChatRequest, responses: bool, cap_name: str, may_rename: bool
    ) -> Reply:
        try:
            with self._calling() as client:
                if responses:
                    return respond(client, self.model, request)
                return complete(client, self.model, request, cap_name)
        except Rejected as rejected:
            if responses or rejected.finish:
                raise
            if NEEDS_RESPONSES.search(rejected.said):
                self._responses = responses = True
            elif may_rename and cap_name in rejected.said and _UNKNOWN.search(rejected.said):
                self._cap_name = cap_name = _NEW_CAP if cap_name == _OLD_CAP else _OLD_CAP
            else:
                raise
        return self._negotiate(request, responses, cap_name, may_rename=False)

    def _check_context(self, request: ChatRequest, reply: Reply) -> None:
        """Ollama drops what does not fit, and says nothing. A word takes a token at the least."""
        read = reply.input_tokens
        if not isinstance(read, int) or read < _SMALLEST_CONTEXT:
            return
        words = sum(len(re.findall(r"[^\W_]+", message.content)) for message in request.messages)
        if read < 0.9 * words:
            raise CallFailed(
                f"{self.model} read {read:,} tokens of a request of {words:,} words, "
                "so its server cut the rest",
                f"Give it a context of {2 * words:,} tokens or more; "
                "for Ollama, set OLLAMA_CONTEXT_LENGTH and restart it.",
            )

    def _sdk(self) -> ModuleType:
        try:
            import openai
        except ImportError:
            raise MissingExtra("an OpenAI-compatible endpoint", "openai") from None
        return openai

    def _connect(self, sdk: Any, key: str, **settings: Any) -> Any:
        if not (key or self._url):
            remedy = "Set it, or give --base-url for a local server."
            raise CannotRun(f"{self._key_variable} is not set", remedy)
        return sdk.OpenAI(api_key=key or "none", base_url=self._url, **settings)


class ResponsesProvider(OpenAIProvider):
    kind = "openai-responses"
    _responses = True
