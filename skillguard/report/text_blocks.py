"""Blocks as terminal text."""

from collections.abc import Sequence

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
from skillguard.report.spans import first, spans
from skillguard.text.terminal import printable

_STYLES = {"pass": "32", "fail": "31", "warn": "33", "unknown": "2", "strong": "1", "code": "36"}
_MARKS = {"pass": "✓", "fail": "✗", "warn": "!", "unknown": "·"}
_WIDEST_COLUMN = 64


class TextWriter:
    def __init__(self, colour: bool, verbose: bool = False) -> None:
        self._colour = colour
        self._verbose = verbose

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour and text else text

    def line(self, line: Line, quote: str = "`") -> str:
        return "".join(self._span(span, quote) for span in spans(line))

    def block(self, block: Block) -> list[str]:
        if isinstance(block, Paragraph):
            return [self.line(block.line)]
        if isinstance(block, Bullets):
            items, more = first(block.items, None if self._verbose else block.limit)
            marker = {"bullet": "-", "number": "{}.", "checkbox": "[ ]", "bare": "-"}[block.style]
            lines = [f"{marker.format(n)} {self.line(item)}" for n, item in enumerate(items, 1)]
        elif isinstance(block, Table):
            rows, more = first(block.rows, None if self._verbose else block.limit)
            lines = self._table([[Strong(title) for title in block.headers], *rows])
        else:
            return []
        return [*lines, f"{more} (--verbose shows all)"] if more else lines

    def panel(self, panel: Panel) -> list[str]:
        lines = [f"  {line}" for block in panel.blocks for line in self.block(block)]
        return [self.paint(printable(panel.title), "strong"), *lines] if lines else []

    def _table(self, rows: Sequence[Sequence[Line]]) -> list[str]:
        plain = TextWriter(colour=False)
        sizes = [[len(plain.line(cell, "")) for cell in row] for row in rows]
        widths = [min(max(column), _WIDEST_COLUMN) for column in zip(*sizes, strict=False)]
        return [
            "  ".join(
                self.line(cell, "") + " " * (width - size)
                for cell, size, width in zip(row, row_sizes, widths, strict=False)
            ).rstrip()
            for row, row_sizes in zip(rows, sizes, strict=True)
        ]

    def _span(self, span: Plain, quote: str) -> str:
        if isinstance(span, Code):
            text = printable(span.text)
            return self.paint(text, "code") if self._colour else f"{quote}{text}{quote}"
        if isinstance(span, Strong):
            return self.paint(printable(span.text), "strong")
        if isinstance(span, Status):
            return self.paint(f"{_MARKS[span.kind]} {printable(span.text)}".strip(), span.kind)
        if isinstance(span, Place):
            return printable(span.label or (f"{span.path}:{span.line}" if span.line else span.path))
        return printable(span)
