"""Results in the shape of the report."""

from collections.abc import Callable, Iterable, Sequence

from skillguard.core.finding import Grade
from skillguard.core.skill import Skill
from skillguard.features.triggers.blame import Blame, Edit
from skillguard.features.triggers.collisions import Theft
from skillguard.features.triggers.comparison import Comparison, Pair
from skillguard.features.triggers.metrics import Matrix, Outcome, Run, gates, is_gated, tally
from skillguard.features.triggers.router import Answer
from skillguard.features.triggers.section import (
    CollisionEntry,
    EdgeCaseEntry,
    Figures,
    FlipEntry,
    LostUseEntry,
    QueryEntry,
    TriggersSection,
)
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.subjects.queries.model import EdgeCase
from skillguard.text.numbers import wilson_interval

NameOf = Callable[[str], str]
_DIGITS = 4


def figures(matrix: Matrix) -> Figures:
    return {
        "tp": matrix.tp,
        "fp": matrix.fp,
        "fn": matrix.fn,
        "tn": matrix.tn,
        "precision": matrix.rate("precision"),
        "recall": matrix.rate("recall"),
        "f1": matrix.f1,
        "tnr": matrix.rate("tnr"),
        "fpr": matrix.rate("fpr"),
    }


def section(run: Run, settings: TriggersSettings, name_of: NameOf) -> TriggersSection:
    matrix = run.matrix
    entry: TriggersSection = {
        "router": run.router,
        "evidence": run.evidence if run.outcomes else "not-tested",
        **figures(matrix),  # type: ignore[typeddict-item]
        "queries": [_query_entry(outcome, name_of) for outcome in run.outcomes],
    }
    if not run.outcomes:
        return entry
    entry["intervals"] = {
        metric: [round(end, _DIGITS) for end in interval]
        for metric, fraction in matrix.fractions.items()
        if (interval := wilson_interval(*fraction))
    }
    enforced = is_gated(run, settings)
    entry["gates"] = [
        {"metric": gate.metric, "limit": gate.limit, "passed": gate.passed, "enforced": enforced}
        for gate in gates(matrix, settings)
    ]
    if run.stale:
        entry["stale"] = run.stale
    if tags := _by_tag(run.outcomes):
        entry["tags"] = tags
    return entry


def add_blame(entry: TriggersSection, blame: Sequence[Blame], edits: Sequence[Edit]) -> None:
    entry["blame"] = [
        {"term": term, "kind": kind, "positives": positives, "negatives": negatives}
        for term, kind, positives, negatives in blame
    ]
    entry["edits"] = [
        {"edit": edit.description, "figures": figures(edit.matrix), "passes": edit.passes}
        for edit in edits
    ]


def add_comparison(entry: TriggersSection, comparison: Comparison, name_of: NameOf) -> None:
    if comparison.base_set:
        entry["base"] = figures(comparison.base_set_before)
    if entry["router"] == "lexical":
        entry["drop"] = round(comparison.drop, _DIGITS)
    entry["flipped"] = [_flip_entry(pair, name_of) for pair in comparison.flips]
    entry["removed"] = [
        {"query": query.text, "expected": query.expected, "fired": after.fired, "how": how}
        for (query, _, after), how in comparison.removals
    ]


def lost_use_entry(pair: Pair, name_of: NameOf) -> LostUseEntry:
    entry: LostUseEntry = {"phrase": pair.query.text}
    if pair.after.winner:
        entry["taken_by"] = name_of(pair.after.winner)
    return entry


def edge_case_entry(case: EdgeCase, answer: Answer) -> EdgeCaseEntry:
    entry: EdgeCaseEntry = {
        "category": case.category,
        "query": case.text,
        "expected": case.expected,
        "fired": answer.fired,
    }
    if answer.unstable:
        entry["unstable"] = True
    return entry


def collision_entry(
    victim: Skill, taker: Skill, theft: Theft, evidence: Grade, new: bool
) -> CollisionEntry:
    return {
        "path": victim.path,
        "name": victim.name,
        "taker": taker.name,
        "taker_path": taker.path,
        "taken": len(theft.queries),
        "total": theft.total,
        "new": new,
        "evidence": evidence,
        "words": theft.words,
        "examples": theft.queries[:3],
    }


def _query_entry(outcome: Outcome, name_of: NameOf) -> QueryEntry:
    query, answer = outcome
    entry: QueryEntry = {
        "query": query.text,
        "expected": query.expected,
        "fired": answer.fired,
        "score": round(answer.score, _DIGITS),
    }
    if query.category == "edge_case":
        entry["category"] = "edge_case"
    if answer.because and answer.fired != query.expected:
        entry["because"] = list(answer.because)
    if answer.suppressed_by:
        entry["suppressed_by"] = answer.suppressed_by
    if answer.winner and query.expected:
        entry["taken_by"] = name_of(answer.winner)
    if answer.unstable:
        entry["unstable"] = True
    return entry


def _flip_entry(pair: Pair, name_of: NameOf) -> FlipEntry:
    query, _, after = pair
    entry: FlipEntry = {"query": query.text, "expected": query.expected, "fired": after.fired}
    if after.winner and not after.fired:
        entry["taken_by"] = name_of(after.winner)
    return entry


def _by_tag(outcomes: Iterable[Outcome]) -> dict[str, Figures]:
    results: dict[str, list[tuple[bool, bool]]] = {}
    for query, answer in outcomes:
        for tag in query.tags:
            results.setdefault(tag, []).append((query.expected, answer.fired))
    return {tag: figures(tally(results[tag])) for tag in sorted(results)}
