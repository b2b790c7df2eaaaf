"""The ecosystem's `evals/evals.json`. Others define it, so what is not understood is left alone."""

import posixpath
from collections import Counter
from typing import Any

from skillguard.files.documents import read_document
from skillguard.files.fields import Node, plain_key
from skillguard.files.tree import Tree
from skillguard.subjects.tasks.model import Scenario, Turn

_LISTS = ("evals", "cases", "test_cases", "tests")
_PROMPTS = ("prompt", "query", "input", "task")
_STATEMENTS = ("expectations", "assertions", "expected_behavior", "expected_behaviour")
_STATEMENT_TEXT = ("text", "description", "assertion", "check", "name")


def read_evals_json(tree: Tree, path: str, skill: str) -> list[Scenario]:
    """The cases that have a prompt and something to grade. `skill` is the SKILL.md they test."""
    root = Node.root(read_document(tree, path))
    cases = root if isinstance(root.value, list) else _first(_fields(root), _LISTS)
    scenarios = []
    uses: Counter[str] = Counter()
    for position, case in enumerate(cases.items() if cases else (), 1):
        fields = _fields(case)
        prompt = _text(_first(fields, _PROMPTS))
        statements = _statements(fields)
        if not prompt or not statements:
            continue
        name = _text(_first(fields, ("name", "eval_name", "id"))) or str(position)
        name = f"eval-{name}" if name.isdecimal() else name
        uses[name.casefold()] += 1
        if (use := uses[name.casefold()]) > 1:
            name = f"{name} ({use})"
        turn = Turn(prompt, case.line, expectations=statements)
        attachments = _attachments(tree, fields.get("files"), path, skill)
        scenarios.append(Scenario(name, path, case.line, (turn,), skill, attachments=attachments))
    return scenarios


def _statements(fields: dict[str, Node]) -> tuple[str, ...]:
    """`expected_output` describes success and is no golden answer, so it is a statement too."""
    listed = [
        _text(item) or _text(_first(_fields(item), _STATEMENT_TEXT))
        for key in _STATEMENTS
        if key in fields
        for item in fields[key].items()
    ]
    described = _text(fields.get("expected_output"))
    fallback = (f"The answer fits this description: {described}",) if described else ()
    return tuple(filter(None, listed)) or fallback


def _attachments(tree: Tree, files: Node | None, path: str, skill: str) -> tuple[str, ...]:
    found = []
    for name in filter(None, map(_text, files.items() if files else ())):
        folders = (posixpath.dirname(skill), posixpath.dirname(path), "")
        places = [posixpath.normpath(posixpath.join(folder, name)) for folder in folders]
        found.append(next(filter(tree.lists, places), places[0]))
    return tuple(found)


def _fields(node: Node) -> dict[str, Node]:
    entries = node.entries() if isinstance(node.value, dict) else {}
    return {plain_key(key): value for key, value in entries.items() if value.value is not None}


def _first(fields: dict[str, Node], keys: tuple[str, ...]) -> Node | None:
    return next((fields[key] for key in keys if key in fields), None)


def _text(node: Node | None) -> str:
    value: Any = node.value if node else None
    return str(value).strip() if type(value) in (str, int) else ""
