"""The output of `gemini --output-format stream-json`."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import arguments_of, mapping, string, text_of
from skillguard.subjects.traces.format import Format, Include, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import spoken


class GeminiStream(Format):
    name = "gemini-stream"
    client = "gemini"
    has_skill_tool = True

    def __init__(self, path: str, include: Include) -> None:
        super().__init__(path, include)
        self._pieces: list[str] = []
        self._first_line = 0
        self._session = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        kind = record.get("type")
        if kind == "message":
            return "timestamp" in record and isinstance(record.get("content"), str)
        return (
            (kind in ("tool_use", "tool_result") and "tool_id" in record)
            or (kind == "init" and "session_id" in record)
            or (kind == "result" and "status" in record)
        )

    def read(self, record: Json, line: int) -> Iterator[Event]:
        if record.get("delta") and record.get("role") == "assistant":
            self._first_line = self._first_line if self._pieces else line
            self._pieces.append(string(record.get("content")))
            return
        yield from self.finish()
        if record["type"] == "init":
            self._session = string(record["session_id"])
        for event in _events(record):
            yield event._replace(session=self._session, time=string(record.get("timestamp")))

    def finish(self) -> Iterator[Event]:
        if self._pieces:
            text, self._pieces = "".join(self._pieces), []
            yield Event("assistant", self._first_line, text, session=self._session)


def _events(record: Json) -> Iterator[Event]:
    kind, call_id = record["type"], string(record.get("tool_id"))
    failed = record.get("status") == "error"
    if kind == "message":
        yield from spoken(string(record.get("role")), record["content"])
    elif kind == "tool_use":
        arguments = arguments_of(record.get("parameters"))
        yield Event(
            "call", tool=string(record.get("tool_name")), arguments=arguments, call_id=call_id
        )
    elif kind == "tool_result":
        text = text_of(record.get("output") or mapping(record.get("error")).get("message"))
        yield Event(
            "result",
            text=text,
            call_id=call_id,
            status="error" if failed else "ok",
            missing=not text,
        )
    elif kind == "result" and failed:
        yield Event("outcome", status="error")
