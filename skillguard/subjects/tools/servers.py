"""Which tools a repository has, and which of them make up one server."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from skillguard.subjects.source.files import folders_above, read_source
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool
from skillguard.workspace.workspace import Workspace

_MANIFESTS = ("package.json", "pyproject.toml", "setup.py", "deno.json", "requirements.txt")
_STARTS_A_SERVER = re.compile(r"(?:new (?:Mcp)?|= ?(?:MCP)?)Server\b|(?:new |= ?)FastMCP\b")
_GENERATED_COPY = 10


class Doubt(NamedTuple):
    """A place where a server may have tools that were not read."""

    path: str
    line: int
    reason: str


class Server(NamedTuple):
    path: str
    """Its listing, its one source file, or its package's folder."""
    tools: list[Tool]
    doubts: tuple[Doubt, ...] = ()

    @property
    def complete(self) -> bool:
        """Whether a tool that is not in `tools` is certainly not there."""
        return not self.doubts


def is_anonymous(tool: Tool) -> bool:
    """A place where tools are registered, in a loop or a helper; not itself a tool."""
    return "name" in tool.unknown and not tool.description


def neighbours(workspace: Workspace, found: Iterable[Tool]) -> list[str]:
    """The files that may hold other tools of the same servers."""
    sources = {tool.path for tool in found if tool.in_source or tool.origin == "snapshot"}
    packages = tuple({_package(workspace, path) for path in sources})
    return [path for path in workspace.all_files if path.startswith(packages)]


def gather_servers(
    workspace: Workspace, finder: ToolFinder, paths: Iterable[str], named: Collection[str]
) -> list[Server]:
    """A server is `complete` only if `paths` holds all its files: see `neighbours`."""
    paths = sorted(set(paths))
    doubts = [doubt for path in paths for doubt in _doubts(finder, path)]
    by_path = {
        path: tools
        for path in paths
        if (tools := [tool for tool in finder.tools_in(path) if not is_anonymous(tool)])
    }
    packages: defaultdict[str, list[str]] = defaultdict(list)
    for path, tools in by_path.items():
        if tools[0].in_source:
            packages[_package(workspace, path)].append(path)
    servers = []
    for package, files in packages.items():
        # A folder of examples holds many servers, each whole in its file.
        whole = [p for p in files if _STARTS_A_SERVER.search(read_source(finder.tree, p).text)]
        groups = {path: [path] for path in whole} if len(whole) > 1 else {}
        rest = [path for path in files if path not in groups]
        groups |= {rest[0] if len(rest) == 1 else package or ".": rest} if rest else {}
        for label, members in groups.items():
            tools = _merged(tool for member in members for tool in by_path[member])
            others = set(files).difference(members)
            near = (d for d in doubts if _package(workspace, d.path) == package)
            servers.append(Server(label, tools, tuple(d for d in near if d.path not in others)))
    for path, tools in by_path.items():
        if not tools[0].in_source:
            servers.append(Server(path, tools, tuple(d for d in doubts if d.path == path)))
    return sorted(_without_copies(servers, named), key=lambda server: server.path)


def described_by(workspace: Workspace, servers: list[Server], path: str) -> list[Tool]:
    """The tools of the server that is set up in that file."""
    own = [s for s in servers if any(tool.path == path for tool in s.tools)]
    package = _package(workspace, path)
    near = (s for s in servers if _package(workspace, s.tools[0].path) == package)
    shared = [s for s in near if s.tools[0].in_source] if not own else []
    return [tool for server in own or (shared if len(shared) == 1 else ()) for tool in server.tools]


def _doubts(finder: ToolFinder, path: str) -> Iterator[Doubt]:
    found = finder.read(path)
    for problem in found.problems:
        yield Doubt(path, problem.line or 1, "cannot be read")
    for tool in found.tools:
        if "name" in tool.unknown:
            yield Doubt(path, tool.line, "registers tools whose names are made at run time")


def _package(workspace: Workspace, path: str) -> str:
    lists = workspace.tree.lists
    return next((f for f in folders_above(path) if any(lists(f + m) for m in _MANIFESTS)), "")


def _merged(tools: Iterable[Tool]) -> list[Tool]:
    """A tool is often met twice: where it is defined, and where it is registered."""
    kept: list[Tool] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    for tool in tools:
        same = next((i for i in places[tool.name][:10] if _is_same(kept[i], tool)), None)
        if same is None:
            places[tool.name].append(len(kept))
            kept.append(tool)
        else:
            kept[same] = max(kept[same], tool, key=_completeness)
    return sorted(kept, key=lambda tool: (tool.path, tool.line))


def _is_same(one: Tool, other: Tool) -> bool:
    if one.origin != other.origin:
        return False
    return one.description == other.description or "description" in one.unknown | other.unknown


def _completeness(tool: Tool) -> tuple[int, int]:
    return -len(tool.unknown - {"output_schema"}), len(tool.parameters)


def _without_copies(servers: list[Server], named: Collection[str]) -> list[Server]:
    """A snapshot, or a list generated from the source, is scored only where the source is not."""
    authored = {
        tool.name
        for server in servers
        for tool in server.tools
        if tool.in_source and "description" not in tool.unknown
    }
    kept = []
    for server in servers:
        first, others = server.tools[0], [t for t in server.tools if t.name not in authored]
        copied = len(server.tools) - len(others)
        is_copy = first.origin == "snapshot" or copied >= max(_GENERATED_COPY, 4 * len(others))
        if first.in_source or server.path in named or not is_copy:
            kept.append(server)
        elif others:
            kept.append(server._replace(tools=others))
    return kept
