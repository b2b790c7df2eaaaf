"""How a measurement is shown."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from skillguard.core.blocks import Block, Line, Panel
    from skillguard.engine.report_shape import FindingEntry, Report, SkillEntry


class Member(NamedTuple):
    """One row of a roster, which unfolds to its findings and panels."""

    name: str
    path: str
    line: int | None
    cells: Mapping[str, Line]
    """By column title."""
    findings: Sequence[FindingEntry]
    panels: Sequence[Panel]
    change: str | None = None


class Roster(NamedTuple):
    """Things of one kind, which the page's reader can search, sort and filter."""

    kind: str
    """A singular noun: "skill", "tool"."""
    members: Sequence[Member]
    preface: Sequence[Block] = ()


class Presenter:
    """Every method gives nothing when the report lacks the measurement's section."""

    order = 50
    worse_when_higher: tuple[str, ...] = ()
    """Titles of its columns. In the others, the lowest figure is the worst."""

    def headline(self, report: Report) -> list[Line]:
        """At most one short line of figures, shown under the verdict."""
        return []

    def skill_cells(self, skill: SkillEntry) -> dict[str, Line]:
        """This skill's cells in the overview table, by column title."""
        return {}

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        return []

    def review_panels(self, skill: SkillEntry) -> list[Panel]:
        """For a reviewer: in the comment and the page, and not in a terminal."""
        return []

    def has_figures(self, skill: SkillEntry) -> bool:
        """A skill for which any presenter says so is listed before the others."""
        return False

    def suite_panels(self, report: Report) -> list[Panel]:
        return []

    def skill_page_panels(self, skill: SkillEntry) -> list[Panel]:
        """For the page, which has room for more than a terminal or a comment."""
        return self.skill_panels(skill)

    def suite_page_panels(self, report: Report) -> list[Panel]:
        return self.suite_panels(report)

    def rosters(self, report: Report) -> list[Roster]:
        """For the page, beside that of the skills."""
        return []
