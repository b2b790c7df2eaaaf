"""The wire format of OpenAI's Responses API."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from skillguard.clients.models.chat import ChatRequest, Finish, Message, Reply
from skillguard.clients.models.http_failures import ErrorInBody
from skillguard.clients.models.provider import is_scripted, tool_call

_UNSUPPORTED = ("stop", "seed")


def respond(client: Any, model: str, request: ChatRequest) -> Reply:
    items = [item for message in request.messages for item in _items(message)]
    response = client.responses.create(model=model, input=items, extra_body=_options(request))
    return _reply(model, response.to_dict(warnings=False))


def _options(request: ChatRequest) -> dict[str, Any]:
    options = {k: v for k, v in request.parameters.items() if k not in _UNSUPPORTED}
    if "max_tokens" in options:
        options["max_output_tokens"] = options.pop("max_tokens")
    if "reasoning_effort" in options:
        options.setdefault("reasoning", {"effort": options.pop("reasoning_effort")})
    if schema := options.pop("json", False):
        shape: dict[str, Any] = {"type": "json_object"}
        if isinstance(schema, Mapping):
            shape = {"type": "json_schema", "name": "answer", "schema": schema, "strict": False}
        options.setdefault("text", {"format": shape})
    if request.tools:
        # Strict is the default here, and it would make every optional argument a required one.
        options["tools"] = [
            {"type": "function", "name": name, "description": text}
            | {"parameters": dict(schema), "strict": False}
            for name, text, schema in request.tools
        ]
        # Nothing is kept on the server, so the reasoning has to travel with the conversation.
        options.setdefault("include", ["reasoning.encrypted_content"])
    return {"store": False} | options


def _items(message: Message) -> Iterator[Mapping[str, Any]]:
    if message.state:
        yield from message.state
    elif message.role == "tool":
        call_id = message.tool_call_id
        yield {"type": "function_call_output", "call_id": call_id, "output": message.content}
    else:
        if message.content or not message.tool_calls:
            yield {"role": message.role, "content": message.content}
        for call in message.tool_calls:
            function = {"name": call.name, "arguments": json.dumps(dict(call.arguments))}
            yield {"type": "function_call", "call_id": call.id, **function}


def _reply(model: str, response: Mapping[str, Any]) -> Reply:
    if response.get("error") or response.get("status") in ("failed", "cancelled"):
        raise ErrorInBody(response.get("error"))
    output, usage = response["output"], response.get("usage") or {}
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    calls = tuple(
        tool_call(str(item["call_id"]), str(item["name"]), item["arguments"])
        for item in output
        if item["type"] == "function_call"
    )
    reason = (response.get("incomplete_details") or {}).get("reason")
    finish: Finish = "tool_calls" if calls else "stop"
    if reason == "content_filter" or any(part["type"] == "refusal" for part in parts):
        finish = "refusal"
    elif response.get("status") == "incomplete":
        finish = "length"
    return Reply(
        "".join(part.get("text") or part.get("refusal") or "" for part in parts),
        calls,
        finish,
        usage.get("input_tokens"),
        usage.get("output_tokens"),
        is_scripted(model, response.get("model")),
        state=tuple(output) if any(item["type"] == "reasoning" for item in output) else (),
    )
