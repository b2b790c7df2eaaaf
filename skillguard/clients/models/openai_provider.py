"""OpenAI's chat completions, which Ollama, llama.cpp, vLLM and most hosts also speak."""

import json
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from skillguard.clients.models.chat import ChatRequest, Finish, Message, Reply
from skillguard.clients.models.http_failures import explained
from skillguard.clients.models.provider import is_scripted, tool_call
from skillguard.clients.models.providers import Options
from skillguard.core.problems import CannotRun, MissingExtra

_KEY = "OPENAI_API_KEY"
_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "refusal"}


def create(options: Options) -> "OpenAIProvider":
    return OpenAIProvider(options.model, options.base_url, options.timeout)


class OpenAIProvider:
    def __init__(self, model: str, base_url: str | None = None, timeout: float = 300) -> None:
        self.model = model
        self._base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._timeout = timeout
        self._client: Any = None
        self._lock = threading.Lock()

    def chat(self, request: ChatRequest) -> Reply:
        options = dict(request.parameters)
        if isinstance(schema := options.pop("json", False), Mapping):
            shape = {"name": "answer", "schema": dict(schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": shape}
        elif schema:
            options["response_format"] = {"type": "json_object"}
        # OpenAI's own reasoning models refuse the older name, which other servers still need.
        if "max_tokens" in options and not self._base_url:
            options["max_completion_tokens"] = options.pop("max_tokens")
        if request.tools:
            options["tools"] = [
                {
                    "type": "function",
                    "function": {"name": name, "description": text, "parameters": dict(schema)},
                }
                for name, text, schema in request.tools
            ]
        messages = [_wire_message(message) for message in request.messages]
        with self._calling() as client:
            completion = client.chat.completions.create(
                model=self.model, messages=messages, extra_body=options
            )
            return self._reply(completion)

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        with self._calling() as client:
            answer = client.embeddings.create(
                model=self.model, input=list(texts), encoding_format="float"
            )
            vectors = {item.index: [float(part) for part in item.embedding] for item in answer.data}
            return [vectors[index] for index in range(len(texts))]

    def _reply(self, completion: Any) -> Reply:
        choice = completion.choices[0]
        message = choice.message
        if choice.finish_reason == "error":  # Gateways report a failure upstream this way.
            raise ValueError(choice.finish_reason)
        calls = tuple(
            tool_call(str(call.id or f"call_{n}"), str(call.function.name), call.function.arguments)
            for n, call in enumerate(message.tool_calls or (), 1)
        )
        text = message.content or message.refusal or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        finish = _FINISHES.get(choice.finish_reason, "tool_calls" if calls else "stop")
        return Reply(
            str(text),
            calls,
            "refusal" if message.refusal else finish,
            getattr(completion.usage, "prompt_tokens", None),
            getattr(completion.usage, "completion_tokens", None),
            is_scripted(self.model, completion.model),
        )

    @contextmanager
    def _calling(self) -> Iterator[Any]:
        key = os.environ.get(_KEY, "").strip()
        if not (key or self._base_url):
            raise CannotRun(f"{_KEY} is not set", "Set it, or give --base-url for a local server.")
        with self._lock:
            try:
                import openai
            except ImportError:
                raise MissingExtra("an OpenAI-compatible endpoint", "openai") from None
            self._client = self._client or openai.OpenAI(
                api_key=key or "none", base_url=self._base_url, timeout=self._timeout, max_retries=0
            )
        with explained(openai, self.model, str(self._client.base_url), _KEY):
            yield self._client


def _wire_message(message: Message) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.role == "tool":
        wire["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(dict(call.arguments))},
            }
            for call in message.tool_calls
        ]
    return wire
