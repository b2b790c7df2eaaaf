"""How each measurement is shown. Each module here exports a `PRESENTER`."""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillguard.model.report import Report, SkillEntry
    from skillguard.report.blocks import Line, Panel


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


@cache
def presenters() -> list[Presenter]:
    names = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py"))
    found = [import_module(f"{__name__}.{name}").PRESENTER for name in names if name[0] != "_"]
    return sorted(found, key=lambda presenter: presenter.order)
