"""Codex rollouts: the session files under `~/.codex/sessions`."""

from collections import deque
from collections.abc import Iterator

from skillguard.subjects.traces.codex_code_mode import Script, logged_call
from skillguard.subjects.traces.fields import mapping, string, text_of
from skillguard.subjects.traces.format import Format, Include, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.openai import item_events

_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_REMEMBERED_CALLS = 500


class CodexRollout(Format):
    name = "codex-rollout"
    client = "codex"

    def __init__(self, path: str, include: Include) -> None:
        super().__init__(path, include)
        self._session = ""
        self._code_mode = False
        self._scripts: dict[str, Script] = {}
        self._direct_calls: deque[str] = deque(maxlen=_REMEMBERED_CALLS)

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get("type") in _TYPES and "payload" in record

    def read(self, record: Json, line: int) -> Iterator[Event]:
        payload, time = mapping(record["payload"]), string(record.get("timestamp"))
        if record["type"] == "session_meta":
            # A fork repeats its parent's history under a second header, and goes on from it.
            self._session = self._session or string(payload.get("id"))
            self.client_version = self.client_version or string(payload.get("cli_version"))
        for event in self._events(record["type"], payload):
            yield event._replace(session=self._session, time=time)

    def _events(self, kind: str, payload: Json) -> Iterator[Event]:
        if kind == "response_item":
            yield from self._response_item(payload)
        elif kind == "event_msg" and payload.get("type") == "item_completed" and self._code_mode:
            # For a call that the model made directly, this only repeats the response item.
            logged = logged_call(mapping(payload.get("item")))
            if logged and logged[0].call_id not in self._direct_calls:
                for script in self._scripts.values():
                    script.note(*logged)
                yield from logged

    def _response_item(self, item: Json) -> Iterator[Event]:
        kind, call_id = item.get("type"), string(item.get("call_id"))
        if kind == "custom_tool_call" and item.get("name") == "exec":
            self._code_mode = True
            self._scripts[call_id] = Script(call_id, string(item.get("input")))
            if len(self._scripts) > _REMEMBERED_CALLS:
                del self._scripts[next(iter(self._scripts))]
        elif script := self._scripts.pop(call_id, None):
            yield from script.unlogged(text_of(item.get("output")))
        else:
            for event in item_events(item):
                if event.kind == "call":
                    self._direct_calls.append(event.call_id)
                yield event
