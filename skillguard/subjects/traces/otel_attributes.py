"""The content of an OpenTelemetry span, under each generation of the GenAI conventions."""

from collections.abc import Iterator
from typing import Any

from skillguard.subjects.traces.fields import (
    arguments_of,
    first_string,
    mapping,
    mappings,
    parsed,
    string,
    text_of,
)
from skillguard.subjects.traces.format import Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import spoken

_KEPT = ("gen_ai.", "gcp.vertex.agent.tool_", "error.type")


def attributes_of(span: Json) -> dict[str, Any]:
    """Those that matter here, with the ones that were put on the span's events."""
    found: dict[str, Any] = {}
    for holder in (*mappings(span.get("events") or span.get("span_events")), span):
        found.update(_pairs(holder.get("attributes")))
    return {key: value for key, value in found.items() if key.startswith(_KEPT)}


def _pairs(attributes: object) -> dict[str, Any]:
    if isinstance(attributes, dict):
        return attributes
    return {string(pair.get("key")): _unwrapped(pair.get("value")) for pair in mappings(attributes)}


def _unwrapped(value: object) -> Any:
    """OTLP wraps every value in an object that names its type."""
    kind, inner = next(iter(mapping(value).items()), ("", value))
    if kind == "arrayValue":
        return [_unwrapped(item) for item in mappings(mapping(inner).get("values"))]
    return _pairs(mapping(inner).get("values")) if kind == "kvlistValue" else inner


def input_events(attributes: Json) -> Iterator[Event]:
    yield from spoken("system", text_of(parsed(attributes.get("gen_ai.system_instructions"))))
    yield from _messages(attributes, "gen_ai.input.messages", "gen_ai.prompt.", "user")


def output_events(attributes: Json) -> Iterator[Event]:
    return _messages(attributes, "gen_ai.output.messages", "gen_ai.completion.", "assistant")


def _messages(attributes: Json, key: str, old_prefix: str, usual_role: str) -> Iterator[Event]:
    for message in mappings(parsed(attributes.get(key))) or _numbered(attributes, old_prefix):
        role = string(message.get("role")) or usual_role
        for part in mappings(message.get("parts")) or _old_parts(message, role):
            yield from _part_events(part, role)


def _numbered(attributes: Json, prefix: str) -> list[dict[str, Any]]:
    """`prefix0.role`, `prefix0.content`, … as a list of objects."""
    items: dict[int, dict[str, Any]] = {}
    for key, value in attributes.items():
        number, _, field = key.removeprefix(prefix).partition(".")
        if key.startswith(prefix) and number.isdecimal() and len(number) < 9:
            items.setdefault(int(number), {})[field] = value
    return [items[number] for number in sorted(items)]


def _old_parts(message: Json, role: str) -> list[dict[str, Any]]:
    content = message.get("content")
    if role == "tool":
        return [
            {"type": "tool_call_response", "id": message.get("tool_call_id"), "result": content}
        ]
    calls = [{**call, "type": "tool_call"} for call in _numbered(message, "tool_calls.")]
    return [{"type": "text", "content": content}, *calls]


def _part_events(part: Json, role: str) -> Iterator[Event]:
    kind, call_id = part.get("type"), string(part.get("id"))
    if kind == "text" and (text := text_of(part.get("content") or part.get("text"))):
        yield from spoken(role, text)
    elif kind == "reasoning":
        yield Event("thinking", text=text_of(part.get("content")))
    elif kind == "tool_call":
        tool = first_string(part, "name", "function.name")
        given = part.get("arguments") or part.get("function.arguments")
        yield Event("call", tool=tool, arguments=arguments_of(given), call_id=call_id)
    elif kind == "tool_call_response":
        yield Event(
            "result", text=text_of(part.get("response", part.get("result"))), call_id=call_id
        )
