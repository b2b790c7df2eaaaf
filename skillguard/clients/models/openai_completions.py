"""The wire format of OpenAI's chat completions, which Ollama, vLLM and most hosts also speak."""

import json
from collections.abc import Mapping
from typing import Any

from skillguard.clients.models.chat import ChatRequest, Finish, Message, Reply
from skillguard.clients.models.http_failures import ErrorInBody
from skillguard.clients.models.provider import is_scripted, tool_call

_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "refusal"}
# Where Gemini, DeepSeek, OpenRouter and LiteLLM put the reasoning that they want back.
_STATE = ("extra_content", "reasoning_content", "reasoning_details", "thinking_blocks")


def complete(client: Any, model: str, request: ChatRequest, cap_name: str) -> Reply:
    """`cap_name` is what this server calls `max_tokens`."""
    options = dict(request.parameters)
    if isinstance(schema := options.pop("json", False), Mapping):
        shape = {"name": "answer", "schema": dict(schema)}
        options["response_format"] = {"type": "json_schema", "json_schema": shape}
    elif schema:
        options["response_format"] = {"type": "json_object"}
    if "max_tokens" in options:
        options[cap_name] = options.pop("max_tokens")
    if request.tools:
        options["tools"] = [
            {
                "type": "function",
                "function": {"name": name, "description": text, "parameters": dict(schema)},
            }
            for name, text, schema in request.tools
        ]
    messages = [_wire_message(message) for message in request.messages]
    completion = client.chat.completions.create(model=model, messages=messages, extra_body=options)
    return _reply(model, completion.to_dict(warnings=False))


def _wire_message(message: Message) -> dict[str, Any]:
    own, *of_calls = message.state or [{}] * (1 + len(message.tool_calls))
    wire: dict[str, Any] = {"role": message.role, "content": message.content, **own}
    if message.role == "tool":
        wire["tool_call_id"] = message.tool_call_id
    if message.tool_calls:
        wire["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(dict(call.arguments))},
                **state,
            }
            for call, state in zip(message.tool_calls, of_calls, strict=True)
        ]
    return wire


def _reply(model: str, completion: Mapping[str, Any]) -> Reply:
    if completion.get("error"):
        raise ErrorInBody(completion["error"])
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    if choice.get("error") or choice.get("finish_reason") == "error":
        raise ErrorInBody(choice.get("error"))
    reason = str(choice.get("finish_reason"))
    # A filtered choice may have no message.
    message = choice.get("message") or {} if reason in _FINISHES else choice["message"]
    written = message.get("tool_calls") or ()
    calls = tuple(
        tool_call(
            str(call.get("id") or f"call_{number}"),
            str(call["function"]["name"]),
            call["function"].get("arguments"),
        )
        for number, call in enumerate(written, 1)
    )
    text = message.get("content") or message.get("refusal") or ""
    if isinstance(text, list):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    finish = _FINISHES.get(reason, "tool_calls" if calls else "stop")
    state = tuple(
        {key: part[key] for key in _STATE if part.get(key)} for part in (message, *written)
    )
    return Reply(
        str(text),
        calls,
        "refusal" if message.get("refusal") else finish,
        usage.get("prompt_tokens"),
        usage.get("completion_tokens"),
        is_scripted(model, completion.get("model")),
        state=state if any(state) else (),
    )
