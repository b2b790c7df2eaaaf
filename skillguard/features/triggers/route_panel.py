"""Shows which skills fire for one query."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.blocks import Block, Line, Panel, Paragraph, Place, Status, Table
from skillguard.core.finding import quoted
from skillguard.core.presenter import Presenter
from skillguard.features.triggers.section import MatchEntry, RouteSection
from skillguard.text.numbers import decimal

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report


class RoutePresenter(Presenter):
    order = 9

    def suite_panels(self, report: Report) -> list[Panel]:
        return [route_panel(report["route"])] if "route" in report else []


def route_panel(route: RouteSection) -> Panel:
    matches = route["matches"]
    blocks: list[Block] = []
    if not any(match["fired"] for match in matches):
        blocks.append(Paragraph("No skill would fire."))
    if matches:
        blocks.append(Table(["Skill", "Fires", "Score", "Router", "Why"], list(map(_row, matches))))
    return Panel(f"Routing of {quoted(route['query'])}", blocks, prominent=True)


def _row(match: MatchEntry) -> list[Line]:
    why = [f"matches {', '.join(map(quoted, match['because']))}"] if match["because"] else []
    if "suppressed_by" in match:
        why.append(f"suppressed by {quoted(match['suppressed_by'])}")
    if "outmatched_by" in match:
        why.append(f"{quoted(match['outmatched_by'])} matches at least as strongly")
    return [
        Place(match["path"], None, match["name"]),
        Status("pass", "yes") if match["fired"] else Status("unknown", "no"),
        decimal(match["score"], 0.5),
        f"{match['router']} ({match['evidence']})",
        "; ".join(why),
    ]


PRESENTER = RoutePresenter()
