"""server-tests.yaml: the cases for a running MCP server."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from skillguard.clients.mcp.model import SEED, Answer, Capability, ClientProfile, Revision, Seed
from skillguard.core.finding import quoted
from skillguard.core.settings import Option
from skillguard.features.servers.model import (
    SNAPSHOT_FILE,
    SUITE_FORMAT,
    Case,
    Masks,
    Reply,
    Saving,
    Suite,
)
from skillguard.features.servers.saved_values import names_in
from skillguard.files.decode import Format, Shape, Via, decode, require_distinct
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.checks.read import Pattern, TextChecks
from skillguard.subjects.checks.seeds import path_within, seed_files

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


def _root(node: Node) -> str:
    path = path_within(node.text().replace(SEED, ".", 1))
    if path is None:
        raise node.problem("a root must lie in the scratch folder", "Give a path without `..`.")
    return path


def _code(node: Node) -> int:
    return node.count(-(2**31), 2**31)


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
    code: Annotated[
        int | None, "The code of the JSON-RPC error that must come.", Via(_code, int)
    ] = None


class Elicitation(Shape):
    shorthand = "action"
    action: Literal["accept", "decline", "cancel"] = "accept"
    content: Annotated[Mapping[str, Json], "What the user fills in."] = {}
    message: Annotated[TextChecks, "Checks on what the user is asked."] = ()


class Sampling(Shape):
    shorthand = "text"
    text: Annotated[str, "The model's reply."] = ""
    action: Literal["accept", "decline"] = "accept"
    message: Annotated[TextChecks, "Checks on what the model is asked."] = ()


class SaveEntry(Shape):
    shorthand = "field"
    field: Annotated[str, "A dotted path in structuredContent, or in JSON text."] = ""
    regex: Annotated[Pattern, "Or a pattern: its group, or else all that it matches."] = ""


class SeedEntry(Shape):
    files: Annotated[
        Mapping[str, str], "The text of each, by its path.", Via(seed_files, Mapping[str, Any])
    ] = {}


class CaseEntry(Shape):
    name: Annotated[str, "Unique in the file."]
    tool: Annotated[str, "The tool to call."]
    arguments: Annotated[Mapping[str, Json], "Sent as they are."] = {}
    expect: Expect = Expect()
    golden: Annotated[Path, "A golden file, from this file's folder."] = ""
    mask: Mask = Mask()
    timeout: Annotated[float | None, Option("Seconds for this call.", minimum=0.01)] = None
    elicitation: Annotated[tuple[Elicitation, ...], "The user's answers, in order."] = ()
    sampling: Annotated[tuple[Sampling, ...], "The model's replies, in order."] = ()
    save: Annotated[Mapping[str, SaveEntry], "Values that later cases use as {name}."] = {}
    covers: Annotated[tuple[str, ...], "Ids of the criteria that it tests."] = ()


class SuiteFile(Shape):
    """server-tests.yaml"""

    version: Annotated[int, Format(SUITE_FORMAT)] = SUITE_FORMAT
    snapshot: Annotated[Path, "From this file's folder. Default: tools.json, if it is one."] = ""
    env: Annotated[
        Mapping[str, Annotated[str, Via(_value, str | bool)]], "Variables for the server."
    ] = {}
    files: Annotated[Mapping[str, Path], "Variables that name a file, from this folder."] = {}
    probe: Annotated[tuple[str, ...], "Names or patterns of tools that may get bad calls."] = ()
    protocol: Annotated[Revision | None, "Default: the newest that the server speaks."] = None
    capabilities: Annotated[tuple[Capability, ...], "Declared besides those that are used."] = ()
    seed: Annotated[SeedEntry, "What the scratch folder, {seed}, starts with."] = SeedEntry()
    roots: Annotated[
        tuple[Annotated[str, Via(_root)], ...], "The client's roots: folders in {seed}."
    ] = ()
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
    _check_saved_values(file.cases, cases)
    capabilities = {*file.capabilities, *(r.answer.kind for case in cases for r in case.replies)}
    if file.roots:
        capabilities.add("roots")
    client = ClientProfile(file.protocol, tuple(sorted(capabilities)))
    seed = Seed(file.seed.files, file.roots or (".",))
    return Suite(path, snapshot, cases, file.env, file.files, probe, client, seed)


def _check_saved_values(entries: Sequence[CaseEntry], cases: Sequence[Case]) -> None:
    """Any other word in braces is sent as it is, so a slip would otherwise go unnoticed."""
    ever_saved = {name for case in cases for name in case.save}
    saved: set[str] = set()
    for at, (entry, case) in enumerate(zip(entries, cases, strict=True)):
        for name in sorted(names_in(case) & ever_saved - saved):
            cause = f"{quoted(f'{{{name}}}')} is used before a case has saved it"
            raise entry.node.problem(cause, "Move this case below the one that saves it.")
        for name, place in entry.save.items():
            if bool(place.field) == bool(place.regex):
                raise place.node.problem(
                    "a value is saved from one place", "Give `field` or `regex`."
                )
            if name == SEED[1:-1]:
                raise place.node.problem(f"`{SEED}` is the scratch folder", "Choose another name.")
            if not any(name in names_in(later) for later in cases[at + 1 :]):
                cause = f"{quoted(name)} is saved, but no later case uses it"
                raise place.node.problem(cause, f'Write it there as "{{{name}}}", in quotes.')
        saved.update(case.save)


def _case(entry: CaseEntry, shared: Mask) -> Case:
    replies = (
        *(Reply(Answer("elicitation", e.action, e.content), e.message) for e in entry.elicitation),
        *(Reply(Answer("sampling", e.action, e.text), e.message) for e in entry.sampling),
    )
    return Case(
        name=entry.name,
        tool=entry.tool,
        arguments=entry.arguments,
        line=entry.node.line,
        error=entry.expect.error or (None if entry.expect.code is None else "any"),
        text=entry.expect.text,
        structured=entry.expect.structured,
        golden=entry.golden or None,
        masks=Masks(shared.fields + entry.mask.fields, shared.patterns + entry.mask.patterns),
        timeout=entry.timeout,
        code=entry.expect.code,
        replies=replies,
        save={name: Saving(place.field, place.regex) for name, place in entry.save.items()},
        covers=entry.covers,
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
