"""What a change did to the inventory, and where it loosened the gate."""

from typing import get_args

from skillguard.core.blocks import Brief, Bullets, Line, Panel, Place, Status, Strong
from skillguard.core.finding import quoted
from skillguard.core.presenter import Presenter
from skillguard.engine.report_shape import ChangeEntry, ChangeKind, Report
from skillguard.text.words import counted, plural

_ORDER = get_args(ChangeKind)
_TITLES = {"untested": "No longer tested", "turned-off": "Turned off"}
_NAMED = 3


class GatePresenter(Presenter):
    order = 5

    def headline(self, report: Report) -> list[Line]:
        count = len(_weakenings(report))
        text = f"The change loosens the gate in {plural(count, 'place')}"
        return [Status("warn", text)] if count else []

    def suite_panels(self, report: Report) -> list[Panel]:
        changes = sorted(
            report.get("changes", ()),
            key=lambda c: (_ORDER.index(c["change"]), c["kind"] != "skill"),
        )
        lists = {
            "The gate was loosened": _weakenings(report),
            "What changed": list(map(_change_line, changes)),
        }
        return [Panel(title, [Bullets(items)], True) for title, items in lists.items() if items]


def _weakenings(report: Report) -> list[Line]:
    return [
        [Place(finding["path"], finding["line"]), ": ", finding["message"]]
        for finding in report["findings"]
        if finding["rule"] == "gate-weakened"
    ]


def _change_line(entry: ChangeEntry) -> Line:
    names = [quoted(name, 60) for name in entry["names"] if name]
    count = len(entry["names"])
    what = entry["kind"] if count == 1 else counted(count, entry["kind"])
    shown = ", ".join(names[:_NAMED]) + ", …" * (len(names) > _NAMED)
    every = ", ".join(quoted(name, len(name)) for name in entry["names"] if name)
    named = Brief(f" {what} {shown}".rstrip(), f" {what} {every}".rstrip())
    was = f", once {quoted(entry['was'])}" if entry.get("was") else ""
    title = _TITLES.get(entry["change"], entry["change"].capitalize())
    # A link to a file that is gone would lead nowhere.
    place = quoted(entry["path"], 200) if entry["change"] == "removed" else Place(entry["path"])
    return [Strong(f"{title}:"), named, f"{was} (", place, ")"]
