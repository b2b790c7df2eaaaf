"""What one stage adds to the report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Finding, Gap, Grade

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SuiteSections
    from skillguard.features.sections import SkillSections


class Evidence(NamedTuple):
    """One thing that was checked, or that the verdict rests on."""

    kind: str
    """A singular noun: "skill", "tool", "query", "scenario"."""
    path: str
    key: str = ""
    """Tells apart those of one kind in one file."""
    grade: Grade = "measured"
    skill: str | None = None


class Measurement(NamedTuple):
    findings: Sequence[Finding] = ()
    skills: Mapping[str, SkillSections] = {}
    """By the path of each SKILL.md."""
    sections: SuiteSections = {}  # noqa: RUF012
    gaps: Sequence[Gap] = ()
    base_findings: Sequence[Finding] = ()
    """What the base revision had. Any other finding is new."""
    base_gaps: Sequence[Gap] = ()
    evidence: Sequence[Evidence] = ()
    base_evidence: Sequence[Evidence] = ()

    def against(self, base: Measurement) -> Measurement:
        return self._replace(
            base_findings=base.findings, base_gaps=base.gaps, base_evidence=base.evidence
        )
