"""OpenTelemetry GenAI spans: OTLP, Tempo's export, or a plain list. They come in any order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime

from skillguard.subjects.traces.fields import (
    arguments_of,
    first_string,
    mapping,
    parsed,
    string,
    text_of,
)
from skillguard.subjects.traces.format import Format, Include, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.otel_attributes import attributes_of, input_events, output_events
from skillguard.subjects.traces.spool import Spool

_CHATS = ("chat", "text_completion", "generate_content")


class OpenTelemetry(Format):
    name = "opentelemetry"

    def __init__(self, path: str, include: Include) -> None:
        super().__init__(path, include)
        self._moments = Spool()
        self._conversations: dict[str, str] = {}
        self._with_content: set[str] = set()

    @staticmethod
    def recognises(record: Json) -> bool:
        return (
            "spanId" in record or "span_id" in record or "span_id" in mapping(record.get("context"))
        )

    def read(self, record: Json, line: int) -> tuple[()]:
        attributes = attributes_of(record)
        if not attributes:
            return ()
        trace = first_string({**mapping(record.get("context")), **record}, "traceId", "trace_id")
        if conversation := string(attributes.get("gen_ai.conversation.id")):
            self._conversations.setdefault(trace, conversation)
        if any(key.startswith(("gen_ai.output.", "gen_ai.completion.")) for key in attributes):
            self._with_content.add(trace)
        code = first_string(mapping(record.get("status")), "code", "status_code")
        failed = code == "2" or code.endswith("ERROR") or "error.type" in attributes
        start = _nanoseconds(record.get("startTimeUnixNano") or record.get("start_time"))
        end = _nanoseconds(record.get("endTimeUnixNano") or record.get("end_time"))
        for ending, rank in ((False, start), (True, max(start, end))):
            self._moments.put([line, trace, ending, failed, attributes], rank=rank)
        return ()

    def finish(self) -> Iterator[Event]:
        conversations: dict[str, _Conversation] = {}
        for line, trace, ending, failed, attributes in self._moments:
            session = self._conversations.get(trace, trace)
            conversation = conversations.setdefault(session, _Conversation())
            operation = attributes.get("gen_ai.operation.name")
            events: Iterable[Event]
            if operation == "execute_tool" or "gen_ai.tool.name" in attributes:
                events = conversation.tool(attributes, ending, failed, f"span-{line}")
            elif not ending:
                events = conversation.unseen(input_events(attributes))
            elif trace not in self._with_content:
                events = [Event("assistant", missing=True)] if operation in _CHATS else []
            else:
                events = conversation.output(attributes, new=operation != "invoke_agent")
            if not ending and (skill := string(attributes.get("gen_ai.skill.name"))):
                events = (*events, Event("load", skill=skill))
            yield from (event._replace(line=line, session=session) for event in events)


class _Conversation:
    """Every chat span repeats the history, and an agent's span repeats its chats."""

    def __init__(self) -> None:
        self._seen: Counter[int] = Counter()
        self._latest_output: list[int] = []
        self._requested: dict[str, list[str]] = {}
        self._running: dict[str, list[str]] = {}

    def unseen(self, history: Iterable[Event]) -> Iterator[Event]:
        counts: Counter[int] = Counter()
        for event in history:
            counts[key := _identity(event)] += 1
            if counts[key] > self._seen[key]:
                self._seen[key] = counts[key]
                yield event

    def output(self, attributes: Json, new: bool) -> Iterator[Event]:
        events = list(output_events(attributes))
        keys = [_identity(event) for event in events]
        if not new or keys == self._latest_output:
            yield from self.unseen(events)
        elif events:
            self._latest_output = keys
            self._seen.update(keys)
            for event in events:
                if event.kind == "call":
                    self._requested.setdefault(event.tool, []).append(event.call_id)
                yield event

    def tool(self, attributes: Json, ending: bool, failed: bool, span: str) -> Iterator[Event]:
        tool = string(attributes.get("gen_ai.tool.name"))
        call_id = string(attributes.get("gen_ai.tool.call.id"))
        if ending:
            call_id = call_id or self._running[tool].pop(0)
            answer = _either(
                attributes, "gen_ai.tool.call.result", "gcp.vertex.agent.tool_response"
            )
            result = Event("result", text=text_of(parsed(answer)), missing=answer is None)
            return self.unseen(
                [result._replace(call_id=call_id, status="error" if failed else "ok")]
            )
        if not call_id:
            requested = self._requested.get(tool)
            call_id = (requested and requested.pop(0)) or f"{span}-{len(self._seen)}"
            self._running.setdefault(tool, []).append(call_id)
        given = _either(attributes, "gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args")
        call = Event("call", tool=tool, arguments=arguments_of(given), missing=given is None)
        return self.unseen([call._replace(call_id=call_id)])


def _either(attributes: Json, key: str, other: str) -> object:
    return attributes.get(key, attributes.get(other))


def _identity(event: Event) -> int:
    return hash((event.kind, event.call_id or (event.text, event.tool, event.skill)))


def _nanoseconds(time: object) -> int:
    with suppress(ValueError, OverflowError):
        if isinstance(time, int | float) or string(time).isdecimal():
            return int(time if isinstance(time, int | float) else string(time))
        moment = datetime.fromisoformat(string(time))
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1e9)
    return 0
