"""The pull-request comment: can this merge, what did it change, what do I fix first."""

import html
from collections.abc import Iterator
from typing import NamedTuple

from skillguard.core.blocks import Bullets, Line, Panel
from skillguard.core.problems import CannotRun
from skillguard.engine.report_shape import Report
from skillguard.files.encoding import decode
from skillguard.report.layout import Layout
from skillguard.report.markdown_blocks import MARKS, MarkdownWriter, code, escape
from skillguard.report.summary import (
    brief_gap_lines,
    gap_lines,
    remediation_lines,
    tally,
    verdict_status,
)
from skillguard.text.templating import render_template, render_user_template
from skillguard.text.terminal import printable
from skillguard.text.words import plural

COMMENT_LIMIT = 65_000
_PARTS = ("overview", "remediation", "changes", "not_tested", "details")
_UNFOLDED_SKILLS = 5


class _Section(NamedTuple):
    part: str
    text: str


def render_markdown(
    report: Report,
    *,
    template: str | None = None,
    link_base: str | None = None,
    limit: int | None = None,
    footer: Line | None = None,
) -> str:
    """Within `limit` UTF-8 bytes, by leaving whole sections out. A string `footer` is Markdown."""
    writer = MarkdownWriter(link_base)
    layout = Layout(report)
    source = _read_template(template) if template else None
    values = {
        "report": report,
        "verdict": writer.line(verdict_status(report["verdict"])),
        "summary": writer.line(tally(report)),
        "headlines": writer.block(Bullets(layout.headlines())),
        "footer": footer if isinstance(footer, str) else writer.line(footer or ""),
        "code": code,
        "text": escape,
    }
    sections = list(_sections(layout, writer))

    def page(count: int, source: str | None) -> str:
        kept = sections[:count]
        parts = {name: "\n\n".join(s.text for s in kept if s.part == name) for name in _PARTS}
        omitted = plural(len(sections) - count, "section") if count < len(sections) else ""
        if template and source is not None:
            return render_user_template(template, source, **values, **parts, omitted=omitted)
        return render_template("comment.md.j2", **values, **parts, omitted=omitted)

    def fits(text: str) -> bool:
        return limit is None or len(text.encode(errors="replace")) <= limit

    if fits(whole := page(len(sections), source)):
        return whole
    if not fits(page(0, source)):
        source = None  # A template that cannot be shortened gives way to the bundled one.
    if not fits(page(0, source)):
        values["headlines"] = ""
    low, high = 0, len(sections)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(page(middle, source)) else (low, middle - 1)
    return page(low, source)


def _sections(layout: Layout, writer: MarkdownWriter) -> Iterator[_Section]:
    """In the order in which they are worth keeping."""
    report = layout.report
    if steps := report["remediation"]:
        lines = Bullets(remediation_lines(steps), "number", limit=8)
        yield _Section("remediation", writer.block(lines))
    if figures := layout.figures():
        yield _Section("overview", writer.block(figures))
    if gaps := brief_gap_lines(report):
        yield _Section("not_tested", writer.block(Bullets(gaps)))
    suite = layout.suite_panels()
    yield from (_Section("changes", writer.panel(p, 3)) for p in suite if p.prominent)
    folded = []
    unfolded = 0
    for skill in filter(layout.has_news, layout.skills):
        panels = layout.skill_panels(skill)
        if unfolded < _UNFOLDED_SKILLS and any(panel.prominent for panel in panels):
            unfolded += 1
            for panel in filter(lambda panel: panel.prominent, panels):
                titled = panel._replace(title=f"`{skill['name'].replace('`', '')}`: {panel.title}")
                yield _Section("changes", writer.panel(titled, 3))
            panels = [panel for panel in panels if not panel.prominent]
        mark = MARKS[verdict_status(skill["verdict"]).kind]
        name = html.escape(printable(skill["name"][:100]))
        folded.append(_fold(f"{mark} <code>{name}</code>", "\n\n".join(map(writer.panel, panels))))
    others = [
        panel
        for panel in (layout.other_findings(older_too=False), *suite)
        if panel and not panel.prominent
    ]
    if (every_gap := gap_lines(report)) != gaps:
        others.append(Panel("All that is not tested", [Bullets(every_gap)]))
    # With many skills the cut falls among them, so the suite's few panels go first.
    rest = [_fold_panel(panel, writer) for panel in others]
    yield from folded + rest if len(folded) <= _UNFOLDED_SKILLS else rest + folded


def _fold_panel(panel: Panel, writer: MarkdownWriter) -> _Section:
    parts = html.escape(printable(panel.title)).split("`")
    title = "".join(
        f"<code>{p}</code>" if n % 2 else p.replace("@", "@\u200b") for n, p in enumerate(parts)
    )
    return _fold(title, "\n\n".join(filter(None, map(writer.block, panel.blocks))))


def _fold(summary: str, content: str) -> _Section:
    return _Section("details", f"<details><summary>{summary}</summary>\n\n{content}\n\n</details>")


def _read_template(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return decode(file.read(), path)
    except OSError as error:
        cause = f"cannot read the template {path}: {error.strerror}"
        raise CannotRun(cause, "Check the path, or leave it out to use the bundled one.") from None
