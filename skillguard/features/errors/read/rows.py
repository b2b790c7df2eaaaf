"""Error messages given as data: JSON Lines with a `text` key, or the results in a trace."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from skillguard.core.problems import BadFile
from skillguard.features.errors.model import ErrorMessage
from skillguard.features.errors.wording.tone import announces_error

if TYPE_CHECKING:
    from skillguard.subjects.traces.model import Event

_REMEDY = 'Write one object a line, such as {"text": "Order A-7 was not found."}.'
_MAX_OPEN_CALLS = 1000


def holds_rows(text: str) -> bool:
    """Whether the first record is a message, and not an event of a trace."""
    first = next(_records(text), (1, None))[1]
    if not isinstance(first, dict):
        return False
    keys = {key.strip().lower() for key in first}
    return keys.isdisjoint({"skillguard", "role", "messages", "sessionid", "payload"}) and (
        "text" in keys
    )


def read_rows(text: str, path: str) -> tuple[list[ErrorMessage], list[BadFile]]:
    """One message for each row, in order. A bad row costs only itself."""
    messages, problems = [], []
    for line, row in _records(text):
        fields = {k.strip().lower(): v for k, v in row.items()} if isinstance(row, dict) else {}
        value, tool = fields.get("text"), fields.get("tool")
        if isinstance(value, str | dict):
            message = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            name = tool if isinstance(tool, str) else None
            messages.append(ErrorMessage(message, path, line, "row", name))
        else:
            cause = "is not valid JSON" if row is None else "has no string under `text`"
            problems.append(BadFile(path, f"this row {cause}", _REMEDY, line))
    if not messages:
        cause = "the file holds no row with a `text` key, and no trace in a known format"
        return [], [BadFile(path, cause, _REMEDY)]
    return messages, problems[:20]


def _records(text: str) -> Iterator[tuple[int, Any]]:
    """JSON Lines, pretty-printed objects one after another, or one array. None for a bad line."""
    decoder = json.JSONDecoder()
    position = text.index("[") + 1 if text.lstrip().startswith("[") else 0
    line, counted = 1, 0
    while True:
        while position < len(text) and text[position] in " \t\r\n,]\ufeff\x1a\x1e":
            position += 1
        if position >= len(text):
            return
        line += text.count("\n", counted, position)
        counted = position
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        # An error on the whole text would count its lines again for each bad row.
        spans_lines = text[position:end].strip() == "{"
        try:
            row, used = decoder.raw_decode(
                text[position : position + 100_000 if spans_lines else end]
            )
        except (ValueError, RecursionError):
            row, used = None, end - position
        position += used
        yield line, row


def trace_messages(events: Iterable[Event]) -> Iterator[ErrorMessage]:
    """The errors that MCP and function tools gave. The agent's built-in tools are not ours."""
    arguments: dict[str, Any] = {}
    for event in events:
        if event.tool_kind not in ("other", None) or not event.tool:
            continue
        if event.kind == "call" and len(arguments) < _MAX_OPEN_CALLS:
            arguments[event.call_id] = event.arguments
        elif event.kind == "result":
            sent = sent_values(arguments.pop(event.call_id, {}))
            failed = event.status == "error" or (
                event.status == "ok" and announces_error(event.text)
            )
            if failed and event.text.strip() and "<tool_use_error>" not in event.text:
                yield ErrorMessage(
                    event.text[:20_000],
                    event.source,
                    event.line,
                    "trace",
                    event.tool,
                    partial=event.missing,
                    sent=sent,
                )


def sent_values(arguments: object) -> tuple[str, ...]:
    """The names and plain values of a call's arguments."""
    found: list[str] = []
    pending = [arguments]
    while pending and len(found) < 100:
        value = pending.pop()
        if isinstance(value, dict):
            found += map(str, value)
            pending += value.values()
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, str | int | float) and not isinstance(value, bool):
            found.append(str(value))
    return tuple(found)
