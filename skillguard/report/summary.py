"""The verdict, the remediation and the gaps, worded once for every format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillguard.core.blocks import Code, Line, Place, Status, Strong
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.core.finding import Severity
    from skillguard.engine.report_shape import FindingEntry, RemediationStep, Report, Verdict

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
        sentences.append(f"Fixed: {report['base']['fixed']:,}.")
    if report["suppressed"]:
        sentences.append(f"Suppressed: {report['suppressed']:,}.")
    if "shard" in report:
        sentences.append("This is shard {} of {}.".format(*report["shard"]))
    return " ".join(sentences)


def _subjects(report: Report) -> str:
    counts = {
        "skill": len(report["skills"]),
        "tool": len(report.get("tools", ())),
        "scenario": len(report.get("scenarios", ())),
    }
    checked = [plural(count, noun) for noun, count in counts.items() if count]
    if checked:
        return " in " + ", ".join(checked)
    return "; no skills or tools were found" if report["command"] in ("check", "lint") else ""


def remediation_lines(steps: Iterable[RemediationStep]) -> list[Line]:
    """Findings that one edit mends share a line."""
    by_edit: dict[object, list[RemediationStep]] = {}
    for step in steps:
        edit = step["severity"], step["path"], step["line"], step["help"]
        by_edit.setdefault(edit if step["count"] == 1 else step["priority"], []).append(step)
    return [_remediation_line(*same_edit) for same_edit in by_edit.values()]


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


def gap_lines(report: Report) -> list[Line]:
    return [
        [
            plural(len(gap["paths"]), f"{gap['subject']} has", f"{gap['subject']}s have"),
            f" {gap['missing']}: ",
            Code(gap["command"]),
        ]
        for gap in report["not_tested"]
    ]
