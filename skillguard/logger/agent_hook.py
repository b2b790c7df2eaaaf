"""Turns one hook payload into log lines, with the prose that hooks are not given."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from zlib import crc32

from skillguard.logger.session_log import SessionLog, prepared_folder
from skillguard.subjects.traces.claude import ClaudeCode
from skillguard.subjects.traces.codex import CodexRollout
from skillguard.subjects.traces.fields import mapping, string
from skillguard.subjects.traces.format import Json
from skillguard.subjects.traces.hooks import hook_events
from skillguard.subjects.traces.joining import is_refusal
from skillguard.subjects.traces.model import Event

_TOOL_HOOKS = ("PreToolUse", "PostToolUse")
HOOKS = {
    "claude-code": (
        *("UserPromptSubmit", "UserPromptExpansion", *_TOOL_HOOKS),
        *("PostToolUseFailure", "SubagentStop", "Stop"),
    ),
    "codex": ("UserPromptSubmit", *_TOOL_HOOKS, "Stop"),
    "gemini": ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"),
}
_MAX_CATCH_UP_BYTES = 8_000_000


def hook_settings(agent: str) -> dict[str, Any]:
    entry = [{"hooks": [{"type": "command", "command": "skillguard log"}]}]
    return {"hooks": dict.fromkeys(HOOKS[agent], entry)}


def log_payload(payload: Json, folder: str | None = None) -> None:
    start = os.environ.get("CLAUDE_PROJECT_DIR") or string(payload.get("cwd"))
    folder = prepared_folder(start if os.path.isdir(start) else ".", folder)
    session = string(payload.get("session_id"))
    log = SessionLog(folder, session)
    with log.locked() as state:
        events = [event._replace(session=session) for event in _catch_up(payload, state)]
        said = [event for event in events if event.kind == "assistant"]
        for event in hook_events(payload):
            if event.kind == "assistant" and not event.agent:
                if said and said[-1].text.strip() in event.text:
                    continue
                # The transcript may be written after this hook; its copy is then passed over.
                state["answer"] = _mark(event.text)
            events.append(event)
        log.append(events, state)


def _catch_up(payload: Json, state: dict[str, Any]) -> Iterator[Event]:
    """What the agent's own transcript has gained since the last hook."""
    readers = [kind("", lambda *_: iter(())) for kind in (ClaudeCode, CodexRollout)]
    for record in _new_records(payload, state):
        reader = next((reader for reader in readers if reader.recognises(record)), None)
        for event in reader.read(record, 0) if reader else ():
            if event.kind == "assistant" and _mark(event.text) == state.get("answer"):
                del state["answer"]
            elif not event.agent and _hooks_miss(event):
                yield event


def _hooks_miss(event: Event) -> bool:
    if event.kind == "result":
        return is_refusal(event.text)
    return event.kind in ("assistant", "load", "echo") or event.status == "rejected"


def _new_records(payload: Json, state: dict[str, Any]) -> list[Json]:
    path = os.path.expanduser(string(payload.get("transcript_path")))
    if payload.get("agent_id"):
        return []
    if not os.path.isfile(path):
        state.setdefault("offset", 0)
        return []
    records: list[Json] = []
    with suppress(OSError), open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        # Of a session that is under way, earlier prose would be logged without its calls.
        start = min(size, max(state.get("offset", size), size - _MAX_CATCH_UP_BYTES))
        file.seek(start)
        lines, newline, _ = file.read(size - start).rpartition(b"\n")
        state["offset"] = start + len(lines) + len(newline)
        for line in lines.split(b"\n"):
            with suppress(ValueError):
                records.append(mapping(json.loads(line)))
    return records


def _mark(text: str) -> int:
    return crc32(ascii(text.strip()).encode())
