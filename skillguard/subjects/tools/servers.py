"""Which tools a repository has, and which of them make up one server."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from skillguard.subjects.source.files import folders_above, read_source
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool, fields_of
from skillguard.workspace.workspace import Workspace

_MANIFESTS = (
    *(
        "/package.json",
        "/pyproject.toml",
        "/setup.py",
        "/deno.json",
        "/requirements.txt",
        "/go.mod",
    ),
    *("/Cargo.toml", ".csproj", "/pom.xml", "/build.gradle", "/build.gradle.kts", "/Package.swift"),
    *("/Gemfile", "/composer.json", "/mix.exs", "/pubspec.yaml"),
)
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
    sources = {
        tool.path
        for tool in found
        if tool.in_source or tool.origin == "snapshot" or tool.path.endswith(".snap")
    }
    packages = tuple({package_of(workspace, path) for path in sources})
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
            packages[package_of(workspace, path)].append(path)
    servers = []
    for package, files in packages.items():
        # A folder of examples holds many servers, each whole in its file.
        whole = [p for p in files if _starts_its_own(read_source(finder.tree, p).text)]
        groups = {path: [path] for path in whole} if len(whole) > 1 else {}
        rest = [path for path in files if path not in groups]
        groups |= {rest[0] if len(rest) == 1 else package or ".": rest} if rest else {}
        for label, members in groups.items():
            others = set(files).difference(members)
            near = (d for d in doubts if package_of(workspace, d.path) == package)
            own = tuple(d for d in near if d.path not in others)
            tools = _merged([tool for member in members for tool in by_path[member]], bool(own))
            servers.append(Server(label, tools, own))
    for label, files in _listings(by_path).items():
        tools = [tool for path in files for tool in by_path[path]]
        servers.append(Server(label, tools, tuple(d for d in doubts if d.path in files)))
    return sorted(_without_copies(servers, named), key=lambda server: server.path)


def described_by(workspace: Workspace, servers: list[Server], path: str) -> list[Tool]:
    """The tools of the server that is set up in that file."""
    own = [s for s in servers if any(tool.path == path for tool in s.tools)]
    package = package_of(workspace, path)
    near = (s for s in servers if package_of(workspace, s.tools[0].path) == package)
    shared = [s for s in near if s.tools[0].in_source] if not own else []
    return [tool for server in own or (shared if len(shared) == 1 else ()) for tool in server.tools]


def _starts_its_own(text: str) -> bool:
    """A search for the word comes first, as it is many times faster than the pattern."""
    words = re.finditer("Server|FastMCP" if "FastMCP" in text else "Server", text)
    return any(_STARTS_A_SERVER.search(text, max(0, w.start() - 7), w.end() + 1) for w in words)


def _doubts(finder: ToolFinder, path: str) -> Iterator[Doubt]:
    found = finder.read(path)
    for problem in found.problems:
        yield Doubt(path, problem.line or 1, "cannot be read")
    for tool in found.tools:
        if "name" in tool.unknown:
            yield Doubt(path, tool.line, "registers tools whose names are made at run time")


def package_of(workspace: Workspace, path: str) -> str:
    """The folder of the nearest manifest."""
    known = vars(workspace.tree)
    if "_package_folders" not in known:
        manifests = (each for each in workspace.tree.files if f"/{each}".endswith(_MANIFESTS))
        known["_package_folders"] = {folders_above(each)[0] for each in manifests}
    return next(
        (folder for folder in folders_above(path) if folder in known["_package_folders"]), ""
    )


def _listings(by_path: dict[str, list[Tool]]) -> dict[str, list[str]]:
    """By the server's path. Files of one tool each, side by side, are one listing."""
    folders = defaultdict(list)
    for path, tools in by_path.items():
        if not tools[0].in_source:
            is_single = len(tools) == 1 and tools[0].origin != "snapshot"
            folders[folders_above(path)[0] or "." if is_single else path].append(path)
    return {paths[0] if len(paths) == 1 else folder: paths for folder, paths in folders.items()}


def _merged(tools: list[Tool], has_unread: bool) -> list[Tool]:
    """A tool is often met twice: where it is defined, and where it is registered."""
    kept: list[Tool] = []
    places: defaultdict[str, list[int]] = defaultdict(list)
    registered = {t.handler for t in tools if not t.is_guess and "name" not in t.unknown}
    for tool in (each for each in tools if not (each.is_guess and each.handler in registered)):
        same = next((i for i in places[tool.name][:10] if _is_same(kept[i], tool)), None)
        if same is None:
            places[tool.name].append(len(kept))
            kept.append(tool)
        else:
            best, other = sorted((kept[same], tool), key=_completeness, reverse=True)
            is_served_twice = best.handler and other.handler and best.handler != other.handler
            # Over a second transport, which may be the part that was not read.
            if (is_served_twice or has_unread) and not best.annotations:
                best = best._replace(annotations=other.annotations)
            kept[same] = best
    return sorted(kept, key=lambda tool: (tool.path, tool.line))


def _is_same(one: Tool, other: Tool) -> bool:
    if one.origin != other.origin:
        return False
    return one.description == other.description or "description" in one.unknown | other.unknown


def _completeness(tool: Tool) -> tuple[int, int]:
    """Nested fields count, so a registration that wraps the definition's schema wins."""
    return -len(tool.unknown - {"output_schema"}), _fields_in(tool.input_schema)


def _fields_in(schema: object) -> int:
    return sum(1 + _fields_in(each.schema) for each in fields_of(schema, None))


def _without_copies(servers: list[Server], named: Collection[str]) -> list[Server]:
    """A snapshot, or a list generated from the source, is scored only where the source is not."""
    in_source = [tool for server in servers for tool in server.tools if tool.in_source]
    known = {tool.name for tool in in_source}
    authored = {tool.name for tool in in_source if "description" not in tool.unknown}
    kept = []
    for server in servers:
        first = server.tools[0]
        is_saved = first.path != server.path or first.path.endswith(".snap")
        others = [t for t in server.tools if t.name not in (known if is_saved else authored)]
        copied = len(server.tools) - len(others)
        enough = len(others) if is_saved else max(_GENERATED_COPY, 4 * len(others))
        is_copy = first.origin == "snapshot" or copied >= enough
        if first.in_source or any(tool.path in named for tool in server.tools) or not is_copy:
            kept.append(server)
        elif others:
            kept.append(server._replace(tools=others))
    return kept
