"""Error messages, element by element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import Code, Line, Panel, Place, Status, Table
from skillguard.core.finding import shortened
from skillguard.core.presenter import Presenter
from skillguard.features.errors.model import ELEMENTS

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.errors.section import ErrorEntry


class ErrorsPresenter(Presenter):
    order = 62

    def headline(self, report: Report) -> list[Line]:
        errors = report.get("errors")
        if errors is None or report["command"] != "errors":
            return []
        if not errors:
            return ["No error message that reaches a caller was found"]
        complete = sum(all(entry[element] for element in ELEMENTS) for entry in errors)
        leaks = sum(entry["leak"] for entry in errors)
        return [f"Error messages: {len(errors)} read, {complete} with all four parts, {leaks} leak"]

    def suite_panels(self, report: Report) -> list[Panel]:
        errors = [entry for entry in report.get("errors", ()) if entry.get("new", True)]
        if not errors or report["command"] == "lint":
            return []
        title = "New error messages" if "base" in report else "Error messages"
        return [Panel(title, [error_table(errors)])]


def error_table(errors: Sequence[ErrorEntry]) -> Table:
    """The worst first."""
    ranked = sorted(errors, key=lambda e: (not e["leak"], sum(e[part] for part in ELEMENTS)))
    headers = ("Where", "Message", *(element.title() for element in ELEMENTS), "Leak")
    return Table(headers, [_row(entry) for entry in ranked])


def _row(entry: ErrorEntry) -> list[Line]:
    from skillguard.features.errors.wording.elements import without_wrappers

    text = " ".join((without_wrappers(entry["text"]) or entry["text"])[:200].split())
    absent = Status("unknown") if entry.get("partial") else Status("fail")
    return [
        Place(entry["path"], entry["line"], f"{entry['path'].rpartition('/')[2]}:{entry['line']}"),
        Code(shortened(text, 60)),
        *(Status("pass") if entry[element] else absent for element in ELEMENTS),
        Status("fail", entry["leaks"][0]) if entry["leak"] else "",
    ]


PRESENTER = ErrorsPresenter()
