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

    def suite_panels(self, report: Report) -> list[Panel]:
        return []
