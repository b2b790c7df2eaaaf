"""How a measurement is shown."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillguard.core.blocks import Line, Panel
    from skillguard.engine.report_shape import Report, SkillEntry


class Presenter:
    """Every method gives nothing when the report lacks the measurement's section."""

    order = 50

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
