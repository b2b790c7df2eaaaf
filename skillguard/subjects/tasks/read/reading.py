"""What the readers share: lenient access to keys, notes, and input files."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.files.fields import Node, plain_key
from skillguard.subjects.tasks.places import RECORDINGS
from skillguard.subjects.tasks.task import Input, Note
from skillguard.workspace.workspace import Workspace

# They describe, and demand nothing.
_REMARKS = frozenset(
    {"description", "note", "notes", "comment", "_comment", "title", "why", "purpose", "rationale"}
    | {"version", "schema_version", "$schema", "author", "metadata", "id", "name"}
)


class Keys:
    """A mapping that remembers which of its keys were asked for."""

    def __init__(self, *nodes: Node | None) -> None:
        """Of several mappings, the last wins."""
        self.unused = {
            plain_key(str(key)): value
            for node in nodes
            if node and isinstance(node.value, dict)
            for key, value in node.entries().items()
            if value.value not in (None, "", [], {})
        }

    def __contains__(self, key: str) -> bool:
        return key in self.unused

    def take(self, *keys: str) -> Node | None:
        """The first that is there."""
        return next((self.unused.pop(key) for key in keys if key in self.unused), None)

    def items(self, *keys: str) -> list[Node]:
        """Those of all the lists."""
        return [item for key in keys if (node := self.take(key)) for item in node.items()]

    def text(self, *keys: str) -> str:
        usable = (
            key for key in keys if key in self and type(self.unused[key].value) in (str, int, float)
        )
        node = self.take(*usable)
        return str(node.value).strip() if node else ""

    def count(self, *keys: str, least: int = 1) -> int | None:
        node = self.take(*keys)
        return node.count(least, 10**9) if node else None

    def flag(self, *keys: str, default: bool = False) -> bool:
        node = self.take(*keys)
        return node.flag() if node else default

    def weight(self) -> float:
        node = self.take("weight")
        return node.number(0) if node else 1.0


class Reading:
    """The reading of one task file."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.tree = workspace.tree
        self.path = path
        self.folder = posixpath.dirname(path)
        self.notes: list[Note] = []

    def invalid(self, node: Node, message: str, remedy: str) -> None:
        self.notes.append(Note("invalid", node.document.path, node.line, message, remedy))

    def skip_check(self, node: Node, name: str) -> None:
        self.notes.append(Note("check", node.document.path, node.line, name))

    def finish(self, *mappings: Keys) -> None:
        """Names the keys that were not asked for."""
        for keys in mappings:
            self.notes += (
                Note("key", node.document.path, node.line, key)
                for key, node in keys.unused.items()
                if key not in _REMARKS
            )

    @contextmanager
    def part(self, what: str) -> Iterator[None]:
        """A fault inside costs only this task or check."""
        try:
            yield
        except BadFile as problem:
            message = f"{what} is left out: {problem.cause}"
            note = Note("invalid", problem.path, problem.line or 1, message, problem.remedy)
            self.notes.append(note)

    def locate(self, name: str, folders: Sequence[str]) -> str | None:
        """The file or folder of the repository that `name` means, from the first of `folders`."""
        name = name.replace("\\", "/")
        places = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
        places = ("" if place == "." else place for place in places)
        return next((p for p in places if self.tree.lists(p) or self.tree.under(p)), None)

    def missing(self, node: Node, name: str) -> str:
        """Notes a missing input, and gives the reason why its task is blocked."""
        reason = f"the input {quoted(name)} is not in the repository"
        self.invalid(node, reason, "Add the file or correct the path, and check that git sees it.")
        return reason

    def copies(self, source: str, target: str) -> list[Input]:
        """A file, or a folder's files, placed at `target`."""
        if self.tree.lists(source):
            return [Input(within_project(target), source)]
        return [
            Input(within_project(f"{target}/{path[len(source) :]}"), path)
            for path in self.tree.under(source)
            if f"/{RECORDINGS}/" not in path
        ]


def within_project(path: str) -> str:
    parts = posixpath.normpath(path.replace("\\", "/").replace("\0", "")).split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..", "~")) or "input"
