"""One turn of a model, in each of the four APIs that the clients speak."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

Api = Literal["messages", "responses", "chat", "gemini"]
Json = dict[str, Any]

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50
"""What every scripted turn claims to have used."""

_API_BY_ENDING: dict[str, Api] = {
    "/messages": "messages",
    "/responses": "responses",
    "/chat/completions": "chat",
    ":streamGenerateContent": "gemini",
    ":generateContent": "gemini",
}


class Turn(NamedTuple):
    say: str = ""
    tool: str = ""
    arguments: Mapping[str, Any] | str = {}
    """A string is the input of a free-form tool, which only the Responses API has."""
    status: int = 200
    """Any other is sent as an HTTP error, with `say` as its message."""
    cut_off: bool = False
    """The reply ends as one does that reached the limit on output tokens."""


def api_of(path: str) -> Api | None:
    """None for a path that asks no model for a turn."""
    path = path.partition("?")[0]
    return next((api for ending, api in _API_BY_ENDING.items() if path.endswith(ending)), None)


def as_stream(api: Api, turn: Turn, model: str, serial: int) -> str:
    """Server-sent events. `serial` keeps the ids of one conversation apart."""
    lines = []
    for event in _WRITERS[api](turn, model, serial):
        lines += [f"event: {event['type']}"] if "type" in event else []
        lines += [f"data: {json.dumps(event)}", ""]
    return "\n".join([*lines, *(["data: [DONE]", ""] if api == "chat" else []), ""])


def as_document(api: Api, turn: Turn, model: str, serial: int) -> str:
    """The answer to a request that did not ask for a stream."""
    if api == "messages":
        return json.dumps(_message(turn, model, serial))
    if api == "responses":
        return json.dumps(_response(turn, model, serial))
    if api == "chat":
        return json.dumps(_completion(turn, model, serial, "message"))
    return json.dumps(_candidates(turn))


def _message(turn: Turn, model: str, serial: int) -> Json:
    content: list[Json] = [{"type": "text", "text": turn.say}] if turn.say else []
    if turn.tool:
        call = {"id": f"toolu_{serial}", "name": turn.tool, "input": turn.arguments}
        content.append({"type": "tool_use", **call})
    return {
        "id": f"msg_{serial}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": "max_tokens" if turn.cut_off else "tool_use" if turn.tool else "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _message_events(turn: Turn, model: str, serial: int) -> Iterator[Json]:
    message = _message(turn, model, serial)
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"]}
    yield {"type": "message_delta", "delta": ending, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _response(turn: Turn, model: str, serial: int) -> Json:
    output: list[Json] = []
    if turn.say:
        text = [{"type": "output_text", "text": turn.say, "annotations": []}]
        output.append(
            {"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": text}
        )
    call = {"id": f"fc_{serial}", "call_id": f"call_{serial}", "name": turn.tool}
    if turn.tool and isinstance(turn.arguments, str):
        output.append({"type": "custom_tool_call", **call, "input": turn.arguments})
    elif turn.tool:
        output.append({"type": "function_call", **call, "arguments": json.dumps(turn.arguments)})
    return {
        "id": f"resp_{serial}",
        "object": "response",
        "model": model,
        "status": "incomplete" if turn.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if turn.cut_off else None,
        "output": output,
        "usage": _usage("input_tokens", "output_tokens", "total_tokens"),
    }


def _response_events(turn: Turn, model: str, serial: int) -> Iterator[Json]:
    response = _response(turn, model, serial)
    yield {"type": "response.created", "response": {"id": response["id"], "model": model}}
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def _completion(turn: Turn, model: str, serial: int, key: str) -> Json:
    message: Json = {"role": "assistant", "content": turn.say or None}
    if turn.tool:
        function = {"name": turn.tool, "arguments": json.dumps(turn.arguments)}
        call = {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
        message["tool_calls"] = [call]
    reason = "length" if turn.cut_off else "tool_calls" if turn.tool else "stop"
    return {
        "id": f"chatcmpl_{serial}",
        "object": "chat.completion.chunk" if key == "delta" else "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, key: message, "finish_reason": reason}],
        "usage": _usage("prompt_tokens", "completion_tokens", "total_tokens"),
    }


def _candidates(turn: Turn) -> Json:
    parts: list[Json] = [{"text": turn.say}] if turn.say else []
    if turn.tool:
        parts.append({"functionCall": {"name": turn.tool, "args": turn.arguments}})
    reason = "MAX_TOKENS" if turn.cut_off else "STOP"
    return {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}],
        "usageMetadata": _usage("promptTokenCount", "candidatesTokenCount", "totalTokenCount"),
    }


def _usage(*keys: str) -> Json:
    return dict(zip(keys, (INPUT_TOKENS, OUTPUT_TOKENS, INPUT_TOKENS + OUTPUT_TOKENS), strict=True))


def _chat_events(turn: Turn, model: str, serial: int) -> Iterator[Json]:
    yield _completion(turn, model, serial, "delta")


def _gemini_events(turn: Turn, model: str, serial: int) -> Iterator[Json]:
    yield _candidates(turn)


_WRITERS = {
    "messages": _message_events,
    "responses": _response_events,
    "chat": _chat_events,
    "gemini": _gemini_events,
}
