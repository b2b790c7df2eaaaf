"""skillguard's own scenario files."""

import json
import posixpath
from typing import Any, get_args

from skillguard.core.finding import quoted
from skillguard.files.documents import read_document
from skillguard.files.fields import Node, plain_key
from skillguard.files.tree import Tree
from skillguard.subjects.checks.read import argument_checks, checks_of, text_checks
from skillguard.subjects.tasks.model import (
    SCENARIO_FORMAT,
    SCENARIO_MARKER,
    ExpectedCall,
    FaultKind,
    Grading,
    HarnessCall,
    Order,
    Scenario,
    ToolFault,
    Turn,
)

_SHARED_KEYS = ("skill", "tools", "system", "seed")
_FILE_KEYS = (SCENARIO_MARKER, *_SHARED_KEYS, "scenarios")
_TURN_KEYS = (
    *("query", "calls", "order", "forbidden", "max_steps", "answer", "golden", "grading"),
    *("tolerance", "claims", "expectations", "references"),
)
_SCENARIO_KEYS = (
    *("name", "description", *_SHARED_KEYS, "files", *_TURN_KEYS, "turns", "final_state"),
    *("workflow", "pressure", "faults", "known_failure", "covers"),
)
_CHECK_OF_GRADING = {"exact": "equals", "regex": "regex", "schema": "schema", "numeric": "number"}
_MAX_DEPTH = 200
Fields = dict[str, Node]


def read_scenario_file(tree: Tree, path: str, owner: str | None = None) -> list[Scenario]:
    """`owner` is the SKILL.md of the skill whose folder holds the file."""
    root = Node.root(read_document(tree, path))
    _check_version(root)
    top = root.fields(_FILE_KEYS)
    shared = {key: top[key] for key in _SHARED_KEYS if key in top}
    scenarios: dict[str, Scenario] = {}
    for node in _items(top, "scenarios"):
        scenario = _scenario(tree, node, shared | node.fields(_SCENARIO_KEYS, ["name"]), owner)
        if (first := scenarios.setdefault(scenario.name.casefold(), scenario)) is not scenario:
            cause = f"the name {quoted(scenario.name)} is already used on line {first.line}"
            raise node.problem(cause, "Give each scenario its own name.")
    return list(scenarios.values())


def _check_version(root: Node) -> None:
    entries = root.entries() if isinstance(root.value, dict) else {}
    node = next((node for key, node in entries.items() if plain_key(key) == SCENARIO_MARKER), None)
    if node is None:
        remedy = f"Start it with the line `{SCENARIO_MARKER}: {SCENARIO_FORMAT}`."
        raise root.problem("the file is not marked as a scenario file", remedy)
    node.require_format(SCENARIO_FORMAT)


def _scenario(tree: Tree, node: Node, fields: Fields, owner: str | None) -> Scenario:
    seed = fields["seed"].fields(("files", "calls")) if "seed" in fields else {}
    turns = _turns(node, fields)
    final_state = tuple(_harness_call(item, True) for item in _items(fields, "final_state"))
    scenario = Scenario(
        name=fields["name"].text(),
        path=node.document.path,
        line=node.line,
        turns=turns,
        skill=_skill(tree, fields["skill"]) if "skill" in fields else owner,
        tools=_file(tree, fields["tools"]) if "tools" in fields else None,
        system=_text(fields, "system"),
        attachments=tuple(_file(tree, item) for item in _items(fields, "files")),
        seed_files=_seed_files(seed["files"]) if "files" in seed else {},
        seed_calls=tuple(_harness_call(item, False) for item in _items(seed, "calls")),
        final_state=final_state,
        workflow=fields["workflow"].flag() if "workflow" in fields else bool(final_state),
        pressure=tuple(
            sorted({item.count(len(turns) + 1, _MAX_DEPTH) for item in _items(fields, "pressure")})
        ),
        faults=_faults(_items(fields, "faults"), turns),
        known_failure=_text(fields, "known_failure") or None,
        covers=_texts(fields, "covers"),
    )
    if not final_state and not any(map(_tests_something, turns)):
        raise node.problem(
            f"the scenario {quoted(scenario.name)} expects nothing, so it could never fail",
            "Add `calls`, `forbidden`, `answer`, `golden` or `expectations`.",
        )
    return scenario


def _tests_something(turn: Turn) -> bool:
    return turn != Turn(turn.query, turn.line)


def _turns(node: Node, fields: Fields) -> tuple[Turn, ...]:
    if "turns" not in fields:
        if "query" not in fields:
            raise node.problem("the scenario asks nothing", "Add `query:`, or a list of `turns:`.")
        return (_turn(node, fields),)
    for key in _TURN_KEYS:
        if key in fields:
            raise fields[key].problem(f"`{key}` stands beside `turns`", "Move it into a turn.")
    turns = tuple(
        _turn(item, item.fields(_TURN_KEYS, ["query"]))
        if isinstance(item.value, dict)
        else Turn(item.text(), item.line)
        for item in fields["turns"].items()
    )
    if not turns:
        raise fields["turns"].problem("`turns` is empty", "Add a turn with a `query:`.")
    return turns


