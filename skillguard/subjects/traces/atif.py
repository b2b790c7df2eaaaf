"""The Agent Trajectory Interchange Format."""

from collections.abc import Iterator

from skillguard.subjects.traces.fields import arguments_of, mapping, mappings, string, text_of
from skillguard.subjects.traces.format import Format, Json
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.speech import spoken


class Atif(Format):
    name = "atif"

    @staticmethod
    def recognises(record: Json) -> bool:
        is_step = record.get("source") in ("user", "agent", "system") and (
            "step_id" in record or "message" in record
        )
        return (
            is_step
            or string(record.get("schema_version")).startswith("ATIF")
            or "subagent_trajectories" in record
        )

    def read(self, record: Json, line: int) -> Iterator[Event]:
        if "source" in record:
            for event in self._step(record):
                yield event._replace(time=event.time or string(record.get("timestamp")))
        for number, embedded in enumerate(mappings(record.get("subagent_trajectories")), 1):
            agent = string(embedded.get("trajectory_id")) or f"subagent-{number}"
            for step in mappings(embedded.get("steps")):
                yield from (e._replace(agent=e.agent or agent) for e in self.read(step, line))

    def _step(self, step: Json) -> Iterator[Event]:
        if step.get("is_copied_context"):
            return
        yield Event("thinking", text=string(step.get("reasoning_content")))
        calls = mappings(step.get("tool_calls"))
        if (text := text_of(step.get("message"))) or not calls:
            yield from spoken(string(step["source"]), text)
        for call in calls:
            yield Event(
                "call",
                tool=string(call.get("function_name")),
                arguments=arguments_of(call.get("arguments")),
                call_id=string(call.get("tool_call_id")),
            )
        for result in mappings(mapping(step.get("observation")).get("results")):
            call_id = string(result.get("source_call_id"))
            for reference in mappings(result.get("subagent_trajectory_ref")):
                if path := string(reference.get("trajectory_path")):
                    yield from self.include(path, call_id or path)
            if not call_id and calls:
                call_id = string(calls[-1].get("tool_call_id"))
            text = text_of(result.get("content"))
            yield Event("result", text=text, call_id=call_id, missing="content" not in result)
