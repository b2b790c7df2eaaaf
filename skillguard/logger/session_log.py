"""The logger's folder: a file for each session, and an index of the skills that each loaded."""

import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO
from zlib import crc32

from skillguard.files.storage import private_folder, write_atomically
from skillguard.files.worktree import find_upwards
from skillguard.logger.redaction import Redactor, with_strings
from skillguard.subjects.traces.calls import described, skill_named_by
from skillguard.subjects.traces.fields import mapping
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.native import trace_line
from skillguard.subjects.traces.skill_files import files_read, skill_folders

_INDEX = "index.tsv"
_MAX_TEXT = 100_000
_LOCK_SECONDS = 5


def project_root(start: str) -> str:
    return find_upwards(os.path.abspath(start), ".git", "skillguard.toml") or start


def default_folder(start: str) -> str:
    return os.path.join(project_root(start), ".skillguard", "logs")


def prepared_folder(start: str, chosen: str | None) -> str:
    """Created so that git ignores it. A folder that is there already keeps its own rules."""
    if chosen is None:
        return private_folder(project_root(start), "logs")
    if not os.path.isdir(chosen):
        write_atomically(os.path.join(chosen, ".gitignore"), "*\n")
    return chosen


def logs_by_skill(folder: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    with suppress(OSError), open(os.path.join(folder, _INDEX), encoding="utf-8") as index:
        for skill, _, name in sorted({line.rstrip("\n").partition("\t") for line in index}):
            if os.path.isfile(path := os.path.join(folder, name)):
                found.setdefault(skill, []).append(path)
    return found


class SessionLog:
    """Many processes and threads may write to one session."""

    def __init__(self, folder: str, session: str) -> None:
        name = re.sub(r"[^A-Za-z0-9_-]", "_", session)[:80] or "session"
        if name != session:
            name += f"-{crc32(ascii(session).encode()):08x}"
        self.folder = folder
        self.path = os.path.join(folder, name + ".jsonl")
        self._state_path = os.path.join(folder, f".{name}.state")

    @contextmanager
    def locked(self) -> Iterator[dict[str, Any]]:
        """Holds the session, and gives notes that last from one writer to the next."""
        with _open_private(self._state_path) as file:
            _lock(file)
            file.seek(0)
            state: dict[str, Any] = {}
            with suppress(ValueError):
                state = mapping(json.loads(file.read()))
            try:
                yield state
            finally:
                file.truncate(0)
                file.write(json.dumps(state).encode())

    def append(self, events: Iterable[Event], state: dict[str, Any]) -> None:
        redactor = Redactor()
        lines: list[str] = []
        skills: list[str] = state.setdefault("skills", [])
        call = None
        for event in events:
            event = _shortened(redactor.event(event))
            call = event if event.kind == "call" else call
            for skill in _loaded_by(event, call):
                if skill in skills:
                    skills.remove(skill)
                else:
                    row = f"{' '.join(skill.split())}\t{os.path.basename(self.path)}\n"
                    _append(os.path.join(self.folder, _INDEX), row)
                skills.append(skill)
            skill = event.skill or "".join(skills[-1:])
            event = event._replace(time=event.time or _now(), skill=skill)
            lines.append(trace_line(event, *(() if lines else state.get("client", ()))))
        if lines:
            _append(self.path, "".join(lines))


def _loaded_by(event: Event, call: Event | None) -> list[str]:
    """For the index alone: reading a log decides anew which skills were active."""
    if event.kind == "load":
        return [event.skill] if event.skill else []
    if not (call and event.kind == "result" and event.status == "ok"):
        return []
    call = described(call)
    if call.tool_kind == "skill":
        names = [skill_named_by(call)]
    else:
        names = [folder.rpartition("/")[2] for folder in skill_folders(files_read(call))]
    return list(filter(None, names))


def _shortened(event: Event) -> Event:
    def clip(text: str) -> str:
        half = _MAX_TEXT // 2
        return text if len(text) <= _MAX_TEXT else f"{text[:half]}\n…\n{text[-half:]}"

    short = event._replace(text=clip(event.text), arguments=with_strings(event.arguments, clip))
    return short._replace(missing=event.missing or short != event)


def _now() -> str:
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    whole = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))
    return f"{whole}.{nanoseconds // 10**6:03}Z"


def _open_private(path: str) -> BinaryIO:
    no_link = getattr(os, "O_NOFOLLOW", 0)
    return open(path, "a+b", opener=lambda name, flags: os.open(name, flags | no_link, 0o600))


def _append(path: str, text: str) -> None:
    with _open_private(path) as file:
        _lock(file)
        if file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":  # The last writer was killed in the middle of a line.
                text = "\n" + text
        file.write(text.encode(errors="backslashreplace"))


def _lock(file: BinaryIO) -> None:
    """Until the file closes. After a wait, go on without: the agent must never hang on us."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while time.monotonic() < deadline:
        try:
            if sys.platform == "win32":
                import msvcrt

                file.seek(0)
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except (BlockingIOError, PermissionError):
            time.sleep(0.002)
        except OSError:  # This file system has no locks.
            return
