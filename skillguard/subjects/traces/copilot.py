"""Copilot CLI: its session's `events.jsonl`, and the stream of `--output-format json`."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import arguments_of, integer, mapping, string, text_of
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event, Status
from skillguard.subjects.traces.speech import assistant_events, user_events

_FAMILIES = ("session.", "user.", "assistant.", "system.", "tool.", "skill.", "abort")


class Copilot(Format):
    name = "copilot"
    client = "copilot"
    has_skill_tool = True
    _session = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        kind = string(record.get("type"))
        if kind == "result":
            return "sessionId" in record and "exitCode" in record
        return kind.startswith(_FAMILIES) and isinstance(record.get("data"), dict)

    def read(self, record: Json, line: int) -> Iterator[Event]:
        kind, data = record["type"], mapping(record.get("data"))
        if kind == "session.start":
            self._session = string(data.get("sessionId"))
            self.client_version = string(data.get("copilotVersion"))
        elif kind == "result" and string(record["exitCode"]) not in ("", "0"):
            yield Event("outcome", status="error", session=self._session)
        agent = string(data.get("parentToolCallId") or record.get("agentId"))
        time = string(record.get("timestamp"))
        for event in _events(kind, data):
            yield event._replace(session=self._session, agent=agent, time=time)


def _events(kind: str, data: Json) -> Iterator[Event]:
    text, call_id = text_of(data.get("content")), string(data.get("toolCallId"))
    if kind in ("user.message", "system.message"):
        by_a_skill = string(data.get("source")).startswith("skill")
        yield from user_events(text, injected=by_a_skill or kind == "system.message")
    elif kind == "assistant.message" and text:
        yield from assistant_events(text, more_follows=bool(data.get("toolRequests")))
    elif kind == "assistant.reasoning":
        yield Event("thinking", text=text)
    elif kind == "tool.execution_start":
        arguments = arguments_of(data.get("arguments"))
        yield Event("call", tool=string(data.get("toolName")), arguments=arguments, call_id=call_id)
    elif kind == "tool.execution_complete":
        yield _result(data)._replace(call_id=call_id)
    elif kind == "skill.invoked":
        folder = string(data.get("path")).replace("\\", "/").rpartition("/")[0]
        load = Event("load", skill=string(data.get("name")), paths=(folder,) if folder else ())
        yield load
        yield load._replace(kind="echo", text=text)
    elif kind == "session.error":
        yield Event("context", text=string(data.get("message")), status="error")
    elif kind == "abort":
        yield Event("context", status="rejected")


def _result(data: Json) -> Event:
    error = mapping(data.get("error"))
    status: Status = "error" if error or data.get("success") is False else "ok"
    return Event(
        "result",
        text=text_of(error.get("message") or data.get("result")),
        status="rejected" if error.get("code") in ("denied", "rejected") else status,
        exit_code=integer(mapping(data.get("shellExecution")).get("exitCode")),
    )
