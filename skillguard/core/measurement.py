"""What one stage adds to the report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Finding, Gap

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SuiteSections
    from skillguard.features.sections import SkillSections


class Measurement(NamedTuple):
    findings: Sequence[Finding] = ()
    skills: Mapping[str, SkillSections] = {}
    """By the path of each SKILL.md."""
    sections: SuiteSections = {}  # noqa: RUF012
    gaps: Sequence[Gap] = ()
    base_findings: Sequence[Finding] = ()
    """What the base revision had. Any other finding is new."""
    base_gaps: Sequence[Gap] = ()

    def against(self, base: Measurement) -> Measurement:
        return self._replace(base_findings=base.findings, base_gaps=base.gaps)
