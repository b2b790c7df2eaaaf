"""The servers whose tools were not read, or not all read."""

from collections.abc import Sequence

from skillguard.core.finding import Gap
from skillguard.core.problems import BadFile
from skillguard.subjects.source.files import language_of, read_source
from skillguard.subjects.source.packages import workspace_packages
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool
from skillguard.subjects.tools.servers import Server, package_of
from skillguard.subjects.tools.starts import launches_a_program, may_start_server, starts_server
from skillguard.workspace.workspace import Workspace

_COMMAND = "skillguard server snapshot --server 'COMMAND THAT STARTS IT'"
# One build of these links several packages, so the tools may be in any of them.
_LINKED = ("rust", "csharp", "java")


def unread_servers(workspace: Workspace, servers: Sequence[Server]) -> list[Gap]:
    """`servers` are those that have a tool in scope."""
    tree = workspace.tree
    starts = [p for p in workspace.files if may_start_server(p) and starts_server(tree, p)]
    if not starts and not servers:
        return []
    finder = ToolFinder(tree)
    tools = [tool for path in workspace.all_files for tool in finder.tools_in(path)[:1]]
    listed = {package_of(workspace, tool.path) for tool in tools if not tool.in_source}
    named = [t for tool in tools for t in finder.tools_in(tool.path) if "name" not in t.unknown]
    unread: dict[str, str] = {}
    for path in sorted(starts, key=lambda path: path.endswith(".json")):
        if not _has_tools(workspace, path, named) and _speaks_of_tools(workspace, path):
            unread.setdefault(package_of(workspace, path), path)
    partly = [
        server
        for server in servers
        if server.tools[0].in_source and package_of(workspace, server.tools[0].path) not in listed
    ]
    incomplete = {server.doubts[0].path for server in partly if server.doubts}
    vague = {s.tools[0].path: _vague(s) for s in partly if not s.doubts}
    gaps = [
        _gap(
            "tools-unread",
            "tools that could not be read from source",
            sorted(unread.values()),
            True,
        ),
        _gap("tools-partly-read", "more tools, perhaps, than its source shows", sorted(incomplete)),
        _gap(
            "tool-parts-unread",
            "tools whose description or parameters were only partly read",
            sorted(filter(None, vague.values())),
        ),
    ]
    return [gap for gap in gaps if gap.paths]


def _gap(kind: str, missing: str, paths: Sequence[str], blocks: bool = False) -> Gap:
    return Gap(kind, missing, _COMMAND, tuple(paths), "MCP server", blocks_when_strict=blocks)


def _vague(server: Server) -> str:
    """The first file with such a tool."""
    parts = {"description", "input_schema"}
    return next((tool.path for tool in server.tools if tool.unknown & parts), "")


def _has_tools(workspace: Workspace, path: str, tools: Sequence[Tool]) -> bool:
    package, language = package_of(workspace, path), language_of(path)
    if path.endswith(".json"):  # A manifest stands for everything below it.
        is_below = any(tool.path.startswith(package) for tool in tools)
        return is_below or _announces_tools_elsewhere(workspace, package, tools)
    reached = {package}
    if language == "typescript":
        packages = workspace_packages(workspace.tree)
        reached.update(packages.needed_by(package))
        reached.update(f for f in packages.folders.values() if package in packages.needed_by(f))
    return any(
        package_of(workspace, tool.path) in reached or tool.origin in _LINKED
        for tool in tools
        if tool.origin == language or not tool.in_source
    )


def _announces_tools_elsewhere(workspace: Workspace, package: str, tools: Sequence[Tool]) -> bool:
    """The package starts a server with a sibling's tools, or is npm's launcher of a binary."""
    tree = workspace.tree
    code = [p for p in workspace.all_files if p.startswith(package) and not p.endswith(".json")]
    if starts := [p for p in code if may_start_server(p) and starts_server(tree, p)]:
        return all(_has_tools(workspace, path, tools) for path in starts)
    has_binary = any(tool.in_source and tool.origin != "typescript" for tool in tools)
    return has_binary and any(launches_a_program(tree, path) for path in code)


def _speaks_of_tools(workspace: Workspace, path: str) -> bool:
    """A server may offer only prompts or resources."""
    package, suffix = package_of(workspace, path), path[path.rfind(".") :]
    for each in workspace.all_files:
        try:
            if each.startswith(package) and each.endswith(suffix):
                text = read_source(workspace.tree, each).text
                if suffix == ".json" or "tool" in text.lower() or "from_openapi" in text:
                    return True
        except BadFile:
            continue
    return False
