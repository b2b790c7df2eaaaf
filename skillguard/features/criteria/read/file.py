"""skillguard's own criteria files."""

import posixpath
import re
from collections.abc import Sequence
from typing import get_args

from skillguard.core.document import Document
from skillguard.core.finding import quoted
from skillguard.features.criteria.criterion import (
    CRITERIA_FORMAT,
    CRITERIA_MARKER,
    Confidence,
    CriteriaFile,
    Criterion,
    Priority,
    SourceLink,
    Status,
    Step,
    TestType,
)
from skillguard.files.fields import Choice, Node, plain_key

_MARKER = re.compile(r"skillguard[-_ ]criteria[\"']?[ \t]*:", re.IGNORECASE)
_LISTS = ("tags", "nfr_tags", "preconditions", "data_requirements", "unknowns", "suggestions")
_KEYS = (
    *("id", "title", "status", "given", "when", "then", "negative", "priority", "test_type"),
    *(*_LISTS, "answer", "notes", "source", "confidence", "generated"),
)
_CAMEL_CASE = {key.replace("_", ""): key for key in _KEYS if "_" in key}
Fields = dict[str, Node]


def is_marked(text: str) -> bool:
    return _MARKER.search(text) is not None


def criteria_from(document: Document) -> CriteriaFile:
    root = Node.root(document)
    for key, node in root.entries().items():
        if plain_key(key) == CRITERIA_MARKER:
            node.require_format(CRITERIA_FORMAT)
    top = root.fields((CRITERIA_MARKER, "source", "criteria"), [CRITERIA_MARKER])
    criteria: dict[str, Criterion] = {}
    for node in top["criteria"].items() if "criteria" in top else ():
        criterion = _criterion(node)
        if (first := criteria.setdefault(criterion.id.casefold(), criterion)) is not criterion:
            cause = f"the id {quoted(criterion.id)} is already used on line {first.line}"
            raise node.problem(cause, "Give each criterion its own id.")
    file = CriteriaFile(document.path, tuple(criteria.values()))
    if source := top.get("source"):
        return file._replace(source=_source_path(source), source_line=source.line)
    return file


def _source_path(node: Node) -> str:
    written = node.text().replace("\\", "/")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(node.document.path), written))
    if path.startswith(("/", "../")):
        raise node.problem(
            "`source` lies outside the checked root", "Give its path from this file's folder."
        )
    return path


def _criterion(node: Node) -> Criterion:
    fields = _fields(node)
    answer = fields["answer"].fields(("contains", "excludes")) if "answer" in fields else {}
    generated = fields["generated"].fields(("by", "seal")) if "generated" in fields else {}
    return Criterion(
        title=_text(fields, "title"),
        given=_steps(fields, "given"),
        when=_steps(fields, "when"),
        then=_steps(fields, "then"),
        id=_identifier(fields["id"]),
        line=node.line,
        status=_choice(fields, "status", get_args(Status), "draft"),
        negative=fields["negative"].flag() if "negative" in fields else None,
        priority=_choice(fields, "priority", get_args(Priority), "P2"),
        test_type=_choice(fields, "test_type", get_args(TestType), "regression"),
        tags=(*_texts(fields, "tags"), *_texts(fields, "nfr_tags")),
        preconditions=_texts(fields, "preconditions"),
        data_requirements=_texts(fields, "data_requirements"),
        unknowns=_texts(fields, "unknowns"),
        answer_contains=_texts(answer, "contains"),
        answer_excludes=_texts(answer, "excludes"),
        suggestions=_texts(fields, "suggestions"),
        source=_link(fields["source"]) if "source" in fields else None,
        confidence=_confidence(fields["confidence"]) if "confidence" in fields else None,
        generated_by=_text(generated, "by"),
        # Notes are a person's, so an entry that has any counts as edited.
        seal="" if "notes" in fields else _text(generated, "seal"),
    )


def _fields(node: Node) -> Fields:
    """A model's spellings, such as testType, are read too."""
    camel = [key for key in map(plain_key, node.entries()) if key in _CAMEL_CASE]
    fields = node.fields((*_KEYS, *camel), ["id"])
    return {_CAMEL_CASE.get(key, key): value for key, value in fields.items()}


def _identifier(node: Node) -> str:
    if not re.fullmatch(r"\w[\w.-]*", node.text()):
        raise node.wrong("letters, digits, `-`, `_` and `.`", "Write an id such as AC-12.")
    return node.text()


def _steps(fields: Fields, key: str) -> tuple[Step, ...]:
    items = fields[key].items() if key in fields else []
    return tuple(
        Step(" ".join(item.text().split()), item.line) for item in items if str(item.value).strip()
    )


def _link(node: Node) -> SourceLink:
    if not isinstance(node.value, dict):
        return SourceLink(node.text())
    fields = node.fields(SourceLink._fields, ["id"])
    return SourceLink(*(_text(fields, key) for key in SourceLink._fields))


def _confidence(node: Node) -> Confidence:
    fields = node.fields(Confidence._fields, Confidence._fields)
    return Confidence(*(fields[key].number(0) for key in Confidence._fields))


def _choice(fields: Fields, key: str, choices: Sequence[Choice], default: Choice) -> Choice:
    return fields[key].choice(choices) if key in fields else default


def _text(fields: Fields, key: str) -> str:
    return fields[key].text() if key in fields else ""


def _texts(fields: Fields, key: str) -> tuple[str, ...]:
    return fields[key].texts() if key in fields else ()
