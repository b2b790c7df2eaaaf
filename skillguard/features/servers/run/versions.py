"""The tools that each revision declares, and which tool of the base became which of the head."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from skillguard.features.servers.drift import differences
from skillguard.subjects.source.files import SOURCE_SUFFIXES
from skillguard.subjects.source.values import HOLE, NULLABLE, WORDING
from skillguard.subjects.tools.finder import LISTING_SUFFIXES, ToolFinder
from skillguard.subjects.tools.model import UNKNOWN, Tool
from skillguard.subjects.tools.servers import gather_servers, package_of
from skillguard.workspace.change import Change
from skillguard.workspace.workspace import Workspace


class Declared(NamedTuple):
    source: list[Tool]
    saved: list[Tool]
    """From MCP listings other than snapshots. A provider's array has no outside callers."""


class Pair(NamedTuple):
    old: Tool | None
    new: Tool | None


def declared_in(workspace: Workspace) -> Declared:
    finder = ToolFinder(workspace.tree)
    code = [path for path in workspace.all_files if path.endswith(SOURCE_SUFFIXES)]
    servers = gather_servers(workspace, finder, code, ())
    lists = (path for path in workspace.all_files if path.lower().endswith(LISTING_SUFFIXES))
    return Declared(
        [tool for server in servers for tool in server.tools if _can_be_told(tool)],
        [tool for path in lists for tool in finder.tools_in(path) if tool.origin == "mcp"],
    )


def _can_be_told(tool: Tool) -> bool:
    """A name with a prefix that is set at run time still tells one tool from another."""
    return "name" not in tool.unknown or len(tool.name.strip(HOLE + "_-.")) > 3


def _exact(schema: Any) -> Any:
    """A description that could not be read casts no doubt on what a schema accepts."""
    if not isinstance(schema, dict):
        return list(map(_exact, schema)) if isinstance(schema, list) else schema
    exact = {k: _exact(v) for k, v in schema.items() if k != UNKNOWN or v != WORDING}
    if exact.pop(NULLABLE, False):
        if isinstance(exact.get("type"), str):
            exact["type"] = [exact["type"], "null"]
        elif isinstance(exact.get("anyOf"), list):
            exact["anyOf"] += [{"type": "null"}]
    return exact


def as_listed(tool: Tool) -> dict[str, Any]:
    """As `tools/list` would give it, marked UNKNOWN where it could not be read."""
    unread = {UNKNOWN: True}
    no_input = unread if "input_schema" in tool.unknown else {"type": "object"}
    no_output = unread if "output_schema" in tool.unknown else None
    return {
        "description": tool.description,
        "inputSchema": _exact(tool.noted.get("input_schema", tool.input_schema)) or no_input,
        "outputSchema": _exact(tool.noted.get("output_schema", tool.output_schema)) or no_output,
        "annotations": tool.annotations,
    }


def pair_up(change: Change, base: Sequence[Tool], head: Sequence[Tool]) -> Iterator[Pair]:
    """By name, wherever a tool has moved. Several servers, or variants, may share a name."""
    by_name: defaultdict[str, tuple[list[Tool], list[Tool]]] = defaultdict(lambda: ([], []))
    for side, tools in enumerate((base, head)):
        for tool in tools:
            by_name[tool.name][side].append(tool)

    def in_file(old: Tool, new: Tool) -> bool:
        return change.head_path(old.path) == new.path

    def in_package(old: Tool, new: Tool) -> bool:
        moved = change.head_path(old.path)
        return package_of(change.head, moved) == package_of(change.head, new.path)

    def is_same(old: Tool, new: Tool) -> bool:
        return as_listed(old) == as_listed(new)

    tests: tuple[Callable[[Tool, Tool], bool], ...] = (
        lambda old, new: in_file(old, new) and is_same(old, new),
        lambda old, new: in_file(old, new) and old.description == new.description,
        in_file,
        is_same,
        in_package,
        lambda old, new: True,
    )
    for _, (olds, news) in sorted(by_name.items()):
        for test in tests:
            for old in list(olds):
                if fitting := [new for new in news if test(old, new)]:
                    heir = fitting[0] if len(fitting) == 1 else closest(old, fitting)
                    olds.remove(old)
                    news.remove(heir)
                    yield Pair(old, heir)
        yield from (Pair(old, None) for old in olds)
        yield from (Pair(None, new) for new in news)


def closest(old: Tool, candidates: Sequence[Tool]) -> Tool:
    """The one that breaks the fewest of its callers."""

    def harm(new: Tool) -> tuple[int, int]:
        found = differences({"": as_listed(old)}, {"": as_listed(new)})
        return sum(each.breaking for each in found), len(found)

    return min(candidates[:10], key=harm)
