"""skillguard's own scenario files."""

import posixpath
from collections.abc import Mapping
from typing import Annotated, Any

from skillguard.core.finding import quoted
from skillguard.core.settings import Option
from skillguard.files.decode import Format, Shape, decode, keys_of, require_distinct
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.checks.read import ArgumentChecks, TextChecks, checks_of
from skillguard.subjects.checks.seeds import seed_files
from skillguard.subjects.tasks.model import (
    SCENARIO_FORMAT,
    ExpectedCall,
    FaultKind,
    Grading,
    HarnessCall,
    Order,
    Scenario,
    ToolFault,
    Turn,
)

_CHECK_OF_GRADING = {"exact": "equals", "regex": "regex", "schema": "schema", "numeric": "number"}
_MAX_DEPTH = 200


class CallEntry(Shape):
    shorthand = "tool"
    tool: str
    arguments: Annotated[Mapping[str, ArgumentChecks], "Each a value, or a mapping of checks."] = {}
    result: TextChecks = ()
    error: bool = False


class SeedCall(Shape):
    tool: str
    arguments: Mapping[str, Any] = {}


class StateCall(SeedCall):
    result: TextChecks


class Seed(Shape):
    files: Mapping[str, Any] = {}
    calls: tuple[SeedCall, ...] = ()


class FaultEntry(Shape):
    shorthand = "kind"
    tool: str = ""
    kind: FaultKind = "error"
    message: str | None = None
    times: Annotated[int | None, Option("Calls that fail before it recovers.", 1, 100)] = None


class Expectations(Shape):
    calls: tuple[CallEntry, ...] = ()
    order: Order = "in-order"
    forbidden: Annotated[tuple[str, ...], "Tool names; * matches anything."] = ()
    max_steps: Annotated[int | None, Option("Most rounds of calls.", 0, 1000)] = None
    answer: TextChecks = ()
    golden: Annotated[Any, "A correct answer, or what `grading` compares with."] = None
    grading: Grading = "claims"
    tolerance: Annotated[float, Option("For `grading: numeric`.", 0)] = 0.0
    claims: Annotated[tuple[str, ...], "What a complete answer says."] = ()
    expectations: Annotated[tuple[str, ...], "Statements that a judge grades."] = ()
    references: Annotated[Mapping[str, str], "From a phrase of the query to what it means."] = {}


class TurnEntry(Expectations):
    shorthand = "query"
    query: str


class Setting(Shape):
    """Given for a whole file, or for one scenario."""

    skill: Annotated[str, "The skill to load: its folder, from this file's folder."] = ""
    tools: Annotated[str, "The server's tool definitions, from this file's folder."] = ""
    system: Annotated[str, "The system prompt."] = ""
    seed: Seed = Seed()


class ScenarioEntry(Expectations, Setting):
    name: str
    description: Any = None
    files: Annotated[tuple[str, ...], "Files attached to the first query."] = ()
    query: Annotated[str, "Give this or `turns`."] = ""
    turns: tuple[TurnEntry, ...] = ()
    final_state: tuple[StateCall, ...] = ()
    workflow: bool | None = None
    pressure: tuple[Annotated[int, Option("A depth to ask again at.", 2, _MAX_DEPTH)], ...] = ()
    faults: tuple[FaultEntry, ...] = ()
    known_failure: Annotated[str | None, "Why it fails; it then does not block."] = None
    covers: tuple[str, ...] = ()


class ScenariosFile(Setting):
    """skillguard scenarios"""

    skillguard_scenarios: Annotated[int, Format(SCENARIO_FORMAT)]
    scenarios: tuple[ScenarioEntry, ...] = ()


def read_scenario_file(tree: Tree, path: str, owner: str | None = None) -> list[Scenario]:
    """`owner` is the SKILL.md of the skill whose folder holds the file."""
    file = decode(Node.root(read_document(tree, path)), ScenariosFile)
    require_distinct(file.scenarios, "name", "scenario")
    return [_scenario(tree, entry, file, owner) for entry in file.scenarios]


