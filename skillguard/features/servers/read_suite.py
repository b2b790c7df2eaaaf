"""server-tests.yaml: the cases for a running MCP server."""

import json
import posixpath
from typing import Any

from skillguard.core.finding import quoted
from skillguard.features.servers.model import SNAPSHOT_FILE, SUITE_FORMAT, Case, Masks, Suite
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.checks.read import checks_of, text_checks

_FILE_KEYS = ("version", "snapshot", "env", "files", "probe", "mask", "cases")
_CASE_KEYS = ("name", "tool", "arguments", "expect", "golden", "mask", "timeout")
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


def read_suite(tree: Tree, path: str) -> Suite:
    """Raises BadFile."""
    root = Node.root(read_document(tree, path))
    for key, node in root.entries().items():
        if key.strip().lower() == "version":
            node.require_format(SUITE_FORMAT)
    top = root.fields(_FILE_KEYS)
    masks = _masks(top.get("mask"), Masks())
    cases: dict[str, Case] = {}
    goldens: dict[str, Case] = {}
    for node in top["cases"].items() if "cases" in top else ():
        case = _case(node, masks)
        if (first := cases.setdefault(case.name, case)) is not case:
            cause = f"the name {quoted(case.name)} is already used on line {first.line}"
            raise node.problem(cause, "Give each case its own `name`.")
        if case.golden and (first := goldens.setdefault(case.golden.lower(), case)) is not case:
            cause = f"the golden file is already used on line {first.line}"
            raise node.problem(cause, "Give each case its own golden file.")
    probe = {item.text(): item.line for item in top["probe"].items()} if "probe" in top else {}
    if not cases and not probe:
        raise root.problem("the file tests nothing", "Add `cases:`, or tools under `probe:`.")
    files = {name: _existing(tree, node) for name, node in _variables(top.get("files")).items()}
    env = {name: _value(node) for name, node in _variables(top.get("env")).items()}
    return Suite(
        path, _snapshot(tree, top.get("snapshot"), path), tuple(cases.values()), env, files, probe
    )


def _case(node: Node, shared: Masks) -> Case:
    fields = node.fields(_CASE_KEYS, required=["name", "tool"])
    expect = fields["expect"].fields(("error", "text", "structured")) if "expect" in fields else {}
    if "arguments" in fields:
        fields["arguments"].entries()
    return Case(
        name=fields["name"].text(),
        tool=fields["tool"].text(),
        arguments=_json(fields.get("arguments")) or {},
        line=node.line,
        error=_error(expect.get("error")),
        text=text_checks(expect["text"]) if "text" in expect else (),
        structured=_json(expect.get("structured")),
        golden=_inside(fields["golden"]) if "golden" in fields else None,
        masks=_masks(fields.get("mask"), shared),
        timeout=fields["timeout"].number(0.01) if "timeout" in fields else None,
    )


def _error(node: Node | None) -> Any:
    kind = node.choice(("true", "false", "invalid", "not-found", "yes", "no")) if node else "no"
    return {"true": "any", "yes": "any", "false": None, "no": None}.get(kind, kind)


def _json(node: Node | None) -> Any:
    if node is None:
        return None
    try:
        return json.loads(json.dumps(node.value, allow_nan=False))
    except (TypeError, ValueError):
        raise node.problem("a value here has no form in JSON", "Put it in quotes.") from None


def _masks(node: Node | None, inherited: Masks) -> Masks:
    own = node.fields(("fields", "patterns")) if node else {}
    fields = own["fields"].texts() if "fields" in own else ()
    patterns = (
        [check.value for check in checks_of("regex", own["patterns"])] if "patterns" in own else []
    )
    return Masks((*inherited.fields, *fields), (*inherited.patterns, *patterns))


def _variables(node: Node | None) -> dict[str, Node]:
    entries = node.entries() if node else {}
    for name, value in entries.items():
        if not name.isidentifier():
            raise value.problem(f"{quoted(name)} is not a variable's name", "Use A-Z, 0-9 and _.")
        if name.upper() in _LOADER_NAMES or name.upper().startswith(_LOADER_PREFIXES):
            cause = f"{quoted(name)} decides what code runs, which only a flag may do"
            raise value.problem(cause, f"Pass it as --server-env {name}=VALUE.")
    return entries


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


def _existing(tree: Tree, node: Node) -> str:
    if not tree.exists(path := _inside(node)):
        cause = f"{quoted(node.text())} does not exist"
        raise node.problem(cause, "Give a path from this file's folder.")
    return path


def _snapshot(tree: Tree, node: Node | None, path: str) -> str | None:
    from skillguard.features.servers.read_snapshot import is_snapshot

    if node:
        return _inside(node)
    beside = posixpath.join(posixpath.dirname(path), SNAPSHOT_FILE)
    return beside if is_snapshot(tree, beside) else None
