"""The files that `skillguard server` writes: snapshots of the tool list, and golden results."""

from typing import Any, NamedTuple

from skillguard.core.document import Document
from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.features.servers.model import GOLDEN_MARKER, SNAPSHOT_MARKER, SUITE_FORMAT
from skillguard.files.documents import load_json
from skillguard.files.tree import Tree
from skillguard.subjects.tools.entry import fields_in, tool_from_entry

_RESTORE = "Restore it, or delete it and write it again."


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
    document, fields = _marked(tree, path, SNAPSHOT_MARKER, "snapshot")
    if not isinstance(fields.get("tools"), list):
        raise BadFile(path, "the snapshot has no list under `tools`", _RESTORE)
    snapshot = Snapshot(path, {}, {})
    for index, entry in enumerate(fields["tools"]):
        line = document.line("tools", index)
        name = tool_from_entry(entry, path, line).name
        snapshot.tools[name], snapshot.lines[name] = fields_in(entry), line
    return snapshot


def read_golden(tree: Tree, path: str) -> dict[str, Any]:
    """Raises BadFile."""
    return _marked(tree, path, GOLDEN_MARKER, "golden file")[1]


def _marked(tree: Tree, path: str, marker: str, noun: str) -> tuple[Document, dict[str, Any]]:
    document = load_json(tree.read_text(path), path)
    top = document.value if isinstance(document.value, dict) else {}
    fields = {key.strip().lower(): value for key, value in top.items()}
    if marker not in fields:
        cause = f"this is not a {noun}, as it lacks the key `{marker}`"
        raise BadFile(path, cause, "Choose another path, or delete the file.")
    if str(version := fields.pop(marker)) not in (f"{SUITE_FORMAT}", f"{SUITE_FORMAT}.0"):
        cause = f"the {noun} has format {quoted(version)}, and this skillguard reads {SUITE_FORMAT}"
        raise BadFile(path, cause, "Upgrade skillguard.")
    return document, fields
