"""Error messages, element by element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import (
    Brief,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Table,
    clipped,
)
from skillguard.core.presenter import Presenter
from skillguard.features.errors.model import ELEMENTS

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.errors.section import ErrorEntry

_LEGEND = Paragraph(
    [
        "A message helps a model when it says what kind of problem it is, which input caused it, ",
        "why (detail), and what to do next (recovery). ",
        *(Status("pass", "says it"), ", ", Status("fail", "does not"), ", "),
        Status("unknown", "may say it in words that are known only at run time"),
        ". A leak is something internal that the message gives away.",
    ]
)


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

    def suite_page_panels(self, report: Report) -> list[Panel]:
        panels = self.suite_panels(report)
        return [panel._replace(blocks=[_LEGEND, *panel.blocks]) for panel in panels]


def error_table(errors: Sequence[ErrorEntry]) -> Table:
    """The worst first, and a message that is given in several places once."""
    alike: dict[object, list[ErrorEntry]] = {}
    for entry in sorted(errors, key=_rank):
        marks = (entry.get("partial"), *entry["leaks"], *(entry[part] for part in ELEMENTS))
        alike.setdefault((_text(entry), marks), []).append(entry)
    headers = ("Where", "Message", *(element.title() for element in ELEMENTS), "Leak")
    return Table(headers, [_row(*entries) for entries in alike.values()])


def _rank(entry: ErrorEntry) -> tuple[bool, bool, int]:
    """What is known to be missing is worse than what may be."""
    parts = sum(entry[element] for element in ELEMENTS)
    is_known_to_lack = parts < len(ELEMENTS) and not entry.get("partial")
    return not entry["leak"], not is_known_to_lack, parts


def _text(entry: ErrorEntry) -> str:
    from skillguard.features.errors.wording.elements import without_wrappers

    return " ".join((without_wrappers(entry["text"]) or entry["text"]).split())


def _where(entries: Sequence[ErrorEntry]) -> Brief:
    places = list(dict.fromkeys((entry["path"], entry["line"]) for entry in entries))
    (path, line), others = places[0], len(places) - 1
    first = Place(path, line, f"{path.rpartition('/')[2]}:{line}")
    every: list[Inline] = []
    for at, (path, line) in enumerate(places):
        is_same_file = at and places[at - 1][0] == path
        every += [", ", Place(path, line, str(line) if is_same_file else None)]
    return Brief([first, f" and {others} more" if others else ""], every[1:], others > 2)


def _row(entry: ErrorEntry, *repeats: ErrorEntry) -> list[Line]:
    absent = Status("unknown") if entry.get("partial") else Status("fail")
    return [
        _where([entry, *repeats]),
        clipped(_text(entry), 60),
        *(Status("pass") if entry[element] else absent for element in ELEMENTS),
        Status("fail", entry["leaks"][0]) if entry["leak"] else "",
    ]


PRESENTER = ErrorsPresenter()
