"""How much each finding matters, given the settings and --strict."""

from collections.abc import Iterable

from skillguard.core.finding import Finding, Gap, Rule
from skillguard.core.settings import Settings

NOT_TESTED = Rule(
    "not-tested",
    "error",
    "gate",
    "Evidence is missing, and --strict demands it",
    "A skill that nothing tests has not passed. Without --strict this is one line in the report.",
    "Supply the evidence with the command that the finding names.",
    bad="pdf-forms/SKILL.md",
    good="pdf-forms/SKILL.md\npdf-forms/evals/triggers.yaml\npdf-forms/evals/traces/run.jsonl",
    minutes=30,
)


def gap_findings(gaps: Iterable[Gap]) -> list[Finding]:
    return [
        NOT_TESTED.at(
            path,
            1,
            f"this {gap.subject} has {gap.missing}",
            help=gap.advice or f"Run: {gap.command}",
            key=gap.kind,
        )
        for gap in gaps
        if gap.blocks_when_strict
        for path in gap.paths
    ]


def apply_settings(findings: Iterable[Finding], settings: Settings, strict: bool) -> list[Finding]:
    """A level in the settings wins over --strict, which wins over the rule's own."""
    kept = []
    for finding in findings:
        level = settings.level(finding.rule.id, finding.path)
        if level is None and strict and finding.rule.blocks_when_strict:
            level = "error"
        if level is None:
            kept.append(finding)
        elif level != "off":
            kept.append(finding._replace(severity=level))
    return kept
