"""Where a change loosened the gate."""

from skillguard.core.blocks import Bullets, Line, Panel, Place, Status
from skillguard.core.presenter import Presenter
from skillguard.engine.report_shape import Report
from skillguard.text.words import plural


class GatePresenter(Presenter):
    order = 5

    def headline(self, report: Report) -> list[Line]:
        count = len(_weakenings(report))
        return [Status("warn", f"The change loosens the gate in {plural(count, 'place')}")] * bool(
            count
        )

    def suite_panels(self, report: Report) -> list[Panel]:
        items = _weakenings(report)
        return [Panel("The gate was loosened", [Bullets(items)], prominent=True)] if items else []


def _weakenings(report: Report) -> list[Line]:
    return [
        [Place(finding["path"], finding["line"]), ": ", finding["message"]]
        for finding in report["findings"]
        if finding["rule"] == "gate-weakened"
    ]
