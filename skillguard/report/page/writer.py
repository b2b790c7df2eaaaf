"""Blocks as HTML in which the user's text can only be text."""

import html
from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from markupsafe import Markup

from skillguard.core.blocks import (
    Block,
    Brief,
    Bullets,
    Code,
    Columns,
    Figure,
    Fold,
    Line,
    Paragraph,
    Place,
    Plain,
    SkillName,
    Status,
    Strong,
    Table,
    Verbatim,
)
from skillguard.report.page.links import Links
from skillguard.report.spans import spans
from skillguard.text.templating import render_template
from skillguard.text.terminal import visible
from skillguard.text.words import counted

ROWS_SHOWN = 20
_MARKS = {"pass": "✓", "fail": "✗", "warn": "!", "unknown": "·"}
_PHONE_CHARACTERS = 36
_UNBROKEN_CHARACTERS = 22


def escape(text: str) -> str:
    return html.escape(visible(text))


def text_of(line: Line) -> str:
    return "".join(map(_words, spans(line, whole=True)))


def _words(span: Plain) -> str:
    if isinstance(span, Place):
        return span.label or (f"{span.path}:{span.line}" if span.line else span.path)
    return span if isinstance(span, str) else span.text


def marks_in(line: Line) -> Iterator[str]:
    return (span.kind for span in spans(line, whole=True) if isinstance(span, Status))


def link(address: str | None, content: str) -> str:
    return f'<a href="{html.escape(address)}">{content}</a>' if address else content


def fold(summary: str, content: str, unfolded: bool = False, attributes: str = "") -> str:
    opening = f"<details{attributes}{' open' * unfolded}>"
    return f"{opening}<summary>{summary}</summary><div>{content}</div></details>\n"


def shown_count(count: int) -> int:
    """A few rows over the limit are not worth a click."""
    return ROWS_SHOWN if count > ROWS_SHOWN + 5 else count


def show_all(count: int, noun: str) -> str:
    """A checkbox, so that it needs no script. It shows its list's rows of class `rest`."""
    if shown_count(count) == count:
        return ""
    words = f"Show all {counted(count, noun)}"
    return f'<label class="all"><input type="checkbox"> <span>{words}</span></label>'


def long_list(tag: str, style: str, items: Sequence[str], noun: str = "item") -> str:
    shown, later = shown_count(len(items)), ' class="rest"'
    rows = "".join(f"<li{later * (n >= shown)}>{item}</li>\n" for n, item in enumerate(items))
    listed = f'<{tag} class="{style}">{rows}</{tag}>'
    more = show_all(len(items), noun)
    return f'<div class="long">{listed}{more}</div>' if more else listed


class PageWriter:
    def __init__(self, links: Links) -> None:
        self.links = links
        self._here: str | None = None

    def inside(self, anchor: str) -> "PageWriter":
        """A writer that makes no link to the section that it is writing."""
        writer = copy(self)
        writer._here = f"#{anchor}"
        return writer

    def line(self, line: Line) -> str:
        return "".join(map(self._span, spans(line, whole=True)))

    def message(self, text: str) -> str:
        """A finding's words, in which a quoted skill is a link."""
        return self.line([SkillName(s.text) if isinstance(s, Code) else s for s in spans(text)])

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "".join(map(self._block, blocks))

    def _span(self, span: Plain) -> str:
        text = escape(_words(span))
        if isinstance(span, Place | SkillName):
            links = self.links
            to = links.to_place(span) if isinstance(span, Place) else links.to_name(span.text)
            return link(None if to == self._here else to, f"<code>{text}</code>")
        if isinstance(span, Code):
            return f"<code>{text}</code>"
        if isinstance(span, Strong):
            return f"<strong>{text}</strong>"
        if isinstance(span, Status):
            words = f"\u00a0{self.line(span.text)}" if span.text else ""
            return f'<b class="{span.kind}">{_MARKS[span.kind]}{words}</b>'
        return text

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return f"<p>{self.line(block.line)}</p>\n"
            case Bullets():
                return self._bullets(block)
            case Table():
                return self._table(block)
            case Figure():
                return self._figure(block)
            case Verbatim():
                text = "\n".join(map(escape, block.text.expandtabs(4).strip("\n").splitlines()))
                quoted = f"<pre>{text}</pre>" if text else ""
                return f'<div class="verbatim"><p>{self.line(block.label)}</p>{quoted}</div>\n'
            case Fold():
                return fold(self.line(block.summary), self.blocks(block.blocks), block.unfolded)
            case Columns():
                columns = (
                    f"<div><h4>{self.line(title)}</h4>{self.blocks(blocks)}</div>"
                    for title, blocks in block.columns
                )
                return f'<div class="columns">{"".join(columns)}</div>\n'

    def _bullets(self, bullets: Bullets) -> str:
        items = list(map(self.line, bullets.items))
        if bullets.style == "checkbox":
            items = [f'<label><input type="checkbox"> {item}</label>' for item in items]
        return long_list("ol" if bullets.style == "number" else "ul", bullets.style, items)

    def _table(self, table: Table) -> str:
        """One that is too wide for a phone gives each cell its column's title, to be stacked."""
        titles = list(map(escape, table.headers))
        sizes = [[len(text_of(cell)) for cell in row] for row in [table.headers, *table.rows]]
        widths = [max(column) for column in zip(*sizes, strict=False)]
        is_wide = sum(widths) + 3 * len(widths) > _PHONE_CHARACTERS + 3
        openings = [
            "<td"
            + f' data-label="{title}"' * (is_wide and bool(title))
            + ' class="prose"' * (width > _UNBROKEN_CHARACTERS)
            + ">"
            for title, width in zip(titles, widths, strict=False)
        ]
        shown = shown_count(len(table.rows))
        rows = "".join(
            ('<tr class="rest">' if number >= shown else "<tr>")
            + "".join(
                f"{td}{self._cell(cell)}</td>" for td, cell in zip(openings, row, strict=False)
            )
            + "</tr>\n"
            for number, row in enumerate(table.rows)
        )
        head = "".join(f'<th scope="col">{title}</th>' for title in titles)
        return (
            f'<div class="long table{" wide" * is_wide}"><div class="scroll"><table>'
            f"<thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></div>"
            f"{show_all(len(table.rows), 'row')}</div>\n"
        )

    def _cell(self, cell: Line) -> str:
        if isinstance(cell, Brief) and cell.folds:
            return fold(self.line(cell.short), self.line(cell.whole))
        return self.line(cell)

    def _figure(self, figure: Figure) -> str:
        drawn = render_template(
            f"figures/{figure.name}.html.j2",
            **figure.values,
            address_of=self.links.to_place,
            line=lambda line: Markup(self.line(line)),
        )
        return f"<figure>{drawn}</figure>\n"
