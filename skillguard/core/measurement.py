"""What one stage adds to the report."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Finding, Gap, Grade, Rule

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SuiteSections
    from skillguard.features.sections import SkillSections

SKILL = "skill"
"""The engine lists the skills itself. A stage uses this kind only to add demands or excuses."""


class Evidence(NamedTuple):
    """One thing that the verdict rests on. The engine compares the base's with the head's.

    List a test that could not run as well, as "not-tested". What is gone or has a lower grade is
    `evidence-lost`; a demand that is gone or an excuse that is new is `gate-weakened`.
    """

    kind: str
    """A singular noun: "skill", "tool", "query", "scenario"."""
    path: str
    key: str = ""
    """Its name, which tells it from the others of its kind in the file."""
    grade: Grade = "measured"
    skill: str | None = None
    line: int = 1
    digest: str = ""
    """Of its content without its name, by which it is known again after a rename."""
    demands: Sequence[str] = ()
    """Each thing that it can fail on, in words that change when the demand does."""
    excuses: Sequence[str] = ()
    """Each thing in its file that lets a failure pass, such as "known_failure"."""
    is_test: bool = True
    """False for what is tested, such as a skill: its removal is listed, but is no finding."""
    told_by: Sequence[str] = ()
    """Ids of the feature's own rules that may report the same loss, so that it is said once."""
    is_part: bool = False
    """Of something larger, as a command is of a plugin: listed when it changes, never counted."""


class Checked(NamedTuple):
    """Rules that ran. A suppression of one of them that excused nothing is reported."""

    rules: Container[str]
    """Ids or groups."""
    paths: Container[str] | None = None
    """None for every file."""
    but: Container[str] = ()
    """Ids of rules in those groups that did not run."""

    def covers(self, rule: Rule, path: str) -> bool:
        ran = (rule.id in self.rules or rule.group in self.rules) and rule.id not in self.but
        return ran and (self.paths is None or path in self.paths)


class Measurement(NamedTuple):
    findings: Sequence[Finding] = ()
    skills: Mapping[str, SkillSections] = {}
    """By the path of each SKILL.md."""
    sections: SuiteSections = {}
    gaps: Sequence[Gap] = ()
    base_findings: Sequence[Finding] = ()
    """What the base revision had. Any other finding is new."""
    base_gaps: Sequence[Gap] = ()
    evidence: Sequence[Evidence] = ()
    base_evidence: Sequence[Evidence] = ()
    used: Sequence[str] = ()
    """Files and folders of test data that it used, besides the paths of its evidence. `check`
    names the test data that no stage used."""
    checked: Sequence[Checked] = ()

    def against(self, base: Measurement) -> Measurement:
        return self._replace(
            base_findings=base.findings, base_gaps=base.gaps, base_evidence=base.evidence
        )
