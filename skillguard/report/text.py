"""The report in a terminal. The verdict comes last, where the eye lands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import Bullets, Panel, Place
from skillguard.report.summary import gap_lines, is_new, remediation_lines, tally, verdict_status
from skillguard.report.text_blocks import TextWriter

if TYPE_CHECKING:
    from skillguard.engine.report_shape import FindingEntry, Report

_STYLES = {"error": "fail", "warning": "warn", "info": "unknown"}
_WARNINGS_PER_RULE = 10
_DETAILED_SKILLS = 10


def render_text(report: Report, colour: bool = False, verbose: bool = False) -> str:
    writer = TextWriter(colour, verbose)
    paragraphs = list(_findings(report["findings"], writer, verbose))
    if report["command"] != "lint":
        paragraphs += _measurements(report, writer, verbose)
    paragraphs.append([writer.line([verdict_status(report["verdict"]), "  ", tally(report)])])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _findings(
    findings: Sequence[FindingEntry], writer: TextWriter, verbose: bool
) -> Iterator[list[str]]:
    lines = []
    seen: Counter[str] = Counter()
    notes = 0
    for finding in findings:
        severity, rule = finding["severity"], finding["rule"]
        if not verbose and not is_new(finding):
            continue
        if not verbose and severity == "info":
            notes += 1
            continue
        seen[rule] += severity != "error"
        if verbose or severity == "error" or seen[rule] <= _WARNINGS_PER_RULE:
            label = writer.paint(
                severity if is_new(finding) else f"older {severity}", _STYLES[severity]
            )
            place = writer.line(Place(finding["path"], finding["line"]))
            tag = writer.paint(f"[{rule}]", "unknown")
            lines.append(f"{place}: {label}: {writer.line(finding['message'])} {tag}")
            lines.append(f"    {writer.line(finding['help'])}")
    yield lines
    hidden = [
        f"{count - _WARNINGS_PER_RULE:,} more of {rule}"
        for rule, count in sorted(seen.items())
        if count > _WARNINGS_PER_RULE and not verbose
    ]
    if notes:
        hidden.append(f"{notes:,} at level info")
    if hidden:
        yield [writer.paint(f"Shown with --verbose: {', '.join(hidden)}.", "unknown")]


def _measurements(report: Report, writer: TextWriter, verbose: bool) -> Iterator[list[str]]:
    from skillguard.report.layout import Layout

    layout = Layout(report)
    everything = verbose or report["command"] not in ("check", "test")
    described = 0
    for skill in layout.skills:
        panels = [p for p in layout.measured_panels(skill) if everything or p.prominent]
        described += bool(panels)
        if described > _DETAILED_SKILLS and not verbose:
            yield ["For the other skills' details, name their folders or add --verbose."]
            break
        for panel in panels:
            yield writer.panel(panel._replace(title=f"{skill['name']}: {panel.title}"))
    yield from (writer.panel(p) for p in layout.suite_panels() if everything or p.prominent)
    overview = layout.overview()
    if overview and (len(overview.headers) > 2 or report["command"] == "check"):
        yield writer.block(overview)
    yield writer.panel(Panel("Not tested", [Bullets(gap_lines(report))]))
    if report["verdict"] == "no-go":
        steps = remediation_lines(s for s in report["remediation"] if s["severity"] == "error")
        yield writer.panel(Panel("Fix first", [Bullets(steps, "number")]))
    yield [writer.line(line) for line in layout.headlines()]
