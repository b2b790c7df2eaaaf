"""Snapshots that a change to a server's source has left behind. No server is needed."""

from collections.abc import Iterator
from contextlib import suppress

from skillguard.core.finding import Finding, quoted
from skillguard.core.problems import BadFile
from skillguard.features.servers.gate import SERVER_DRIFT
from skillguard.features.servers.read_snapshot import is_snapshot, read_snapshot
from skillguard.subjects.source.files import SOURCE_SUFFIXES
from skillguard.subjects.tools.entry import tool_from_entry
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool
from skillguard.workspace.change import Change


def lagging_snapshots(change: Change) -> Iterator[Finding]:
    """Source is read less exactly than a listing, so the snapshot must match the base's source."""
    edited = list(_edited_tools(change))
    tree = change.head.tree
    for path in change.head.files if edited else ():
        with suppress(BadFile):
            snapshot = read_snapshot(tree, path) if is_snapshot(tree, path) else None
            for before, after in edited:
                if snapshot and (entry := snapshot.tools.get(after.name)):
                    saved = _outline(tool_from_entry(entry, path))
                    old, new = _outline(before), _outline(after)
                    if parts := [part for part in saved if saved[part] == old[part] != new[part]]:
                        message = (
                            f"the snapshot is out of date: {quoted(after.path)} changes the "
                            f"{' and '.join(parts)} of {quoted(after.name)}"
                        )
                        line = snapshot.lines[after.name]
                        yield SERVER_DRIFT.at(path, line, message, key=after.name)


def _edited_tools(change: Change) -> Iterator[tuple[Tool, Tool]]:
    head, base = ToolFinder(change.head.tree), ToolFinder(change.revision)
    for path in sorted(change.changed):
        if path.endswith(SOURCE_SUFFIXES) and change.head.tree.lists(path):
            tools, earlier = head.tools_in(path), change.base_path(path)
            known = {t.name: t for t in base.tools_in(earlier)} if tools and earlier else {}
            for tool in tools:
                before = known.get(tool.name)
                if before and not tool.unknown and _outline(before) != _outline(tool):
                    yield before, tool


def _outline(tool: Tool) -> dict[str, object]:
    return {
        "description": (tool.description or "").split(),
        "parameters": {each.name: each.required for each in tool.parameters},
    }
