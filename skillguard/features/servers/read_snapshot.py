"""The files that `skillguard server` writes: snapshots of the tool list, and golden results."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from skillguard.core.problems import BadFile
from skillguard.features.servers.model import GOLDEN_MARKER, SNAPSHOT_MARKER, SUITE_FORMAT
from skillguard.files.decode import Format, Shape, Via, decode
from skillguard.files.documents import load_json
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.tools.entry import fields_in, tool_from_entry


class ListedTool(Shape):
    is_open = True
    name: str
    inputSchema: Mapping[str, Any]


class SnapshotFile(Shape):
    """A snapshot of a server's tools"""

    is_open = True
    skillguard_snapshot: Annotated[int, Format(SUITE_FORMAT)]
    tools: Annotated[
        list[Node],
        "Every page of tools/list, sorted by name.",
        Via(Node.items, tuple[ListedTool, ...]),
    ]


class GoldenFile(Shape):
    """A golden result"""

    is_open = True
    skillguard_golden: Annotated[int, Format(SUITE_FORMAT)]
    is_error: bool = False
    code: Annotated[int | None, "The code of a JSON-RPC error."] = None
    content: Annotated[
        tuple[Mapping[str, Any], ...],
        "A text block is kept as `json` or as `lines`; binary data as its SHA-256.",
    ] = ()
    structured: Annotated[Any, "The result's structuredContent."] = None


class Snapshot(NamedTuple):
    path: str
    tools: dict[str, dict[str, Any]]
    lines: dict[str, int]


def is_snapshot(tree: Tree, path: str) -> bool:
    try:
        return (
            path.lower().endswith(".json")
            and f'"{SNAPSHOT_MARKER}"' in tree.read_text(path).lower()
        )
    except BadFile:
        return False


def read_snapshot(tree: Tree, path: str) -> Snapshot:
    """Raises BadFile."""
    snapshot = Snapshot(path, {}, {})
    for entry in decode(Node.root(load_json(tree.read_text(path), path)), SnapshotFile).tools:
        name = tool_from_entry(entry.value, path, entry.line).name
        snapshot.tools[name], snapshot.lines[name] = fields_in(entry.value), entry.line
    return snapshot


def read_golden(tree: Tree, path: str) -> dict[str, Any]:
    """Raises BadFile."""
    file = decode(Node.root(load_json(tree.read_text(path), path)), GoldenFile)
    return {key: node.value for key, node in file.places.items() if key != GOLDEN_MARKER}
