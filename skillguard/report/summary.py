"""The verdict, the remediation and the gaps, worded once for every format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from skillguard.core.blocks import Code, Line, Place, Status, Strong
from skillguard.core.finding import quoted
from skillguard.text.words import counted, plural

if TYPE_CHECKING:
    from skillguard.core.finding import Severity
    from skillguard.engine.report_shape import (
        FindingEntry,
        GapEntry,
        RemediationStep,
        Report,
        Verdict,
    )

_NAMED_PATHS = 10
_NAMED_SKILLS = 3
_SEVERITY_MARKS = {"error": Status("fail"), "warning": Status("warn"), "info": Status("unknown")}


def verdict_status(verdict: Verdict) -> Status:
    return Status("pass", "GO") if verdict == "go" else Status("fail", "NO-GO")


def severity_mark(severity: Severity) -> Status:
    return _SEVERITY_MARKS[severity]


def is_new(finding: FindingEntry) -> bool:
    return finding.get("new", True)


def tally(report: Report) -> str:
    """The counts that decide the verdict, in a sentence or two."""
    counts = Counter(finding["severity"] for finding in report["findings"] if is_new(finding))
    new = "new " if "base" in report or any("new" in f for f in report["findings"]) else ""
    found = (
        f"{plural(counts['error'], new + 'error')}, {plural(counts['warning'], new + 'warning')}"
    )
    sentences = [f"{found}{_subjects(report)}."]
    if failing := sum(skill["verdict"] == "no-go" for skill in report["skills"]):
        sentences.append(f"{plural(failing, 'skill is', 'skills are')} NO-GO.")
    older = Counter(finding["severity"] for finding in report["findings"] if not is_new(finding))
    if older["error"] or older["warning"]:
        debt = f"{plural(older['error'], 'error')} and {plural(older['warning'], 'warning')}"
        sentences.append(f"Older, and not blocking: {debt}.")
    if "base" in report and report["base"]["fixed"]:
        sentences.append(f"Fixed or removed: {report['base']['fixed']:,}.")
    if report["suppressed"]:
        sentences.append(f"Suppressed: {report['suppressed']:,}.")
    sentences += _grounds(report)
    if "shard" in report:
        sentences.append("This is shard {} of {}.".format(*report["shard"]))
    return " ".join(sentences)


def checked_counts(report: Report, tests: bool) -> Counter[str]:
    """By kind, what was checked, or the tests that ran."""
    counts = Counter({} if tests else {"skill": len(report["skills"])})
    for entry in report.get("inventory", ()):
        if entry["test"] == tests and not (tests and entry["evidence"] == "not-tested"):
            counts[entry["kind"]] += entry["count"]
    return +counts


def _subjects(report: Report) -> str:
    if counts := checked_counts(report, tests=False):
        return " in " + ", ".join(counted(count, kind) for kind, count in counts.items())
    is_general = report["command"] in ("check", "lint")
    found_none = is_general and not checked_counts(report, tests=True)
    return "; no skills or tools were found" if found_none else ""


def _grounds(report: Report) -> list[str]:
    grades: dict[str, Counter[str]] = {}
    for entry in report.get("inventory", ()):
        if entry["test"] and entry["evidence"] != "not-tested":
            grades.setdefault(entry["evidence"], Counter())[entry["kind"]] += entry["count"]
    parts = [
        ", ".join(counted(count, kind) for kind, count in sorted(grades[grade].items()))
        + f" ({grade})"
        for grade in ("measured", "replayed", "estimated")
        if grade in grades
    ]
    if parts:
        return [f"Rests on {'; '.join(parts)}."]
    is_static = report["command"] == "check" and "inventory" in report
    return ["Rests on static checks alone."] if is_static and checked_counts(report, False) else []


def remediation_lines(steps: Iterable[RemediationStep]) -> list[Line]:
    return [_remediation_line(*same_edit) for same_edit in by_edit(steps)]


def by_edit(steps: Iterable[RemediationStep]) -> list[list[RemediationStep]]:
    """Findings that one edit mends go together."""
    edits: dict[object, list[RemediationStep]] = {}
    for step in steps:
        edit = step["severity"], step["path"], step["line"], step["help"]
        edits.setdefault(edit if step["count"] == 1 else step["priority"], []).append(step)
    return list(edits.values())


def _remediation_line(step: RemediationStep, *also: RemediationStep) -> Line:
    problems = "; ".join(each["message"] for each in (step, *also))
    rules = ", ".join(f"`{each['rule']}`" for each in (step, *also))
    others = f", and {step['count'] - 1:,} more like it" if step["count"] > 1 else ""
    return [
        severity_mark(step["severity"]),
        " ",
        Place(step["path"], step["line"]),
        ": ",
        f"{problems}{others}. ",
        Strong("Fix:"),
        f" {step['help']}",
        f" ({rules}, about {effort(step['minutes'])})",
    ]


def effort(minutes: int) -> str:
    return f"{minutes} min" if minutes < 120 else f"{round(minutes / 60)} h"


def next_step(report: Report) -> Line | None:
    """The one thing to do now."""
    found = [f for f in report["findings"] if is_new(f) and f["severity"] != "info"]
    errors = [finding for finding in found if finding["severity"] == "error"]
    if fixable := sum(finding.get("fixable", False) for finding in errors or found):
        what = plural(fixable, "error" if errors else "warning")
        return [Code("skillguard lint --fix"), f" mends at least {what}."]
    if errors and report["remediation"]:
        step = report["remediation"][0]
        why = Code(f"skillguard explain {step['rule']}")
        return ["mend ", Place(step["path"], step["line"]), ". For the reason, run ", why, "."]
    commands = (gap["command"] for gap in _pressing_gaps(report) if "advice" not in gap)
    return ["run ", Code(command), "."] if (command := next(commands, None)) else None


def gap_lines(report: Report) -> list[Line]:
    return [_gap_line(report, gap) for gap in report["not_tested"]]


def brief_gap_lines(report: Report) -> list[Line]:
    """All that the same skills lack is one line."""
    merged: dict[object, GapEntry] = {}
    for number, gap in enumerate(_pressing_gaps(report)):
        if _is_a_lack(gap):
            entry = merged.setdefault(tuple(gap["paths"]), {**gap, "missing": ""})
            entry["missing"] += ", " * bool(entry["missing"]) + gap["missing"]
        else:
            merged[number] = gap
    return [_gap_line(report, gap) for gap in merged.values()]


def _pressing_gaps(report: Report) -> Iterator[GapEntry]:
    """Against a base, what the unchanged skills lack is left to the full list."""
    unchanged = {skill["path"] for skill in report["skills"] if skill.get("change") == "unchanged"}
    # A skill's tests may lie outside its folder, and have changed without it.
    has_same_tests = not report.get("changes") and not any(
        finding["rule"] == "gate-weakened" for finding in report["findings"]
    )
    for gap in report["not_tested"]:
        if not (_is_a_lack(gap) or (has_same_tests and gap["subject"] == "skill")):
            yield gap
        elif paths := [path for path in gap["paths"] if path not in unchanged]:
            yield {**gap, "paths": paths}


def _is_a_lack(gap: GapEntry) -> bool:
    return gap["subject"] == "skill" and gap["missing"].startswith("no ")


def _gap_line(report: Report, gap: GapEntry) -> Line:
    paths = gap["paths"]
    if gap["subject"] == "skill":
        # A long list of skills would say less than their number does.
        few = paths if len(paths) <= _NAMED_SKILLS else ()
        named = [quoted(skill["name"]) for skill in report["skills"] if skill["path"] in few]
    else:
        named = [quoted(path, 200) for path in paths[:_NAMED_PATHS]]
    where = f" ({', '.join(named)}{', …' * (len(paths) > len(named))})" if named else ""
    count = plural(len(paths), f"{gap['subject']} has", f"{gap['subject']}s have")
    said = f"{count} {gap['missing']}{where}"
    return f"{said}. {gap['advice']}" if "advice" in gap else [f"{said}: ", Code(gap["command"])]
