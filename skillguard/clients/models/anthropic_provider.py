"""Anthropic's Messages API."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from skillguard.clients.models.chat import ChatRequest, Finish, Message, Reply
from skillguard.clients.models.http_failures import explained
from skillguard.clients.models.provider import is_scripted, tool_call
from skillguard.clients.models.providers import Options
from skillguard.core.problems import CannotRun, MissingExtra

_KEY = "ANTHROPIC_API_KEY"
_DEFAULT_MAX_TOKENS = 4096
# Characters. A long system prompt, such as a catalogue, is the same in hundreds of calls.
_WORTH_CACHING = 4096
# The SDK has no sampling parameters, and asking for JSON is left to the prompt.
_UNSUPPORTED = ("temperature", "top_p", "top_k", "seed", "json")
_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}


def create(options: Options) -> "AnthropicProvider":
    return AnthropicProvider(options.model, options.base_url, options.timeout)


class AnthropicProvider:
    def __init__(self, model: str, base_url: str | None = None, timeout: float = 300) -> None:
        self.model = model
        url = base_url or os.environ.get("ANTHROPIC_BASE_URL")
        # The SDK adds /v1 itself, unlike OpenAI's.
        self._base_url = url.rstrip("/").removesuffix("/v1") if url else None
        self._timeout = timeout
        self._client: Any = None
        self._lock = threading.Lock()

    def chat(self, request: ChatRequest) -> Reply:
        options = {k: v for k, v in request.parameters.items() if k not in _UNSUPPORTED}
        max_tokens = options.pop("max_tokens", _DEFAULT_MAX_TOKENS)
        if stop := options.pop("stop", None):
            options["stop_sequences"] = [stop] if isinstance(stop, str) else list(stop)
        if system := "\n\n".join(m.content for m in request.messages if m.role == "system"):
            cached = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
            options["system"] = cached if len(system) >= _WORTH_CACHING else system
        if request.tools:
            options["tools"] = [
                {"name": name, "description": text, "input_schema": {"type": "object", **schema}}
                for name, text, schema in request.tools
            ]
        turns = _wire_turns(request.messages)
        with self._calling() as client:
            answer = client.messages.create(
                model=self.model, max_tokens=max_tokens, messages=turns, extra_body=options
            )
            return self._reply(answer)

    def _reply(self, answer: Any) -> Reply:
        calls = tuple(
            tool_call(str(block.id), str(block.name), block.input)
            for block in answer.content
            if block.type == "tool_use"
        )
        return Reply(
            "".join(block.text for block in answer.content if block.type == "text"),
            calls,
            _FINISHES.get(answer.stop_reason, "tool_calls" if calls else "stop"),
            getattr(answer.usage, "input_tokens", None),
            getattr(answer.usage, "output_tokens", None),
            is_scripted(self.model, answer.model),
        )

    @contextmanager
    def _calling(self) -> Iterator[Any]:
        key = os.environ.get(_KEY, "").strip()
        token = os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip()
        if not (key or token or self._base_url):
            raise CannotRun(
                f"{_KEY} is not set", "Set it, or use --provider claude-code, which needs no key."
            )
        with self._lock:
            try:
                import anthropic
            except ImportError:
                raise MissingExtra("Anthropic's API", "anthropic") from None
            self._client = self._client or anthropic.Anthropic(
                api_key=key or (None if token else "none"),
                auth_token=token or None,
                base_url=self._base_url,
                timeout=self._timeout,
                max_retries=0,
            )
        with explained(anthropic, self.model, str(self._client.base_url), _KEY):
            yield self._client


def _wire_turns(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """The results of parallel tool calls must share one user turn."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        if message.role == "system":
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message)
    return turns


def _blocks(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        result = {"tool_use_id": message.tool_call_id, "content": message.content}
        return [{"type": "tool_result", **result, "is_error": message.is_error}]
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": dict(call.arguments)}
        for call in message.tool_calls
    ]
    if message.content.strip():
        return [{"type": "text", "text": message.content}, *calls]
    return calls or [{"type": "text", "text": "(empty message)"}]  # The API refuses blank text.
