"""The report in a terminal. The verdict comes last, where the eye lands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from skillguard.core.blocks import Bullets, Panel, Place, Strong
from skillguard.report.summary import (
    brief_gap_lines,
    gap_lines,
    is_new,
    next_step,
    tally,
    verdict_status,
)
from skillguard.report.text_blocks import TextWriter

if TYPE_CHECKING:
    from skillguard.engine.report_shape import FindingEntry, Report

_STYLES = {"error": "fail", "warning": "warn", "info": "unknown"}
_WARNINGS_PER_RULE = 10
_WARNINGS_PER_RULE_IN_CHECK = 3
_DETAILED_SKILLS = 10


def render_text(report: Report, colour: bool = False, verbose: bool = False) -> str:
    writer = TextWriter(colour, verbose)
    paragraphs = list(_findings(report, writer, verbose))
    if report["command"] != "lint":
        paragraphs += _measurements(report, writer, verbose)
    step = next_step(report)
    closing = [f"{writer.line(Strong('Next:'))} {writer.line(step)}"] if step else []
    closing.append(writer.line([verdict_status(report["verdict"]), "  ", tally(report)]))
    return "\n\n".join("\n".join(lines) for lines in [*paragraphs, closing] if lines) + "\n"


def _findings(report: Report, writer: TextWriter, verbose: bool) -> Iterator[list[str]]:
    """Errors come last, nearest to the verdict."""
    most = _WARNINGS_PER_RULE_IN_CHECK if report["command"] == "check" else _WARNINGS_PER_RULE
    errors, others = [], []
    seen: Counter[str] = Counter()
    notes = 0
    for finding in report["findings"]:
        if not (verbose or is_new(finding)):
            continue
        if finding["severity"] == "error":
            errors.append(finding)
        elif verbose:
            others.append(finding)
        elif finding["severity"] == "info":
            notes += 1
        else:
            seen[finding["rule"]] += 1
            others += [finding] * (seen[finding["rule"]] <= most)
    hidden = [
        f"{count - most:,} more of {rule}" for rule, count in sorted(seen.items()) if count > most
    ]
    hidden += [f"{notes:,} at level info"] * bool(notes)
    yield list(_finding_lines(others, writer))
    if hidden:
        yield [writer.paint(f"Shown with --verbose: {', '.join(hidden)}.", "unknown")]
    yield list(_finding_lines(errors, writer))


def _finding_lines(findings: Sequence[FindingEntry], writer: TextWriter) -> Iterator[str]:
    """Neighbours with one remedy share it."""
    for remedy, group in groupby(findings, lambda finding: finding["help"]):
        for finding in group:
            severity = finding["severity"]
            label = severity if is_new(finding) else f"older {severity}"
            place = writer.line(Place(finding["path"], finding["line"]))
            tag = writer.paint(f"[{finding['rule']}]", "unknown")
            message = writer.line(finding["message"])
            yield f"{place}: {writer.paint(label, _STYLES[severity])}: {message} {tag}"
        yield f"    {writer.line(remedy)}"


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
    if figures := layout.figures():
        yield writer.block(figures)
    yield [writer.line(line) for line in layout.headlines()]
    gaps = gap_lines(report) if verbose else brief_gap_lines(report)
    yield writer.panel(Panel("Not tested", [Bullets(gaps)]))
