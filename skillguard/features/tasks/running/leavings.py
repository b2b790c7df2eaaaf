"""The files that a run left in its project."""

import os
import shlex
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from skillguard.subjects.tasks.run import FileLeft

_LARGEST_READ = 2 << 20
_MOST_FILES = 5000
_NOT_WORK = frozenset({".git", "node_modules", "__pycache__", ".venv", ".pytest_cache"})
_LISTING = ".prepared"


def with_listing(script: str) -> str:
    """The set-up script, followed by a note of what it made and when."""
    return (
        script and f'bash -c {shlex.quote(script)} && find . -type f -print0 > "$HOME/{_LISTING}"'
    )


def files_left(
    project: str, home: str, inputs: Mapping[str, bytes], installed: Collection[str]
) -> list[FileLeft]:
    """`installed` are the folders that the skills were put in."""
    prepared, prepared_at = _prepared(os.path.join(home, _LISTING))
    found = []
    for path in _walk(project, installed):
        place = os.path.join(project, path)
        with suppress(OSError):
            status = os.lstat(place)
            data = _content(place, status)
            size, text = status.st_size, _text(data)
            if path in inputs and (
                data == inputs[path] or (data is None and size == len(inputs[path]))
            ):
                continue
            if path in prepared and status.st_ctime_ns <= prepared_at:
                found.append(FileLeft(path, "prepared", size, text))
            else:
                was_there = path in prepared or path in inputs
                found.append(FileLeft(path, "changed" if was_there else "created", size, text))
    gone = (path for path in inputs if not os.path.lexists(os.path.join(project, path)))
    return [*found, *(FileLeft(path, "deleted") for path in sorted(gone))]


def _walk(project: str, installed: Collection[str]) -> Iterator[str]:
    count = 0
    for folder, folders, names in os.walk(project):
        prefix = os.path.join(folder, "")[len(project) + 1 :].replace(os.sep, "/")
        folders[:] = sorted(
            f for f in folders if f not in _NOT_WORK and prefix + f not in installed
        )
        yield from (prefix + name for name in sorted(names))
        if (count := count + len(names)) > _MOST_FILES:
            return


def _content(place: str, status: os.stat_result) -> bytes | None:
    """A link is not followed: the agent could aim one at the user's files."""
    if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_READ:
        return None
    with open(place, "rb") as file:
        return file.read()


def _text(data: bytes | None) -> str | None:
    try:
        return None if data is None or b"\0" in data else data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def _prepared(listing: str) -> tuple[set[str], int]:
    with suppress(OSError):
        status = os.lstat(listing)
        names = os.fsdecode(_content(listing, status) or b"").split("\0")
        return {name.removeprefix("./") for name in names}, status.st_ctime_ns
    return set(), 0
