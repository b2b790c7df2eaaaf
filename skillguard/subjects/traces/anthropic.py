"""Anthropic messages: typed content blocks."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import arguments_of, mappings, string, text_of
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import assistant_events, user_events

_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")


class AnthropicMessages(Format):
    name = "anthropic-messages"

    @staticmethod
    def recognises(record: Json) -> bool:
        if "role" not in record:
            return isinstance(record.get("system"), str | list)
        kinds = (block.get("type") for block in mappings(record.get("content")))
        return any(kind in (*_CALLS, "tool_result", "thinking") for kind in kinds)

    def read(self, record: Json, line: int) -> Iterator[Event]:
        if "role" in record:
            return message_events(record, string(record["role"]))
        return user_events(text_of(record["system"]), injected=True)


def message_events(message: Json, role: str, injected: bool = False) -> Iterator[Event]:
    content = message.get("content")
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else mappings(content)
    for block in blocks:
        kind = string(block.get("type"))
        if kind == "text" and role == "assistant":
            more_follows = message.get("stop_reason") in ("tool_use", "max_tokens")
            yield from assistant_events(string(block.get("text")), more_follows)
        elif kind == "text":
            yield from user_events(string(block.get("text")), injected or role != "user")
        elif kind == "thinking":
            yield Event("thinking", text=string(block.get("thinking")))
        elif kind in _CALLS:
            yield Event(
                "call",
                tool=string(block.get("name")),
                arguments=arguments_of(block.get("input")),
                call_id=string(block.get("id")),
            )
        elif kind.endswith("tool_result"):
            yield Event(
                "result",
                text=text_of(block.get("content")),
                call_id=string(block.get("tool_use_id")),
                status="error" if block.get("is_error") else "ok",
            )
