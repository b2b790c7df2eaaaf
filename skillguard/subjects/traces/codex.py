"""Codex rollouts: the session files under `~/.codex/sessions`."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import mapping, string
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.openai import item_events

_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")


class CodexRollout(Format):
    name = "codex-rollout"
    _session = ""

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get("type") in _TYPES and "payload" in record

    def read(self, record: Json, line: int) -> Iterator[Event]:
        payload = mapping(record["payload"])
        if record["type"] == "session_meta":
            # A fork repeats its parent's history under a second header, and goes on from it.
            self._session = self._session or string(payload.get("id"))
        elif record["type"] == "response_item":  # `event_msg` only repeats these.
            time = string(record.get("timestamp"))
            for event in item_events(payload):
                yield event._replace(session=self._session, time=time)