def _scenario(tree: Tree, entry: ScenarioEntry, file: Setting, owner: str | None) -> Scenario:
    given = file.places | entry.places
    seed = entry.seed if "seed" in entry.places else file.seed
    turns = _turns(entry)
    if not entry.final_state and all(turn == Turn(turn.query, turn.line) for turn in turns):
        raise entry.node.problem(
            f"the scenario {quoted(entry.name)} expects nothing, so it could never fail",
            "Add `calls`, `forbidden`, `answer`, `golden` or `expectations`.",
        )
    depths = given["pressure"].items() if entry.pressure else ()
    return Scenario(
        name=entry.name,
        path=entry.node.document.path,
        line=entry.node.line,
        turns=turns,
        skill=_skill(tree, given["skill"]) if "skill" in given else owner,
        tools=_file(tree, given["tools"]) if "tools" in given else None,
        system=entry.system or file.system,
        attachments=tuple(_file(tree, at) for at in given["files"].items()) if entry.files else (),
        seed_files=seed_files(seed.places["files"]) if seed.files else {},
        seed_calls=tuple(HarnessCall(call.tool, call.arguments) for call in seed.calls),
        final_state=tuple(HarnessCall(c.tool, c.arguments, c.result) for c in entry.final_state),
        workflow=bool(entry.final_state) if entry.workflow is None else entry.workflow,
        pressure=tuple(sorted({depth.count(len(turns) + 1, _MAX_DEPTH) for depth in depths})),
        faults=_faults(entry.faults, turns),
        known_failure=entry.known_failure,
        covers=entry.covers,
    )


def _turns(entry: ScenarioEntry) -> tuple[Turn, ...]:
    if "turns" not in entry.places:
        if not entry.query:
            remedy = "Add `query:`, or a list of `turns:`."
            raise entry.node.problem("the scenario asks nothing", remedy)
        return (_turn(entry),)
    for key, node in entry.places.items():
        if key in keys_of(TurnEntry):
            raise node.problem(f"`{key}` stands beside `turns`", "Move it into a turn.")
    if not entry.turns:
        raise entry.places["turns"].problem("`turns` is empty", "Add a turn with a `query:`.")
    return tuple(map(_turn, entry.turns))


def _turn(entry: TurnEntry | ScenarioEntry) -> Turn:
    given, answer = entry.places, entry.answer
    if "tolerance" in given and entry.grading != "numeric":
        raise given["tolerance"].problem("`tolerance` has no effect", "Add `grading: numeric`.")
    if by_code := _CHECK_OF_GRADING.get(entry.grading):
        if "golden" not in given:
            cause = f"`grading: {entry.grading}` has no `golden` to compare with"
            raise given["grading"].problem(cause, "Add `golden:`.")
        answer += tuple(checks_of(by_code, given["golden"], given.get("tolerance")))
    return Turn(
        query=entry.query,
        line=entry.node.line,
        calls=tuple(ExpectedCall(c.tool, c.arguments, c.result, c.error) for c in entry.calls),
        order=entry.order,
        forbidden=("*",) if "calls" in given and given["calls"].value == [] else entry.forbidden,
        max_steps=entry.max_steps,
        answer=answer,
        golden=given["golden"].text() if "golden" in given and not by_code else "",
        claims=entry.claims,
        judged=entry.grading == "judge",
        expectations=entry.expectations,
        references=entry.references,
    )


def _faults(entries: tuple[FaultEntry, ...], turns: tuple[Turn, ...]) -> tuple[ToolFault, ...]:
    expected = [call.tool for turn in turns for call in turn.calls]
    faults: dict[str, ToolFault] = {}
    for entry in entries:
        tool = entry.tool or next(iter(expected), "")
        if tool not in expected:
            cause = "the fault would never occur: it is not in a tool that `calls` expects"
            raise entry.node.problem(cause, "List the tool under `calls`.")
        fault = ToolFault(tool, entry.kind, entry.message, entry.times)
        if faults.setdefault(fault.label, fault) is not fault:
            cause = f"the fault {quoted(fault.label)} is listed twice"
            raise entry.node.problem(cause, "Keep one.")
    return tuple(faults.values())


def _skill(tree: Tree, node: Node) -> str:
    named_in_full = node.text().lower().endswith("skill.md")
    return _file(tree, node, "" if named_in_full else "SKILL.md")


def _file(tree: Tree, node: Node, inside: str = "") -> str:
    folder = posixpath.dirname(node.document.path)
    path = posixpath.normpath(posixpath.join(folder, node.text().replace("\\", "/"), inside))
    if not tree.lists(path):
        raise node.problem(
            f"{quoted(path)} is not a file of this repository",
            "Give the path from the folder of this scenario file, and check that git sees it.",
        )
    return path
