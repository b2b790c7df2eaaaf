"""Snapshots that a change to a server's source has left behind. No server is needed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from skillguard.core.finding import Finding, quoted
from skillguard.core.problems import BadFile
from skillguard.features.servers.gate import SERVER_DRIFT
from skillguard.features.servers.read_snapshot import is_snapshot, read_snapshot
from skillguard.features.servers.run.versions import Pair
from skillguard.features.servers.schemas import branches, choices_of, types_of
from skillguard.subjects.tools.entry import tool_from_entry
from skillguard.subjects.tools.model import Tool, fields_of
from skillguard.workspace.change import Change


def lagging_snapshots(
    change: Change, pairs: Sequence[Pair], removed: Sequence[Tool]
) -> Iterator[Finding]:
    """Source is read less exactly than a listing, so the snapshot must match the base's source."""
    edited = [
        (old, new)
        for old, new in pairs
        if old and new and not new.unknown - {"output_schema"} and _outline(old) != _outline(new)
    ]
    tree = change.head.tree
    for path in change.head.files if edited or removed else ():
        with suppress(BadFile):
            snapshot = read_snapshot(tree, path) if is_snapshot(tree, path) else None
            for before, after in (*edited, *((tool, None) for tool in removed)):
                entry = snapshot and snapshot.tools.get(before.name)
                lag = _lag(tool_from_entry(entry, path), before, after) if entry else None
                if snapshot and lag:
                    message = f"the snapshot is out of date: {lag} {quoted(before.name)}"
                    yield SERVER_DRIFT.at(
                        path, snapshot.lines[before.name], message, key=before.name
                    )


def _lag(snapshot: Tool, before: Tool, after: Tool | None) -> str | None:
    saved, old = _outline(snapshot), _outline(before)
    if after is None:
        is_it = saved["description"] == old["description"] or "description" in before.unknown
        return f"{quoted(before.path)} no longer has" if is_it else None
    new = _outline(after)
    parts = [part for part in saved if saved[part] == old[part] != new[part]]
    if "parameters" in parts and "types" in parts:
        parts.remove("types")
    return f"{quoted(after.path)} changes the {' and '.join(parts)} of" if parts else None


def _outline(tool: Tool) -> dict[str, object]:
    return {
        "description": (tool.description or "").split(),
        "parameters": {each.name: each.required for each in tool.parameters},
        "types": {each.name: _values(each.schema, tool.input_schema) for each in tool.parameters},
        "result": {each.name for each in fields_of(tool.output_schema, tool.output_schema)},
        "annotations": tool.annotations.get("readOnlyHint") is True,
    }


def _values(schema: object, root: object) -> set[str]:
    options = branches(schema, root)
    found = {str(each) for option in options for each in choices_of(option) or types_of(option)}
    return found - {"null", "None"}
