"""Applies evals/constraints.yaml: the author's additions, corrections, exclusions and verdicts."""

from dataclasses import replace

from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.files.tree import Tree
from skillguard.subjects.constraints.author_file import (
    Addition,
    Correction,
    Entry,
    Exclusion,
    Verdict,
    find_author_file,
    read_author_file,
)
from skillguard.subjects.constraints.grammar import Reading, read_instruction
from skillguard.subjects.constraints.identity import constraint_id
from skillguard.subjects.constraints.model import Constraint, Extraction, HumanVerdict, Unobservable
from skillguard.subjects.constraints.signals import signals_in
from skillguard.text.words import words

_Instruction = Constraint | Unobservable


def apply_author_file(tree: Tree, skill: Skill, extraction: Extraction) -> Extraction:
    path = find_author_file(tree, skill)
    if path is None:
        return extraction
    try:
        entries = read_author_file(tree, path)
    except BadFile as problem:
        return replace(extraction, author_file=path, problems=(*extraction.problems, problem))
    items: list[_Instruction] = [*extraction.constraints, *extraction.unobservable]
    known = {item.id: item for item in items}
    verdicts: dict[str, HumanVerdict] = {}
    stale = []
    for entry in entries:
        if isinstance(entry, Addition):
            added = _added(entry, path, extraction)
            known[added.id] = added
        elif (target := _target(entry, known)) is None:
            stale.append((entry.node.line, entry.id or entry.text))
        elif isinstance(entry, Exclusion):
            place = (target.id, target.path, target.line, target.end_line, target.text)
            reason = f"the author excluded it: {entry.reason}"
            known[target.id] = Unobservable(*place, reason, target.kind, target.forbids)
        else:
            known[target.id] = _corrected(target, entry)
            if isinstance(entry, Verdict):
                verdicts[target.id] = HumanVerdict(
                    entry.verdict, entry.reason, entry.node.line, entry.trace
                )
    order = {source: index for index, source in enumerate([*extraction.sources, path])}
    items = sorted(known.values(), key=lambda item: (order[item.path], item.line))
    return replace(
        extraction,
        constraints=tuple(item for item in items if isinstance(item, Constraint)),
        unobservable=tuple(item for item in items if isinstance(item, Unobservable)),
        verdicts=verdicts,
        author_file=path,
        stale=tuple(stale),
    )


def _target(entry: Entry, known: dict[str, _Instruction]) -> _Instruction | None:
    if entry.id:
        return known.get(entry.id.lower())
    wanted = _flat(entry.text)
    matches = [item for item in known.values() if wanted in _flat(item.text)]
    exact = [item for item in matches if _flat(item.text) == wanted]
    return (exact or matches)[0] if len(exact or matches) == 1 else None


def _added(entry: Entry, path: str, extraction: Extraction) -> Constraint:
    """Placed on the line that it quotes, or else on its own entry."""
    wanted = _flat(entry.text)
    places = (
        (source, number)
        for source, text in extraction.sources.items()
        for number, line in enumerate(text.split("\n"), 1)
        if wanted in _flat(line)
    )
    source, line = next(places, (path, entry.node.line))
    identifier = entry.id.lower() or constraint_id("", entry.text)
    return _corrected(Unobservable(identifier, source, line, line, entry.text, ""), entry)


def _corrected(target: _Instruction, entry: Entry) -> Constraint:
    if isinstance(target, Unobservable):
        reading = read_instruction(target.text) or Reading(target.text)
        forbids = target.forbids or reading.forbids
        place = (target.id, target.path, target.line, target.end_line, target.kind, target.text)
        signals = signals_in(reading.behaviour, forbids)
        target = Constraint(*place, reading.behaviour, reading.condition, forbids, signals)
    if not isinstance(entry, Correction):
        return target
    forbids = target.forbids if entry.forbids is None else entry.forbids
    behaviour = entry.behaviour or entry.behavior
    inferred = signals_in(behaviour, forbids) if behaviour else target.signals
    return replace(
        target,
        behaviour=behaviour or target.behaviour,
        condition=_condition(entry, target.condition),
        forbids=forbids,
        signals=entry.signals or inferred,
        when_pattern=entry.when_pattern,
        origin="author",
    )


def _condition(entry: Correction, extracted: str) -> str:
    if not entry.when:
        return extracted or (f"if /{entry.when_pattern}/ is seen" if entry.when_pattern else "")
    first = entry.when.split()[0].lower()
    if first == "always":
        return ""
    return (
        entry.when if first in ("if", "when", "before", "after", "unless") else f"if {entry.when}"
    )


def _flat(text: str) -> str:
    return f" {' '.join(words(text))} "
