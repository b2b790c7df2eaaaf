"""skillguard's own criteria files."""

import posixpath
import re
from typing import Annotated, Any

from skillguard.core.document import Document
from skillguard.features.criteria.criterion import (
    CRITERIA_FORMAT,
    Confidence,
    CriteriaFile,
    Criterion,
    Priority,
    SourceLink,
    Status,
    Step,
    TestType,
)
from skillguard.files.decode import Format, Shape, Via, decode, require_distinct
from skillguard.files.fields import Node

_MARKER = re.compile(r"skillguard[-_ ]criteria[\"']?[ \t]*:", re.IGNORECASE)


def _source_path(node: Node) -> str:
    written = node.text().replace("\\", "/")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(node.document.path), written))
    if path.startswith(("/", "../")):
        raise node.problem(
            "`source` lies outside the checked root", "Give its path from this file's folder."
        )
    return path


def _identifier(node: Node) -> str:
    if not re.fullmatch(r"\w[\w.-]*", node.text()):
        raise node.wrong("letters, digits, `-`, `_` and `.`", "Write an id such as AC-12.")
    return node.text()


def _steps(node: Node) -> tuple[Step, ...]:
    items = (item for item in node.items() if str(item.value).strip())
    return tuple(Step(" ".join(item.text().split()), item.line) for item in items)


def _link(node: Node) -> SourceLink:
    return decode(node, SourceLink) if isinstance(node.value, dict) else SourceLink(node.text())


Steps = Annotated[tuple[Step, ...], Via(_steps, tuple[str, ...])]


class Answer(Shape):
    contains: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()


class Generated(Shape):
    by: str = ""
    seal: Annotated[str, "Stops matching once the entry is edited."] = ""


class CriterionEntry(Shape):
    id: Annotated[str, "What a test names, to be linked to this criterion.", Via(_identifier)]
    title: str = ""
    status: Status = "draft"
    given: Steps = ()
    when: Steps = ()
    then: Steps = ()
    negative: Annotated[bool | None, "Left out, it is read from the wording."] = None
    priority: Priority = "P2"
    test_type: TestType = "regression"
    tags: tuple[str, ...] = ()
    nfr_tags: Annotated[tuple[str, ...], "Read as more tags."] = ()
    preconditions: tuple[str, ...] = ()
    data_requirements: tuple[str, ...] = ()
    unknowns: Annotated[tuple[str, ...], "What the requirement leaves open."] = ()
    suggestions: tuple[str, ...] = ()
    answer: Annotated[Answer, "Exact phrases, which a scenario checks without a judge."] = Answer()
    notes: Annotated[Any, "Anything of your own."] = None
    source: Annotated[
        SourceLink | None,
        "The requirement: its id, or its id and what it said.",
        Via(_link, str | SourceLink),
    ] = None
    confidence: Confidence | None = None
    generated: Generated = Generated()


class CriteriaShape(Shape):
    """skillguard acceptance criteria"""

    skillguard_criteria: Annotated[int, Format(CRITERIA_FORMAT)]
    source: Annotated[str, "The document or SKILL.md, from this folder.", Via(_source_path)] = ""
    criteria: tuple[CriterionEntry, ...] = ()


def is_marked(text: str) -> bool:
    return _MARKER.search(text) is not None


def criteria_from(document: Document) -> CriteriaFile:
    top = decode(Node.root(document), CriteriaShape)
    require_distinct(top.criteria, "id", "criterion")
    file = CriteriaFile(document.path, tuple(map(_criterion, top.criteria)))
    if top.source:
        return file._replace(source=top.source, source_line=top.places["source"].line)
    return file


def _criterion(entry: CriterionEntry) -> Criterion:
    alike = {name: getattr(entry, name) for name in entry.places if name in Criterion._fields}
    return (
        Criterion(entry.title)
        ._replace(**alike)
        ._replace(
            line=entry.node.line,
            tags=entry.tags + entry.nfr_tags,
            answer_contains=entry.answer.contains,
            answer_excludes=entry.answer.excludes,
            generated_by=entry.generated.by,
            # Notes are a person's, so an entry that has any counts as edited.
            seal="" if "notes" in entry.places else entry.generated.seal,
        )
    )
