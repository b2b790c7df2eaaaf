"""skillguard's own trace format: one event a line, each with the format's version.

With no header, lines can be appended by many writers and files can be joined with `cat`.
"""

import json
from collections.abc import Iterator
from typing import Any, get_args

from skillguard.core.problems import BadFile
from skillguard.subjects.traces.fields import arguments_of, integer, string, text_of
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event, Kind, Status, ToolKind

VERSION = 1
_STRINGS = ("tool", "command", "call_id", "agent", "session", "time")
_WRITTEN = (
    *("time", "session", "agent", "skill", "tool", "tool_kind", "call_id", "status"),
    *("exit_code", "missing", "command", "paths", "arguments", "text"),
)


def trace_line(event: Event, client: str = "", client_version: str = "") -> str:
    """One line of a trace file. The fields that reading works out need not be set.

    Naming the client on one line is enough.
    """
    record: dict[str, Any] = {"skillguard": VERSION, "kind": event.kind}
    origin = {"client": client, "client_version": client_version}
    record |= {key: value for key, value in origin.items() if value}
    for field in _WRITTEN:
        if (value := getattr(event, field)) != Event._field_defaults[field]:
            record[field] = value
    line = json.dumps(record, ensure_ascii=False, default=str)
    return line.encode(errors="backslashreplace").decode() + "\n"


class Native(Format):
    name = "skillguard"

    @staticmethod
    def recognises(record: Json) -> bool:
        return "skillguard" in record and "kind" in record

    def read(self, record: Json, line: int) -> Iterator[Event]:
        if string(record["skillguard"]) != str(VERSION):
            raise BadFile(
                self.path,
                f"the trace is not in version {VERSION} of skillguard's format",
                f'Upgrade skillguard, or correct the line to `"skillguard": {VERSION}`.',
                line,
            )
        kind: Any = string(record["kind"]).lower()
        status: Any = string(record.get("status")).lower() or "ok"
        for name, value, allowed in (("kind", kind, Kind), ("status", status, Status)):
            if value not in get_args(allowed):
                remedy = f"Use one of: {', '.join(get_args(allowed))}."
                raise BadFile(self.path, f"the event's `{name}` is not known", remedy, line)
        self.client = self.client or string(record.get("client"))
        self.client_version = self.client_version or string(record.get("client_version"))
        paths, tool_kind = record.get("paths"), record.get("tool_kind")
        strings: dict[str, Any] = {field: string(record.get(field)) for field in _STRINGS}
        yield Event(
            kind,
            text=text_of(record.get("text")),
            tool_kind=tool_kind if tool_kind in get_args(ToolKind) else None,
            arguments=arguments_of(record.get("arguments")),
            paths=tuple(map(string, paths)) if isinstance(paths, list) else (),
            status=status,
            exit_code=integer(record.get("exit_code")),
            missing=record.get("missing") is True,
            skill=string(record.get("skill")) if kind in ("load", "echo") else "",
            **strings,
        )
