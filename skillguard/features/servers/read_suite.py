"""server-tests.yaml: the cases for a running MCP server."""

import json
import posixpath
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from skillguard.core.finding import quoted
from skillguard.core.settings import Option
from skillguard.features.servers.model import SNAPSHOT_FILE, SUITE_FORMAT, Case, Masks, Suite
from skillguard.files.decode import Format, Shape, Via, decode, require_distinct
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.checks.read import Pattern, TextChecks

# With these, a data file could choose what code runs or where packages come from.
_LOADER_NAMES = (
    "PATH",
    "HOME",
    "ENV",
    "BASH_ENV",
    "SHELL",
    "CLASSPATH",
    "NODE_OPTIONS",
    "NODE_PATH",
)
_LOADER_PREFIXES = (
    *("LD_", "DYLD_", "PYTHON", "PERL5", "RUBY", "JAVA_", "_JAVA_", "JDK_", "DOTNET_STARTUP"),
    *("NPM_CONFIG_", "UV_", "PIP_", "GIT_CONFIG", "GIT_SSH", "GIT_EXEC", "GIT_EXTERNAL"),
)


def _refusal(node: Node) -> str | None:
    kind = node.choice(("true", "false", "invalid", "not-found", "yes", "no"))
    return {"true": "any", "yes": "any", "false": None, "no": None}.get(kind, kind)


def _json(node: Node) -> Any:
    try:
        return json.loads(json.dumps(node.value, allow_nan=False))
    except (TypeError, ValueError):
        raise node.problem("a value here has no form in JSON", "Put it in quotes.") from None


def _value(node: Node) -> str:
    if isinstance(node.value, bool) or node.value in (None, ""):
        return "" if node.value is None else str(node.value).lower()
    return node.text()


def _inside(node: Node) -> str:
    """A path from the file's folder, as a path from the root."""
    given = node.text().replace("\\", "/")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(node.document.path), given))
    if (
        path.startswith(("/", "../"))
        or path == ".."
        or ":" in path
        or ".git" in path.lower().split("/")
    ):
        cause = f"{quoted(given)} is not among the repository's files"
        raise node.problem(cause, "Give a path from this file's folder.")
    return path


Json = Annotated[Any, Via(_json, Any)]
Path = Annotated[str, Via(_inside)]


class Mask(Shape):
    fields: Annotated[tuple[str, ...], "Keys, or dotted ends of paths, whose values vary."] = ()
    patterns: Annotated[tuple[Pattern, ...], "Regular expressions for text that varies."] = ()


class Expect(Shape):
    error: Annotated[
        Literal["any", "invalid", "not-found"] | None,
        "Whether, or how, the call must be refused.",
        Via(_refusal, Literal[True, False, "invalid", "not-found"]),
    ] = None
    text: Annotated[TextChecks, "Text that the result contains, or checks on it."] = ()
    structured: Annotated[Json, "What structuredContent must hold; it may hold more."] = None


class CaseEntry(Shape):
    name: Annotated[str, "Unique in the file."]
    tool: Annotated[str, "The tool to call."]
    arguments: Annotated[Mapping[str, Json], "Sent as they are."] = {}
    expect: Expect = Expect()
    golden: Annotated[Path, "A golden file, from this file's folder."] = ""
    mask: Mask = Mask()
    timeout: Annotated[float | None, Option("Seconds for this call.", minimum=0.01)] = None


class SuiteFile(Shape):
    """server-tests.yaml"""

    version: Annotated[int, Format(SUITE_FORMAT)] = SUITE_FORMAT
    snapshot: Annotated[Path, "From this file's folder. Default: tools.json, if it is one."] = ""
    env: Annotated[
        Mapping[str, Annotated[str, Via(_value, str | bool)]], "Variables for the server."
    ] = {}
    files: Annotated[Mapping[str, Path], "Variables that name a file, from this folder."] = {}
    probe: Annotated[tuple[str, ...], "Names or patterns of tools that may get bad calls."] = ()
    mask: Mask = Mask()
    cases: tuple[CaseEntry, ...] = ()


def read_suite(tree: Tree, path: str) -> Suite:
    """Raises BadFile."""
    from skillguard.features.servers.read_snapshot import is_snapshot

    file = decode(Node.root(read_document(tree, path)), SuiteFile)
    if not file.cases and not file.probe:
        raise file.node.problem("the file tests nothing", "Add `cases:`, or tools under `probe:`.")
    require_distinct(file.cases, "name", "case", fold=str)
    require_distinct(file.cases, "golden", "case")
    _variables(file.places.get("env"))
    for name, node in _variables(file.places.get("files")).items():
        if not tree.exists(file.files[name]):
            cause = f"{quoted(node.text())} does not exist"
            raise node.problem(cause, "Give a path from this file's folder.")
    beside = posixpath.join(posixpath.dirname(path), SNAPSHOT_FILE)
    snapshot = file.snapshot or (beside if is_snapshot(tree, beside) else None)
    probe = {item.text(): item.line for item in file.places["probe"].items()} if file.probe else {}
    cases = tuple(_case(entry, file.mask) for entry in file.cases)
    return Suite(path, snapshot, cases, file.env, file.files, probe)


def _case(entry: CaseEntry, shared: Mask) -> Case:
    return Case(
        name=entry.name,
        tool=entry.tool,
        arguments=entry.arguments,
        line=entry.node.line,
        error=entry.expect.error,
        text=entry.expect.text,
        structured=entry.expect.structured,
        golden=entry.golden or None,
        masks=Masks(shared.fields + entry.mask.fields, shared.patterns + entry.mask.patterns),
        timeout=entry.timeout,
    )


def _variables(node: Node | None) -> dict[str, Node]:
    entries = node.entries() if node else {}
    for name, value in entries.items():
        if not name.isidentifier():
            raise value.problem(f"{quoted(name)} is not a variable's name", "Use A-Z, 0-9 and _.")
        if name.upper() in _LOADER_NAMES or name.upper().startswith(_LOADER_PREFIXES):
            cause = f"{quoted(name)} decides what code runs, which only a flag may do"
            raise value.problem(cause, f"Pass it as --server-env {name}=VALUE.")
    return entries
