"""What an agent's CLI printed, as a reply or as the reason why there is none."""

import json
import os
import re
from collections.abc import Collection, Iterator
from typing import Any

from skillguard.clients.models.chat import Reply
from skillguard.clients.models.provider import is_scripted
from skillguard.core.problems import BadFile
from skillguard.files.encoding import detect_encoding
from skillguard.files.worktree import WorkTree
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.reader import TraceReader

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_OUT_OF_TURNS = "error_max_turns"


class AgentFailed(Exception):
    """Reads on from the program's name."""


def read_reply(path: str, status: int, installed: Collection[str], needs_trace: bool) -> Reply:
    """`path` holds the standard output, and `installed` names the skills that were on offer."""
    with open(path, "rb") as file:
        data = file.read()
    text = _ESCAPE_SEQUENCE.sub("", data.decode(detect_encoding(data[:4]), "replace")).strip()
    records = list(_records(text))
    out_of_turns = _check_ending(records)
    # Running out of turns gives a failing status, but what was loaded by then is an answer.
    if status and not out_of_turns:
        raise AgentFailed(f"ended with status {status}")
    folder, name = os.path.split(path)
    try:
        events = list(TraceReader(WorkTree(folder, [name]), name))
    except BadFile:
        events = []
    if not any(event.kind in ("assistant", "call", "load") for event in events):
        if needs_trace or not text:
            raise AgentFailed("printed no run in a known format" if text else "printed nothing")
        return Reply(text)
    _check_installation(records, events, installed)
    said = [event.text for event in events if event.kind == "assistant" and not event.agent]
    return Reply(
        said[-1] if said else "",
        finish="length" if out_of_turns else "stop",
        scripted=is_scripted(*(record.get("model") for record in records)),
        loaded_skills=tuple(dict.fromkeys(e.skill for e in events if e.kind == "load")),
    )


def _records(text: str) -> Iterator[dict[str, Any]]:
    for line in text.split("\n"):
        if line.startswith("{"):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError):
                continue


def _check_ending(records: list[dict[str, Any]]) -> bool:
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


def _check_installation(
    records: list[dict[str, Any]], events: list[Event], installed: Collection[str]
) -> None:
    """An agent that cannot see or load the skills would look like one that never wants them."""
    for event in events:
        if event.kind == "result" and event.tool_kind == "skill" and event.status != "ok":
            call = next(
                (e for e in events if e.kind == "call" and e.call_id == event.call_id), None
            )
            if call and any(str(value) in installed for value in call.arguments.values()):
                raise AgentFailed(f"chose a skill and could not load it: {event.text}")
    offered = next((r.get("skills") for r in records if r.get("subtype") == "init"), None)
    if installed and isinstance(offered, list):
        seen = json.dumps(offered, ensure_ascii=False)
        if not any(name in seen for name in installed):
            raise AgentFailed("does not list any of the skills that were installed for it")
