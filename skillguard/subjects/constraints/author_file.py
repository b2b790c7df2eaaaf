"""Reads and checks evals/constraints.yaml."""

from dataclasses import dataclass
from typing import Any, cast, get_args

from skillguard.core.document import Address, Document
from skillguard.core.finding import quoted
from skillguard.core.skill import Skill
from skillguard.files.documents import read_document
from skillguard.files.tree import Tree
from skillguard.subjects.constraints.model import Signal, SignalKind, Status
from skillguard.text.words import nearest

VERSION = 1
_NAMES = ("evals/constraints.yaml", "evals/constraints.yml", "evals/constraints.json")
_SIGNAL_KINDS: tuple[SignalKind, ...] = get_args(SignalKind)
_DEFINITION = ("id", "text", "behaviour", "when", "when_pattern", "forbids", *_SIGNAL_KINDS)
KEYS = {
    "add": _DEFINITION,
    "correct": _DEFINITION,
    "exclude": ("id", "text", "reason"),
    "verdicts": ("id", "text", "verdict", "reason", "trace"),
}
_REQUIRED = {"add": ("text",), "exclude": ("reason",), "verdicts": ("verdict", "reason")}


@dataclass(frozen=True)
class Entry:
    action: str
    line: int
    id: str
    text: str
    behaviour: str
    when: str
    when_pattern: str
    reason: str
    trace: str
    forbids: bool | None
    signals: tuple[Signal, ...]
    verdict: Status | None


def find_author_file(tree: Tree, skill: Skill) -> str | None:
    start = len(skill.file(""))
    return next((p for p in tree.under(skill.file("evals")) if p[start:].lower() in _NAMES), None)


def read_author_file(tree: Tree, path: str) -> list[Entry]:
    document = read_document(tree, path)
    if document.value is None:
        return []
    top = _mapping(document, (), document.value, ("version", *KEYS))
    version = str(top.get("version", VERSION))
    if version != str(VERSION):
        cause = f"it has format version {quoted(version)}, and this skillguard reads {VERSION}"
        raise document.problem(("version",), cause, "Upgrade skillguard, or correct `version`.")
    entries = []
    for action in KEYS:
        items = top.get(action) or []
        if not isinstance(items, list):
            raise document.problem(
                (action,), f"`{action}` is not a list", "Begin each entry with `-`."
            )
        entries += [
            _entry(document, action, index, item)
            for index, item in enumerate(items)
            if item is not None
        ]
    return entries


def _mapping(document: Document, at: Address, value: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    listing = ", ".join(keys)
    if not isinstance(value, dict):
        raise document.problem(at, "keys and values were expected here", f"Use the keys {listing}.")
    fields = {}
    for written, item in value.items():
        key = str(written).strip().lower().replace("-", "_").replace("behavior", "behaviour")
        if key not in keys:
            close = nearest(key, keys)
            remedy = f"Did you mean `{close}`?" if close else f"Use one of {listing}."
            raise document.problem((*at, written), f"{quoted(written)} is not a key here", remedy)
        if item is not None:
            fields[key] = item
    return fields


def _entry(document: Document, action: str, index: int, item: Any) -> Entry:
    at = (action, index)
    fields = _mapping(document, at, item, KEYS[action])

    def text(key: str, value: Any = None) -> str:
        value = fields.get(key, "") if value is None else value
        if isinstance(value, dict | list):
            raise document.problem((*at, key), f"`{key}` is not text", "Put its value in quotes.")
        if key.endswith("pattern"):
            _check_pattern(document, (*at, key), str(value))
        return str(value).strip()

    def choice(key: str, allowed: tuple[str, ...]) -> str:
        if key in fields and text(key).lower() not in allowed:
            cause = f"`{key}` is {quoted(text(key))}"
            raise document.problem((*at, key), cause, f"Write one of {', '.join(allowed)}.")
        return text(key).lower()

    if not (text("id") or text("text")):
        remedy = "Give its `id`, or some of its words as `text`."
        raise document.problem(at, "the entry names no constraint", remedy)
    for key in _REQUIRED.get(action, ()):
        if not text(key):
            raise document.problem(at, f"the entry under `{action}` has no `{key}`", "Add one.")
    signals = tuple(
        Signal(kind, text(kind, value))
        for kind in _SIGNAL_KINDS
        if kind in fields
        for value in (fields[kind] if isinstance(fields[kind], list) else [fields[kind]])
        if value is not None and text(kind, value)
    )
    forbids = choice("forbids", ("true", "false", "yes", "no"))
    return Entry(
        action,
        document.line(*at),
        text("id"),
        text("text"),
        text("behaviour"),
        text("when"),
        text("when_pattern"),
        text("reason"),
        text("trace"),
        forbids in ("true", "yes") if forbids else None,
        signals,
        cast(Status, choice("verdict", get_args(Status))) or None,
    )


def _check_pattern(document: Document, at: Address, pattern: str) -> None:
    import regex

    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        cause = f"{quoted(pattern)} is not a regular expression: {error}"
        raise document.problem(at, cause, "Correct it, or use `phrase` for exact words.") from None
