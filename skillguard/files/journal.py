"""The file behind a recording: JSON Lines, appended to as answers arrive and sorted at the end.

One line for each answer keeps diffs small, and lets two recordings be joined by concatenation.
"""

import json
import os
import threading
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from skillguard.core.document import Document
from skillguard.core.problems import BadFile, CannotRun
from skillguard.files.fields import RECORD_AGAIN, Stored
from skillguard.files.storage import write_atomically
from skillguard.files.tree import Tree
from skillguard.files.worktree import WorkTree

VERSION = 1
MAX_RECORDING_BYTES = 256 * 1024 * 1024
Row = dict[str, Any]


class Rows(NamedTuple):
    """A kind of recording: its name in the header, and the shapes of its lines."""

    kind: str
    shapes: tuple[type, ...]


def read_rows(tree: Tree, path: str, kind: str) -> Iterator[Stored]:
    """Each entry, to be decoded; none if there is no such file."""
    if not tree.exists(path):
        return
    lines = tree.read_text(path, MAX_RECORDING_BYTES).split("\n")
    has_header = False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            if has_header and number == len(lines) and line.startswith("{"):
                return  # The recorder was killed in mid-line; that answer counts as missing.
            row = None
        if not isinstance(row, dict):
            raise BadFile(path, *_explain(line), number)
        if "skillguard" in row or not has_header:
            _check_header(row, kind, path, number)
            has_header = True
        else:
            yield Stored.root(Document(path, row, {(): number}))


def _explain(line: str) -> tuple[str, str]:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        return "it holds a merge conflict", "Keep the lines of both sides and delete the markers."
    if line.startswith("version https://git-lfs"):
        return "it is a Git LFS pointer, not the recording", "Run: git lfs pull"
    return "the line is not one whole JSON object, as each line of a recording is", RECORD_AGAIN


def _check_header(row: Row, kind: str, path: str, number: int) -> None:
    version = row.get("version")
    if row.get("skillguard") != kind or type(version) is not int:
        cause = f"it does not start with the header {_header(kind).strip()}"
        raise BadFile(path, cause, RECORD_AGAIN, number)
    if version > VERSION:
        cause = f"it has format version {version}, and this skillguard reads up to {VERSION}"
        raise BadFile(path, cause, "Upgrade skillguard.", number)


class Journal:
    """Writes a recording. `rows` is keyed in the order that the file is sorted in."""

    def __init__(self, tree: Tree, path: str, kind: str, rows: Mapping[Any, Row]) -> None:
        if not isinstance(tree, WorkTree):
            raise CannotRun(f"{path} belongs to a git revision", "Record in the work tree.")
        self._place = tree.writable(path)
        self._path = path
        self._kind = kind
        self._rows = dict(rows)
        self._lock = threading.Lock()
        self._appendable = False

    def put(self, key: Any, row: Row) -> None:
        """The row is on disk when this returns, and replaces any earlier one with its key."""
        with self._lock:
            self._rows[key] = row
            if not self._appendable:  # What is there may be cut off, or in another encoding.
                self._rewrite()
                return
            try:
                with open(self._place, "ab") as file:
                    file.write(_line(row).encode(errors="backslashreplace"))
            except OSError as error:
                raise CannotRun(
                    f"cannot write {self._path}: {error.strerror}",
                    "Check its permissions and the free space.",
                ) from error

    def update(self, rows: Mapping[Any, Row]) -> None:
        """Rows that can wait for `close`."""
        with self._lock:
            self._rows.update(rows)

    def close(self, drop: frozenset[Any] = frozenset()) -> None:
        with self._lock:
            self._rows = {key: row for key, row in self._rows.items() if key not in drop}
            if self._rows or os.path.exists(self._place):
                self._rewrite()

    def _rewrite(self) -> None:
        lines = (_line(self._rows[key]) for key in sorted(self._rows))
        write_atomically(self._place, _header(self._kind) + "".join(lines))
        self._appendable = True


def _header(kind: str) -> str:
    return _line({"skillguard": kind, "version": VERSION})


def _line(row: Row) -> str:
    return json.dumps(row, ensure_ascii=False) + "\n"
