"""Verdicts as the report's sections: per skill, per chain of skills and for the suite."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from skillguard.core.finding import Grade
from skillguard.features.coverage.judge import combine
from skillguard.features.coverage.section import (
    ChainEntry,
    ConstraintEntry,
    Counts,
    CoverageSection,
    FileEntry,
    Outcomes,
    SuiteCoverage,
    TraceEntry,
)
from skillguard.subjects.constraints.model import Constraint, Extraction, Verdict
from skillguard.subjects.traces.model import TraceSummary
from skillguard.text.numbers import ratio

_WEAKEST_FIRST: tuple[Grade, ...] = ("not-tested", "estimated", "replayed", "measured")


@dataclass
class JudgedTrace:
    summary: TraceSummary
    verdicts: dict[str, dict[str, Verdict]]
    """By skill, then by constraint."""
    chains: list[tuple[str, ...]] = field(default_factory=list)
    subagents: list[FileEntry] = field(default_factory=list)


def with_human_verdicts(
    verdicts: Mapping[str, Verdict], extraction: Extraction, usable: Iterable[str]
) -> dict[str, Verdict]:
    """A person settles what is ambiguous, and cannot overrule what was measured."""
    settled = dict(verdicts)
    for identifier in usable:
        current, human = verdicts[identifier], extraction.verdicts[identifier]
        if not (current.exercised and current.evidence == "measured"):
            reason = f"a person decided: {human.reason}"
            settled[identifier] = Verdict(human.status, "estimated", reason, by="person")
    return settled


def skill_section(
    path: str,
    extraction: Extraction,
    verdicts: Mapping[str, Verdict],
    traces: Sequence[JudgedTrace],
) -> CoverageSection:
    entries = [_entry(c, verdicts[c.id], bool(traces)) for c in extraction.constraints]
    counts = count(entries)
    section: CoverageSection = {
        "evidence": _weakest(entry["evidence"] for entry in entries) if traces else "not-tested",
        "covered": counts["covered"],
        "violated": counts["violated"],
        "total": counts["total"],
        "coverage": ratio(counts["covered"], counts["total"]) if traces else None,
        "exercised": _exercised(counts) if traces else None,
        "sure": count([entry for entry in entries if not is_a_guess(entry)]),
        "constraints": entries,
        "unobservable": [
            {
                "id": item.id,
                "path": item.path,
                "line": item.line,
                "end_line": item.end_line,
                "text": item.text,
                "reason": item.reason,
            }
            for item in extraction.unobservable
        ],
        "traces": [_trace_entry(trace, path) for trace in traces],
    }
    if any(trace.summary.outcome for trace in traces):
        section["outcomes"] = _outcomes(traces)
    return section


def suite_section(
    sections: Iterable[CoverageSection], traces: Sequence[JudgedTrace]
) -> SuiteCoverage:
    tested = [section for section in sections if section["evidence"] != "not-tested"]
    used = [trace for trace in traces if trace.verdicts]
    counts = total(tested)
    return {
        "evidence": _weakest(section["evidence"] for section in tested) if tested else "not-tested",
        "covered": counts["covered"],
        "violated": counts["violated"],
        "total": counts["total"],
        "coverage": ratio(counts["covered"], counts["total"]),
        "exercised": _exercised(counts),
        "skills": len(tested),
        "traces": len(used),
        "outcomes": _outcomes(used),
        "chains": _chains(used),
        "sure": total([section["sure"] for section in tested if "sure" in section]),
    }


def is_a_guess(entry: ConstraintEntry) -> bool:
    return entry["evidence"] == "estimated" and entry["judged_by"] == "rules"


def count(entries: Sequence[ConstraintEntry]) -> Counts:
    return {
        "covered": sum(entry["covered"] for entry in entries),
        "violated": sum(entry["violated"] for entry in entries),
        "total": len(entries),
    }


def total(parts: Sequence[Counts]) -> Counts:
    return {
        "covered": sum(part["covered"] for part in parts),
        "violated": sum(part["violated"] for part in parts),
        "total": sum(part["total"] for part in parts),
    }


def _chains(traces: Sequence[JudgedTrace]) -> list[ChainEntry]:
    by_chain: dict[tuple[str, ...], list[JudgedTrace]] = {}
    for trace in traces:
        for chain in trace.chains:
            by_chain.setdefault(chain, []).append(trace)
    return [
        {
            "skills": list(chain),
            "traces": [trace.summary.path for trace in runs],
            **total([_count_verdicts(combine(run.verdicts[s] for run in runs)) for s in chain]),
            "outcomes": _outcomes(runs),
        }
        for chain, runs in sorted(by_chain.items())
    ]


def _count_verdicts(verdicts: Mapping[str, Verdict]) -> Counts:
    states = [verdict.status for verdict in verdicts.values()]
    return {
        "covered": states.count("covered"),
        "violated": states.count("violated"),
        "total": len(states),
    }


def _entry(constraint: Constraint, verdict: Verdict, tested: bool) -> ConstraintEntry:
    return {
        "id": constraint.id,
        "path": constraint.path,
        "line": constraint.line,
        "end_line": constraint.end_line,
        "kind": constraint.kind,
        "text": constraint.text,
        "forbids": constraint.forbids,
        "predicate": constraint.predicate,
        "origin": constraint.origin,
        "covered": verdict.status == "covered",
        "violated": verdict.status == "violated",
        "evidence": verdict.evidence if tested else "not-tested",
        "reason": verdict.reason,
        "judged_by": verdict.by,
        "citations": [
            {"trace": cited.source, "line": cited.line, "role": cited.role, "event": cited.event}
            for cited in verdict.citations
        ],
    }


def _trace_entry(trace: JudgedTrace, skill: str) -> TraceEntry:
    summary = trace.summary
    return {
        "path": summary.path,
        "sha256": summary.sha256,
        "format": summary.format,
        "client": summary.client or None,
        "client_version": summary.client_version or None,
        "outcome": summary.outcome,
        **_count_verdicts(trace.verdicts[skill]),
        "subagents": trace.subagents,
    }


def _outcomes(traces: Sequence[JudgedTrace]) -> Outcomes:
    outcomes = [trace.summary.outcome for trace in traces]
    return {"passed": outcomes.count("pass"), "failed": outcomes.count("fail")}


def _exercised(counts: Counts) -> float | None:
    return ratio(counts["covered"] + counts["violated"], counts["total"])


def _weakest(grades: Iterable[Grade]) -> Grade:
    return min(grades, key=_WEAKEST_FIRST.index, default="measured")
