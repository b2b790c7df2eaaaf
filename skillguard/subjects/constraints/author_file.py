"""Reads and checks evals/constraints.yaml."""

from typing import Annotated, get_args

from skillguard.core.skill import Skill
from skillguard.files.decode import Format, Shape, Via, decode
from skillguard.files.documents import read_document
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.checks.read import pattern
from skillguard.subjects.constraints.model import Signal, SignalKind, Status

_NAMES = ("evals/constraints.yaml", "evals/constraints.yml", "evals/constraints.json")


def _words(node: Node) -> str:
    """Blank, or what YAML takes for a flag, is text too."""
    return node.text() if isinstance(node.value, dict | list) else str(node.value).strip()


Words = Annotated[str, Via(_words)]
Pattern = Annotated[str, Via(lambda node: _words(node) and pattern(node))]


class Entry(Shape):
    id: Words = ""
    text: Annotated[Words, "Words that only one instruction has."] = ""


class Correction(Entry):
    behaviour: Words = ""
    behavior: Annotated[Words, "The same as `behaviour`."] = ""
    when: Annotated[Words, "The condition in words, or `always`."] = ""
    when_pattern: Annotated[Pattern, "A regular expression for the condition."] = ""
    forbids: bool | None = None
    command: tuple[Words, ...] = ()
    flag: tuple[Words, ...] = ()
    tool: tuple[Words, ...] = ()
    read: tuple[Words, ...] = ()
    write: tuple[Words, ...] = ()
    phrase: tuple[Words, ...] = ()
    heading: tuple[Words, ...] = ()
    pattern: tuple[Pattern, ...] = ()

    @property
    def signals(self) -> tuple[Signal, ...]:
        kinds = get_args(SignalKind)
        return tuple(Signal(kind, text) for kind in kinds for text in getattr(self, kind) if text)


class Addition(Correction):
    pass


class Exclusion(Entry):
    reason: str


class Verdict(Entry):
    verdict: Status
    reason: str
    trace: Annotated[Words, "The trace that the verdict rests on."] = ""


class AuthorFile(Shape):
    """evals/constraints.yaml: an author's changes to a skill's constraints"""

    version: Annotated[int, Format(1)] = 1
    add: tuple[Addition, ...] = ()
    correct: tuple[Correction, ...] = ()
    exclude: tuple[Exclusion, ...] = ()
    verdicts: tuple[Verdict, ...] = ()


def find_author_file(tree: Tree, skill: Skill) -> str | None:
    start = len(skill.file(""))
    return next((p for p in tree.under(skill.file("evals")) if p[start:].lower() in _NAMES), None)


def read_author_file(tree: Tree, path: str) -> list[Entry]:
    document = read_document(tree, path)
    top = {} if document.value is None else document.value
    if isinstance(top, dict):
        top = {key: value for key, value in top.items() if value not in ({}, "")}
    file = decode(Node(document, (), top), AuthorFile)
    entries = [*file.add, *file.correct, *file.exclude, *file.verdicts]
    for entry in entries:
        if not (entry.id or entry.text):
            remedy = "Give its `id`, or some of its words as `text`."
            raise entry.node.problem("the entry names no constraint", remedy)
        if isinstance(entry, Addition) and not entry.text:
            raise entry.node.missing("text")
    return entries
