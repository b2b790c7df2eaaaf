"""OpenAI chat messages, and the items of the Responses API."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import (
    arguments_of,
    first_string,
    integer,
    mapping,
    mappings,
    parsed,
    string,
    text_of,
)
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import assistant_events, spoken

_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "shell_call", "web_search_call")
_RESULTS = tuple(f"{kind}_output" for kind in _CALLS)


class OpenAIChat(Format):
    name = "openai-chat"

    @staticmethod
    def recognises(record: Json) -> bool:
        if "role" in record:
            return "content" in record or "tool_calls" in record or "function_call" in record
        return record.get("type") in (*_CALLS, *_RESULTS, "reasoning")

    def read(self, record: Json, line: int) -> Iterator[Event]:
        return item_events(record)


def item_events(item: Json) -> Iterator[Event]:
    kind = item.get("type")
    if "role" in item:
        yield from _message_events(item)
    elif kind == "reasoning":
        yield Event("thinking", text=text_of([item.get("summary"), item.get("content")]))
    elif kind in _CALLS:
        call_id = first_string(item, "call_id", "id")
        given = item.get("arguments") or item.get("input") or item.get("action")
        tool = string(item.get("name")) or kind.removesuffix("_call")
        yield Event("call", tool=tool, arguments=arguments_of(given), call_id=call_id)
        if kind == "web_search_call":
            yield Event("result", call_id=call_id, missing=True)
    elif kind in _RESULTS:
        yield _output(item.get("output"))._replace(call_id=string(item.get("call_id")))


def _message_events(message: Json) -> Iterator[Event]:
    role, content = string(message["role"]).lower(), message.get("content")
    if role in ("tool", "function"):
        several = message.get("tool_call_ids")
        call_id = several[0] if isinstance(several, list) and several else None
        yield _output(content)._replace(call_id=string(message.get("tool_call_id") or call_id))
        return
    calls = mappings(message.get("tool_calls")) or mappings([message.get("function_call")])
    if thought := first_string(message, "reasoning_content", "reasoning"):
        yield Event("thinking", text=thought)
    if role != "assistant":
        for part in content if isinstance(content, list) else [content]:
            yield from spoken(role, text_of(part))
    elif (text := text_of(content)) or not calls:
        yield from assistant_events(text, message.get("phase") == "commentary")
    for call in calls:
        function = mapping(call.get("function")) or call
        yield Event(
            "call",
            tool=string(function.get("name")),
            arguments=arguments_of(function.get("arguments") or function.get("args")),
            call_id=string(call.get("id")),
        )


def _output(output: object) -> Event:
    wrapped = mapping(parsed(output))
    if "output" in wrapped and "metadata" in wrapped:
        exit_code = integer(mapping(wrapped["metadata"]).get("exit_code"))
        return Event("result", text=text_of(wrapped["output"]), exit_code=exit_code)
    return Event("result", text=text_of(output))
