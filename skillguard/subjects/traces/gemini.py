"""Gemini CLI's saved sessions: one JSON document, or the newer log that revises itself."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import arguments_of, mapping, mappings, string, text_of
from skillguard.subjects.traces.format import Format, Include, Json
from skillguard.subjects.traces.model import Event, Status
from skillguard.subjects.traces.speech import spoken
from skillguard.subjects.traces.spool import Spool

_STATUSES: dict[str, Status] = {"success": "ok", "error": "error", "cancelled": "rejected"}


class GeminiSession(Format):
    name = "gemini-session"
    client = "gemini"
    has_skill_tool = True

    def __init__(self, path: str, include: Include) -> None:
        super().__init__(path, include)
        self._messages = Spool()

    @staticmethod
    def recognises(record: Json) -> bool:
        if record.get("type") in ("user", "gemini"):
            return "role" not in record and ("content" in record or "toolCalls" in record)
        return "projectHash" in record or "$set" in record or "$rewindTo" in record

    def read(self, record: Json, line: int) -> tuple[()]:
        messages = [record] if "type" in record else []
        if "$rewindTo" in record:
            self._messages.drop_from(string(record["$rewindTo"]))
        elif "messages" in mapping(record.get("$set")):
            self._messages.drop_from(None)
            messages += mappings(record["$set"]["messages"])
        for message in messages:
            self._messages.put([line, message], string(message.get("id")))
        return ()

    def finish(self) -> Iterator[Event]:
        for line, message in self._messages:
            for event in _message_events(message):
                yield event._replace(line=line, time=string(message.get("timestamp")))


def _message_events(message: Json) -> Iterator[Event]:
    for thought in mappings(message.get("thoughts")):
        yield Event("thinking", text=text_of([thought.get("subject"), thought.get("description")]))
    content = message.get("content")
    if isinstance(content, list):
        content = [part for part in content if isinstance(part, str) or "text" in mapping(part)]
    if text := text_of(content):
        yield from spoken(
            "model" if message.get("type") == "gemini" else string(message.get("type")), text
        )
    for call in mappings(message.get("toolCalls")):
        call_id, arguments = string(call.get("id")), arguments_of(call.get("args"))
        yield Event("call", tool=string(call.get("name")), arguments=arguments, call_id=call_id)
        answers = [
            mapping(mapping(part.get("functionResponse")).get("response"))
            for part in mappings(call.get("result"))
        ]
        status = _STATUSES.get(string(call.get("status")), "ok" if answers else None)
        if status:
            text = text_of([answer.get("error") or answer for answer in answers])
            yield Event("result", text=text, call_id=call_id, status=status)
