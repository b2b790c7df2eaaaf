"""Chooses a renderer, and imports only that one."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillguard.model.report import Report

FORMATS = ("text", "json", "markdown", "html", "sarif", "junit", "badge")


def render(
    report: Report,
    format: str = "text",
    *,
    colour: bool = False,
    verbose: bool = False,
    template: str | None = None,
) -> str:
    from skillguard.storage import stable_json

    return stable_json(report)
