"""The reviewer's checklist."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.blocks import Bullets, Line, Panel, Place
from skillguard.core.presenter import Presenter

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SkillEntry


class LintPresenter(Presenter):
    def review_panels(self, skill: SkillEntry) -> list[Panel]:
        items: list[Line] = [
            [
                f"{item['question']} (",
                Place(skill["path"], item["line"], f"line {item['line']}"),
                ")",
            ]
            for item in skill.get("checklist", ())
        ]
        return [Panel("Manual review", [Bullets(items, "checkbox")])] if items else []


PRESENTER = LintPresenter()
