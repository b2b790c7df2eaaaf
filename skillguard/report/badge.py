"""An SVG badge with the verdict."""

from skillguard.engine.report_shape import Report
from skillguard.engine.verdict import blocks
from skillguard.report.summary import checked_counts
from skillguard.text.templating import render_template
from skillguard.text.words import plural

_LABEL = "skillguard"
_GREEN, _AMBER, _RED, _GREY = "#1a7f37", "#9a6700", "#cf222e", "#6e7781"


def render_badge(report: Report) -> str:
    message, colour = _status(report)
    return render_template(
        "badge.svg.j2",
        label=_LABEL,
        message=message,
        colour=colour,
        left=_width(_LABEL),
        right=_width(message),
    )


def _status(report: Report) -> tuple[str, str]:
    """A badge stands for the whole repository, so it does not hide the errors of the base."""
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    if report["verdict"] == "no-go":
        return f"NO-GO, {plural(sum(map(blocks, errors)), 'error')}", _RED
    if errors:
        return f"GO, {plural(len(errors), 'old error')}", _AMBER
    if not (checked_counts(report, tests=False) or checked_counts(report, tests=True)):
        return "nothing checked", _GREY
    return "GO", _GREEN


def _width(text: str) -> int:
    """Near enough for 11px Verdana, with padding; the template fits the text to it."""
    return 12 + sum(4 if c in " ,-ilrt" else 8 if c.isupper() else 7 for c in text)
