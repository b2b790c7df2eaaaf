"""From findings to the verdict, and what to fix first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from skillguard.core.finding import SEVERITIES, Finding, Gap
from skillguard.core.measurement import SKILL, Evidence
from skillguard.text.digest import digest
from skillguard.version import VERSION

if TYPE_CHECKING:
    from skillguard.engine.report_shape import (
        FindingEntry,
        GapEntry,
        InventoryEntry,
        RemediationStep,
        Report,
        RuleEntry,
        SkillEntry,
        SuiteSections,
    )

# A skill that does not load, or does harm, comes before one that behaves badly.
_FIRST_GROUPS = ("safety", "frontmatter", "files")
_LEADING_KEYS = {"schema", "version", "command", "strict", "name", "path", "profile", "verdict"}


def build_report(
    command: str,
    strict: bool,
    findings: Sequence[Finding],
    skills: list[SkillEntry],
    sections: SuiteSections,
    gaps: Iterable[Gap],
    suppressed: int,
) -> Report:
    report: Report = {
        "schema": 1,
        "version": VERSION,
        "command": command,
        "strict": strict,
        "verdict": "go",
        "findings": finding_entries(findings),
        "skills": skills,
        "rules": {
            rule.id: {
                "group": rule.group,
                "summary": rule.summary,
                "why": rule.why,
                "help": rule.help,
                "minutes": rule.minutes,
            }
            for rule in {finding.rule for finding in findings}
        },
        "remediation": [],
        "not_tested": list(map(_gap_entry, gaps)),
        "suppressed": suppressed,
    }
    report.update(sections)  # type: ignore[typeddict-item]
    decide(report)
    return report


def inventory_entries(evidence: Iterable[Evidence]) -> list[InventoryEntry]:
    """Skills have a list of their own in the report."""
    counted = (e for e in evidence if e.kind != SKILL and not e.is_part)
    counts = Counter((e.path, e.kind, e.grade, e.is_test) for e in counted)
    return [
        {"path": path, "kind": kind, "evidence": grade, "test": is_test, "count": count}
        for (path, kind, grade, is_test), count in counts.items()
    ]


def _gap_entry(gap: Gap) -> GapEntry:
    entry: GapEntry = {
        "kind": gap.kind,
        "missing": gap.missing,
        "command": gap.command,
        "paths": sorted(gap.paths),
        "subject": gap.subject,
    }
    if gap.advice:
        entry["advice"] = gap.advice
    return entry


def decide(report: Report) -> None:
    """Put the report in order, and fill in its verdicts and remediation."""
    findings = report["findings"]
    findings.sort(key=lambda f: (f["path"], f["line"], f["rule"], f["message"], f["fingerprint"]))
    report["rules"] = dict(sorted(report["rules"].items()))
    report["not_tested"].sort(key=lambda gap: (gap["kind"], gap["missing"]))
    report.get("inventory", []).sort(key=lambda e: (e["path"], e["kind"], e["evidence"]))
    report.get("changes", []).sort(key=lambda e: (e["path"], e["kind"], e["change"], e["names"]))
    blocking = list(filter(blocks, findings))
    blocked_skills = {finding.get("skill") for finding in blocking}
    for skill in report["skills"]:
        skill["verdict"] = "no-go" if skill["path"] in blocked_skills else "go"
    report["verdict"] = "no-go" if blocking else "go"
    report["remediation"] = _remediation(findings, report["rules"])
    for entry in (report, *report["skills"]):
        _order_keys(entry)


def _order_keys(entry: Any) -> None:
    """So that the bytes do not depend on which stage or shard supplied a section."""
    for key in sorted(entry.keys() - _LEADING_KEYS):
        entry[key] = entry.pop(key)


def blocks(finding: FindingEntry) -> bool:
    return finding["severity"] == "error" and finding.get("new", True)


def finding_entries(findings: Iterable[Finding]) -> list[FindingEntry]:
    seen: Counter[str] = Counter()
    entries = []
    for finding in sorted(findings, key=lambda finding: (finding.line, finding.message)):
        identity = f"{finding.rule.id}\0{finding.path}\0{finding.key}"
        seen[identity] += 1
        entry: FindingEntry = {
            "rule": finding.rule.id,
            "severity": finding.severity,
            "path": finding.path,
            "line": finding.line,
            "message": finding.message,
            "help": finding.help,
            "fingerprint": digest(identity, str(seen[identity])),
        }
        if finding.skill is not None:
            entry["skill"] = finding.skill
        if finding.new is not None:
            entry["new"] = finding.new
        if (span := finding.span) and span.line == finding.line:
            entry["column"], entry["end_line"], entry["end_column"] = span[1:]
        if finding.extent:
            entry["extent"] = round(float(finding.extent), 4)
        if finding.fix and finding.fix.safe:
            entry["fixable"] = True
        entries.append(entry)
    return entries


def _remediation(
    findings: Iterable[FindingEntry], rules: Mapping[str, RuleEntry]
) -> list[RemediationStep]:
    """One step for each rule, at its worst case: errors first, then by kind, then the quickest."""
    steps: dict[tuple[str, str], RemediationStep] = {}
    for finding in sorted(findings, key=lambda finding: -finding.get("extent", 0)):
        if finding["severity"] == "info" or not finding.get("new", True):
            continue
        step = steps.setdefault(
            (finding["rule"], finding["severity"]),
            {
                "priority": 0,
                "severity": finding["severity"],
                "rule": finding["rule"],
                "path": finding["path"],
                "line": finding["line"],
                "message": finding["message"],
                "help": finding["help"],
                "count": 0,
                "minutes": 0,
            },
        )
        step["count"] += 1
        step["minutes"] += rules[finding["rule"]]["minutes"]

    def rank(step: RemediationStep) -> tuple[int, int, int, str]:
        group = rules[step["rule"]]["group"]
        urgency = _FIRST_GROUPS.index(group) if group in _FIRST_GROUPS else len(_FIRST_GROUPS)
        return SEVERITIES.index(step["severity"]), urgency, step["minutes"], step["rule"]

    ranked = sorted(steps.values(), key=rank)
    for priority, step in enumerate(ranked, 1):
        step["priority"] = priority
    return ranked
