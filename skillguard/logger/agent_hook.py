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
from skillguard.subjects.traces.fields import integer, mapping, string, text_of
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
        records = _new_records(payload, state)
        events = [event._replace(session=session) for event in _catch_up(records, state)]
        exit_codes = dict(_exit_codes(records))
        said = [event for event in events if event.kind == "assistant"]
        for event in hook_events(payload):
            if event.kind == "assistant" and not event.agent:
                if said and said[-1].text.strip() in event.text:
                    continue
                # The transcript may be written after this hook; its copy is then passed over.
                state["answer"] = _mark(event.text)
            if event.kind == "result" and event.call_id in exit_codes:
                event = event._replace(exit_code=exit_codes[event.call_id])
            events.append(event)
        log.append(events, state)


def _catch_up(records: list[Json], state: dict[str, Any]) -> Iterator[Event]:
    """What the agent's own transcript has gained since the last hook."""
    readers = [kind("", lambda *_: iter(())) for kind in (ClaudeCode, CodexRollout)]
    for record in records:
        reader = next((reader for reader in readers if reader.recognises(record)), None)
        for event in reader.read(record, 0) if reader else _gemini_prose(record, state):
            if event.kind == "assistant" and _mark(event.text) == state.get("answer"):
                del state["answer"]
            elif not event.agent and _hooks_miss(event):
                yield event
        if reader and reader.client_version:
            state["client"] = [reader.client, reader.client_version]


def _gemini_prose(record: Json, state: dict[str, Any]) -> Iterator[Event]:
    """Gemini CLI writes a message again each time that it adds to it."""
    text = text_of(record.get("content")) if record.get("type") == "gemini" else ""
    if text and record.get("id") != state.get("message"):
        state["message"] = record.get("id")
        yield Event("assistant", text=text)


def _exit_codes(records: list[Json]) -> Iterator[tuple[str, int]]:
    """Codex gives its hooks none, but its rollout has them under the same id."""
    for record in records:
        item = mapping(mapping(record.get("payload")).get("item"))
        if (code := integer(item.get("exit_code"))) is not None:
            yield string(item.get("id")), code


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
        if state.get("offset") is None:
            with suppress(ValueError):  # Codex gives its version in the first line alone.
                header = mapping(json.loads(file.readline(_MAX_CATCH_UP_BYTES)))
                records += [header] if header.get("type") == "session_meta" else []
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
