"""What a program printed, as a reply or as the reason why there is none."""

import re
from collections.abc import Collection, Sequence

from skillguard.clients.agents.adapter import Record, records_in
from skillguard.clients.agents.events import events_in
from skillguard.clients.agents.faults import without_colours
from skillguard.clients.models.chat import Reply
from skillguard.clients.models.provider import is_scripted
from skillguard.subjects.traces.model import Event

_SANDBOX_FAILED = re.compile(r"bwrap:|sandbox-exec:|[Ll]andlock")
_OUT_OF_TURNS = "error_max_turns"


class AgentFailed(Exception):
    """Reads on from the program's name."""


def read_reply(output: str, status: int, prompt: str, installed: Collection[str]) -> Reply:
    """For a program of any kind. `installed` names the skills that were on offer."""
    text = without_colours(output).strip()
    records = list(records_in(text))
    out_of_turns = _check_ending(records)
    # Running out of turns gives a failing status, but what was loaded by then is an answer.
    if status and not out_of_turns:
        raise AgentFailed(f"ended with status {status}")
    events = events_in(text, None, prompt, installed)
    if not any(event.kind in ("assistant", "call", "load") for event in events):
        if installed or not text:
            raise AgentFailed("printed no run in a known format" if text else "printed nothing")
        return Reply(text)
    offered = next((r.get("skills") for r in records if r.get("subtype") == "init"), None)
    check_installation(events, installed, offered if isinstance(offered, list) else None)
    said = [event.text for event in events if event.kind == "assistant" and not event.agent]
    return Reply(
        said[-1] if said else "",
        finish="length" if out_of_turns and not installed else "stop",
        scripted=is_scripted(*(record.get("model") for record in records)),
        loaded_skills=loaded_in(events),
    )


def loaded_in(events: Sequence[Event]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(event.skill for event in events if event.kind == "load"))


def check_installation(
    events: Sequence[Event], installed: Collection[str], offered: Sequence[object] | None
) -> None:
    """An agent that cannot see or load the skills would look like one that never wants them."""
    calls = {event.call_id: event for event in events if event.kind == "call"}
    for event in events:
        if event.kind != "result" or event.status == "ok" or event.call_id not in calls:
            continue
        named = map(str, calls[event.call_id].arguments.values())
        is_a_load = event.tool_kind == "skill" and any(value in installed for value in named)
        is_a_read = "SKILL.md" in event.command and _SANDBOX_FAILED.search(event.text)
        if (is_a_load and "disable-model-invocation" not in event.text) or is_a_read:
            raise AgentFailed(f"chose a skill and could not load it: {event.text}")
    if installed and offered is not None and not any(name in str(offered) for name in installed):
        raise AgentFailed("does not list any of the skills that were installed for it")


def _check_ending(records: list[Record]) -> bool:
    """A stream that starts must say how it ended. True if the agent ran out of turns."""
    kinds = [str(record.get(key)) for record in records for key in ("type", "subtype")]
    endings = ("result", "turn.completed", "turn.failed")
    last = next((r for r in reversed(records) if r.get("type") in endings), None)
    if last is None:
        if {"init", "thread.started"}.intersection(kinds):
            raise AgentFailed("stopped before the end of its run")
        return False
    if last.get("subtype") == _OUT_OF_TURNS:
        return True
    failed = last["type"] == "turn.failed" or last.get("is_error") or last.get("status") == "error"
    if failed or str(last.get("subtype")).startswith("error"):
        error = last.get("error")
        detail = error.get("message") if isinstance(error, dict) else error
        raise AgentFailed(f"failed: {detail or last.get('result') or last.get('subtype')}")
    return False
