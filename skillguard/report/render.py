"""Chooses a renderer, and imports only that one."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from skillguard.core.problems import CannotRun
from skillguard.workspace.request import FORMATS

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report


def render(
    report: Report,
    format: str = "text",
    *,
    colour: bool = False,
    verbose: bool = False,
    template: str | None = None,
    root: str | None = None,
) -> str:
    """`root` is the checked folder, from which an HTML page learns its repository and commit."""
    if format == "text":
        from skillguard.report.text import render_text

        return render_text(report, colour, verbose)
    if format == "json":
        from skillguard.files.storage import stable_json

        return stable_json(report)
    if format == "markdown":
        from skillguard.report.markdown import COMMENT_LIMIT, render_markdown

        return render_markdown(report, template=template, limit=None if verbose else COMMENT_LIMIT)
    if format == "html":
        from skillguard.files.origin import origin_of
        from skillguard.report.html import render_html

        return render_html(report, origin_of(root) if root else None, whole=verbose)
    if format not in FORMATS:
        raise CannotRun(f"'{format}' is not a format", f"Use one of: {', '.join(FORMATS)}.")
    text: str = getattr(import_module(f"skillguard.report.{format}"), f"render_{format}")(report)
    return text
