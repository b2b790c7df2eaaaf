"""A program that a flag names: its words, and everything that it starts in turn."""

import os
import shlex
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from skillguard.core.problems import CannotRun


def split_words(text: str) -> list[str]:
    """As a shell would, but on Windows a backslash is part of a path. Raises ValueError."""
    return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)


def split_command(text: str, flag: str) -> list[str]:
    """The words of a command, as a shell would split them. No shell runs it."""
    try:
        words = split_words(text)
    except ValueError:
        raise CannotRun(f"{flag} has a quote that is never closed", "Close it.") from None
    if not words:
        raise CannotRun(f"{flag} names no program", f'Give {flag} "PROGRAM ARGUMENTS".')
    if not {"&&", "||", "|", ";", ">"}.isdisjoint(words):
        raise CannotRun(
            f"{flag} holds shell syntax, and no shell is used", "Wrap the command: sh -c '...'."
        )
    return words


class _Status(NamedTuple):
    parent: int
    session: int
    started: bytes


class ProcessFamily:
    """The leader's process group and, on Linux, descendants seen to have left it."""

    def __init__(self, leader: int) -> None:
        self._leader = leader
        self._known: dict[int, bytes] = {}
        """Start times by id, so that a reused id is never signalled."""

    def note_descendants(self) -> None:
        """Look while the parents live: an orphan in a session of its own cannot be traced."""
        children = defaultdict(list)
        pending = []
        for pid, status in _running().items():
            children[status.parent].append((pid, status))
            if status.session == self._leader or self._known.get(pid) == status.started:
                pending.append((pid, status))
        while pending:
            pid, status = pending.pop()
            self._known[pid] = status.started
            pending += children.pop(pid, [])

    def note_marked(self, variable: str) -> None:
        """Those that inherited `variable`, a NAME=VALUE that only the leader was given."""
        for pid, status in _running().items():
            with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as file:
                if variable.encode() in file.read().split(b"\0"):
                    self._known[pid] = status.started

    def survives(self) -> bool:
        return bool(self._survivors())

    def signal(self, number: int) -> None:
        if sys.platform == "win32":
            command = ["taskkill", "/T", "/F", "/PID", str(self._leader)]
            subprocess.run(command, capture_output=True, check=False)
            return
        with suppress(OSError):
            os.killpg(self._leader, number)
        for pid in self._survivors():
            with suppress(OSError):
                os.kill(pid, number)

    def _survivors(self) -> list[int]:
        return [
            pid
            for pid, started in self._known.items()
            if (status := _status(pid)) and status.started == started
        ]


def _running() -> dict[int, _Status]:
    names = os.listdir("/proc") if sys.platform == "linux" and os.path.isdir("/proc") else []
    return {
        int(name): status for name in names if name.isdigit() and (status := _status(int(name)))
    }


def _status(pid: int) -> _Status | None:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
    except OSError:
        return None
    if len(fields) < 20 or fields[0] == b"Z":
        return None
    return _Status(int(fields[1]), int(fields[3]), fields[19])
