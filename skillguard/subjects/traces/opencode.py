"""opencode: a session's export, and the stream of `opencode run --format json`."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import (
    arguments_of,
    integer,
    mapping,
    mappings,
    string,
    text_of,
)
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import spoken


class Opencode(Format):
    name = "opencode"
    client = "opencode"
    has_skill_tool = True

    @staticmethod
    def recognises(record: Json) -> bool:
        if "info" in record:
            return "parts" in record or {"projectID", "version"} <= mapping(record["info"]).keys()
        return "sessionID" in record and "part" in record

    def read(self, record: Json, line: int) -> Iterator[Event]:
        info = mapping(record.get("info"))
        self.client_version = self.client_version or string(info.get("version"))
        role = "system" if info.get("summary") is True else string(info.get("role")) or "assistant"
        for part in mappings(record.get("parts") or [record.get("part")]):
            yield from _part_events(part, role)


def _part_events(part: Json, role: str) -> Iterator[Event]:
    kind = part.get("type")
    if kind == "text":
        yield from spoken("system" if part.get("synthetic") else role, string(part.get("text")))
    elif kind == "reasoning":
        yield Event("thinking", text=string(part.get("text")))
    elif kind == "tool":
        state, call_id = mapping(part.get("state")), string(part.get("callID"))
        arguments = arguments_of(state.get("input"))
        yield Event("call", tool=string(part.get("tool")), arguments=arguments, call_id=call_id)
        if state.get("status") in ("completed", "error"):
            details = mapping(state.get("metadata"))
            yield Event(
                "result",
                text=text_of(state.get("output") or state.get("error")),
                call_id=call_id,
                status="ok" if state["status"] == "completed" else "error",
                exit_code=integer(details.get("exit")),
                missing=details.get("truncated") is True,
            )
