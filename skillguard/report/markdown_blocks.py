"""Blocks as GitHub-flavoured Markdown in which the user's text can only be text."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from skillguard.core.blocks import (
    Block,
    Bullets,
    Code,
    Line,
    Panel,
    Paragraph,
    Place,
    Plain,
    Status,
    Strong,
    Table,
)
from skillguard.core.finding import shortened
from skillguard.report.spans import first, spans
from skillguard.text.terminal import printable

MARKS = {"pass": "✅", "fail": "❌", "warn": "⚠️", "unknown": "➖"}
# GitHub finds mentions, references, addresses and emoji after it has undone escapes.
_ACTIVE = re.compile(r"@\w|#\d|://|www\.|\bGH-\d|:[a-z_+-]\w*:", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\`*\[\]<>&~$|#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_START = re.compile(r"^(\s*\d*)([-+=.)])(?=\s|$|[-=])")
_LONGEST_CODE = 300


def code(text: object) -> str:
    """The user's text in a code span that it cannot close."""
    flat = shortened(printable(str(text)), _LONGEST_CODE)
    ticks = "`" * (1 + max(map(len, re.findall("`+", flat)), default=0))
    padding = " " * (not flat or "`" in (flat[0], flat[-1]))
    return f"{ticks}{padding}{flat}{padding}{ticks}"


def escape(text: object) -> str:
    words = printable(str(text)).split(" ")
    return " ".join(code(w) if _ACTIVE.search(w) else _SPECIAL.sub(r"\\\g<0>", w) for w in words)


class MarkdownWriter:
    def __init__(self, link_base: str | None = None) -> None:
        self._link_base = link_base

    def line(self, line: Line) -> str:
        text = ""
        for part in map(self._span, spans(line)):
            # Two code spans that touched would merge their backticks, and "![" starts an image.
            text += " " + part if text[-1:] + part[:1] in ("``", "![") else part
        return _LIST_START.sub(r"\1\\\2", text.strip())

    def block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            return self.line(block.line)
        if isinstance(block, Bullets):
            items, more = first(block.items, block.limit)
            marker = {"bullet": "-", "number": "{}.", "checkbox": "- [ ]", "bare": "-"}[block.style]
            lines = [f"{marker.format(n)} {self.line(item)}" for n, item in enumerate(items, 1)]
        elif isinstance(block, Table):
            rows, more = first(block.rows, block.limit)
            lines = [self._row(block.headers), "|---" * len(block.headers) + "|"]
            lines += map(self._row, rows)
        else:
            return ""
        return "\n\n".join(filter(None, ["\n".join(lines), more]))

    def panel(self, panel: Panel, level: int = 4) -> str:
        title = f"{'#' * level} {self.line(panel.title)}"
        return "\n\n".join([title, *filter(None, map(self.block, panel.blocks))])

    def _row(self, cells: Sequence[Line]) -> str:
        # A table is split at its pipes before code spans are seen, so those are escaped too.
        texts = (re.sub(r"\\?\|", r"\\|", self.line(cell)) for cell in cells)
        return f"| {' | '.join(texts)} |"

    def _span(self, span: Plain) -> str:
        if isinstance(span, Code):
            return code(span.text)
        if isinstance(span, Strong):
            return f"**{escape(span.text.strip())}**"
        if isinstance(span, Status):
            return MARKS[span.kind] + (f"\u00a0{self.line(span.text)}" if span.text else "")
        if isinstance(span, Place):
            return self._place(span)
        return escape(span)

    def _place(self, place: Place) -> str:
        label = code(place.label or (f"{place.path}:{place.line}" if place.line else place.path))
        if self._link_base is None:
            return label
        # Without ?plain=1 GitHub renders a Markdown file and ignores the line.
        anchor = f"?plain=1#L{place.line}" if place.line else ""
        return f"[{label}]({self._link_base}{quote(place.path, errors='replace')}{anchor})"