def _turn(node: Node, fields: Fields) -> Turn:
    grading = fields["grading"].choice(get_args(Grading)) if "grading" in fields else "claims"
    answer = list(text_checks(fields["answer"])) if "answer" in fields else []
    if "tolerance" in fields and grading != "numeric":
        raise fields["tolerance"].problem("`tolerance` has no effect", "Add `grading: numeric`.")
    if by_code := _CHECK_OF_GRADING.get(grading):
        if "golden" not in fields:
            cause = f"`grading: {grading}` has no `golden` to compare with"
            raise fields["grading"].problem(cause, "Add `golden:`.")
        answer += checks_of(by_code, fields["golden"], fields.get("tolerance"))
    references = fields["references"].entries() if "references" in fields else {}
    expects_no_call = "calls" in fields and fields["calls"].value == []
    return Turn(
        query=fields["query"].text(),
        line=node.line,
        calls=tuple(map(_expected_call, _items(fields, "calls"))),
        order=fields["order"].choice(get_args(Order)) if "order" in fields else "in-order",
        forbidden=("*",) if expects_no_call else _texts(fields, "forbidden"),
        max_steps=fields["max_steps"].count(0, 1000) if "max_steps" in fields else None,
        answer=tuple(answer),
        golden="" if by_code else _text(fields, "golden"),
        claims=_texts(fields, "claims"),
        judged=grading == "judge",
        expectations=_texts(fields, "expectations"),
        references={phrase: referent.text() for phrase, referent in references.items()},
    )


def _expected_call(node: Node) -> ExpectedCall:
    if not isinstance(node.value, dict):
        return ExpectedCall(node.text())
    fields = node.fields(("tool", "arguments", "result", "error"), ["tool"])
    arguments = fields["arguments"].entries() if "arguments" in fields else {}
    return ExpectedCall(
        fields["tool"].text(),
        {name: argument_checks(value) for name, value in arguments.items()},
        text_checks(fields["result"]) if "result" in fields else (),
        "error" in fields and fields["error"].flag(),
    )


def _harness_call(node: Node, checked: bool) -> HarnessCall:
    extra = ["result"] if checked else []
    fields = node.fields(("tool", "arguments", *extra), ["tool", *extra])
    arguments = fields["arguments"].entries() if "arguments" in fields else {}
    return HarnessCall(
        fields["tool"].text(),
        {name: value.value for name, value in arguments.items()},
        text_checks(fields["result"]) if checked else (),
    )


def _faults(nodes: list[Node], turns: tuple[Turn, ...]) -> tuple[ToolFault, ...]:
    faults: dict[str, ToolFault] = {}
    for node in nodes:
        fault = _fault(node, turns)
        if faults.setdefault(fault.label, fault) is not fault:
            raise node.problem(f"the fault {quoted(fault.label)} is listed twice", "Keep one.")
    return tuple(faults.values())


def _fault(node: Node, turns: tuple[Turn, ...]) -> ToolFault:
    short = not isinstance(node.value, dict)
    fields = {"kind": node} if short else node.fields(("tool", "kind", "message", "times"))
    expected = [call.tool for turn in turns for call in turn.calls]
    tool = _text(fields, "tool") or next(iter(expected), "")
    if tool not in expected:
        cause = "the fault would never occur: it is not in a tool that `calls` expects"
        raise node.problem(cause, "List the tool under `calls`.")
    return ToolFault(
        tool,
        fields["kind"].choice(get_args(FaultKind)) if "kind" in fields else "error",
        _text(fields, "message") or None,
        fields["times"].count(1, 100) if "times" in fields else None,
    )


def _seed_files(node: Node) -> dict[str, str]:
    files = {}
    for name, content in node.entries().items():
        path = posixpath.normpath(name.replace("\\", "/"))
        if path.partition("/")[0] in ("", ".", "..") or ":" in path or "\0" in path:
            cause = f"the seed file {quoted(name)} would lie outside the fresh folder"
            raise content.problem(cause, "Use a relative path without `..`.")
        files[path] = _file_text(content.value)
    return files


def _file_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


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


def _items(fields: Fields, key: str) -> list[Node]:
    return fields[key].items() if key in fields else []


def _text(fields: Fields, key: str) -> str:
    return fields[key].text() if key in fields else ""


def _texts(fields: Fields, key: str) -> tuple[str, ...]:
    return fields[key].texts() if key in fields else ()
