"""Anthropic's Messages API."""

import os
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from skillguard.clients.models.api import ApiProvider
from skillguard.clients.models.chat import ChatRequest, Finish, Message, Reply
from skillguard.clients.models.http_failures import ErrorInBody
from skillguard.clients.models.provider import is_scripted, tool_call
from skillguard.core.problems import CannotRun, MissingExtra

_DEFAULT_MAX_TOKENS = 4096
# Characters. A long system prompt, such as a catalogue, is the same in hundreds of calls.
_WORTH_CACHING = 4096
# The SDK has no sampling parameters, and asking for JSON is left to the prompt.
_UNSUPPORTED = ("temperature", "top_p", "top_k", "seed", "json")
_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "pause_turn": "length",
    "refusal": "refusal",
}


class AnthropicProvider(ApiProvider):
    kind = "anthropic"

    def _exchange(self, request: ChatRequest) -> Reply:
        options = {k: v for k, v in request.parameters.items() if k not in _UNSUPPORTED}
        max_tokens = options.pop("max_tokens", _DEFAULT_MAX_TOKENS)
        if effort := options.pop("reasoning_effort", None):
            options.setdefault("output_config", {"effort": effort})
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
        if error := getattr(answer, "error", None):
            raise ErrorInBody(error)
        thought = any("thinking" in block.type for block in answer.content)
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
            state=tuple(block.to_dict(warnings=False) for block in answer.content if thought),
        )

    def _sdk(self) -> ModuleType:
        try:
            import anthropic
        except ImportError:
            raise MissingExtra("Anthropic's API", "anthropic") from None
        return anthropic

    def _connect(self, sdk: Any, key: str, **settings: Any) -> Any:
        url = self._base_url or os.environ.get("ANTHROPIC_BASE_URL")
        token = os.environ.get("ANTHROPIC_AUTH_TOKEN", "").strip()
        if not (key or token or url):
            remedy = "Set it, or use --provider claude-code, which needs no key."
            raise CannotRun(f"{self._key_variable} is not set", remedy)
        return sdk.Anthropic(
            api_key=key or (None if token else "none"),
            auth_token=token or None,
            # The SDK adds /v1 itself, unlike OpenAI's.
            base_url=url.rstrip("/").removesuffix("/v1") if url else None,
            **settings,
        )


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


def _blocks(message: Message) -> Sequence[Mapping[str, Any]]:
    if message.state:  # A turn with thinking in it must go back whole.
        return message.state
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
