"""Skills, or tools, as rows that unfold. The worst come first, until the reader sorts them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from markupsafe import Markup

from skillguard.core.blocks import Block, Bullets, Line, Panel, Paragraph, Status, Table
from skillguard.core.presenter import Member, Roster
from skillguard.engine.verdict import blocks
from skillguard.report.page.findings import counts, findings_list
from skillguard.report.page.packing import Need, Packer
from skillguard.report.page.writer import (
    PageWriter,
    escape,
    fold,
    link,
    marks_in,
    show_all,
    shown_count,
    text_of,
)
from skillguard.report.summary import is_new, verdict_status
from skillguard.text.templating import render_template

_FILTERS = {
    "no-go": "NO-GO",
    "warnings": "Warnings",
    "weak": "Weak figures",
    "older": "Older findings",
    "changed": "Changed",
    "clean": "Clean",
}
_FIGURE = re.compile(r"\s*([+-]?\d+(?:\.\d+)?)(?:/([1-9]\d*)|(%))?")
_MOST_UNFOLDED = 5


def figure_in(cell: Line) -> tuple[float, float] | None:
    """The head's figure as it is shown, and the same with a percentage as a share."""
    if not (found := _FIGURE.match(text_of(cell).rpartition("→")[2].replace(",", ""))):
        return None
    shown = float(found[1]) / float(found[2] or 1)
    return shown, shown / 100 if found[3] else shown


class RosterWriter:
    def __init__(
        self, roster: Roster, writer: PageWriter, packer: Packer, worse_when_higher: Collection[str]
    ) -> None:
        self._roster, self._writer, self._packer = roster, writer, packer
        self._worse_when_higher = worse_when_higher
        self._names = Counter(member.name for member in roster.members)
        fullest_first = sorted((member.cells for member in roster.members), key=len)[::-1]
        self._titles = list(dict.fromkeys(title for cells in fullest_first for title in cells))

    def write(self) -> str:
        members = sorted(self._roster.members, key=self._rank)
        states = Counter(state for member in members for state in self._states(member))
        rules = Counter(rule for member in members for rule in _rules(member))
        return render_template(
            "page/roster.html.j2",
            kind=self._roster.kind,
            count=len(members),
            preface=Markup(self._writer.blocks(self._roster.preface)),
            filters=[(key, title, states[key]) for key, title in _FILTERS.items() if states[key]],
            rules=sorted(rules.items()),
            columns=[(t, t in self._worse_when_higher, self._width(t)) for t in self._titles],
            rows=Markup("".join(self._row(member, at) for at, member in enumerate(members))),
            show_all=Markup(show_all(len(members), self._roster.kind)),
        )

    def _width(self, title: str) -> int:
        cells = (len(text_of(member.cells.get(title, ""))) for member in self._roster.members)
        return max(len(title) + 1, min(max(cells) + 4, 15))

    def _weak_figures(self, member: Member) -> list[float]:
        """Those marked as falling short, each turned so that the lowest is the worst."""
        return [
            1 - figure[1] if title in self._worse_when_higher else figure[1]
            for title, cell in member.cells.items()
            if {"fail", "warn"} & set(marks_in(cell)) and (figure := figure_in(cell))
        ]

    def _rank(self, member: Member) -> tuple[object, ...]:
        new = Counter(finding["severity"] for finding in member.findings if is_new(finding))
        weak = self._weak_figures(member)
        return (
            -new["error"],
            member.change == "unchanged" and not new,
            (not weak, min(weak, default=0), -len(weak)),
            (-new["warning"], -len(member.findings), not member.cells),
            (member.path, member.line or 0),
        )

    def _states(self, member: Member) -> list[str]:
        serious = [finding for finding in member.findings if finding["severity"] != "info"]
        weak = self._weak_figures(member)
        holds = {
            "no-go": any(map(blocks, serious)),
            "warnings": any(is_new(each) and each["severity"] == "warning" for each in serious),
            "weak": bool(weak),
            "older": not all(map(is_new, serious)),
            "changed": member.change in ("added", "changed"),
            "clean": not (serious or weak),
        }
        return [state for state in _FILTERS if holds[state]]

    def _row(self, member: Member, position: int) -> str:
        links, members, states = self._writer.links, self._roster.members, self._states(member)
        is_skill = member.line is None
        anchor = (
            links.skills[member.path] if is_skill else links.anchor(self._roster.kind, member.name)
        )
        writer, is_blocked = self._writer.inside(anchor), "no-go" in states
        name = f"<code>{escape(member.name)}</code>"
        if "changed" in states:
            name += f" <i>{'new' if member.change == 'added' else 'changed'}</i>"
        if self._names[member.name] > 1:
            name += f" <small>{escape(member.path)}</small>"
        cells = [
            f"<span>{writer.line(verdict_status('no-go' if is_blocked else 'go'))}</span>",
            f"<span>{name}</span>",
            f'<span data-value="{_weight(member)}">{writer.line(counts(member.findings))}</span>',
            *(_cell(title, member.cells.get(title, ""), writer) for title in self._titles),
        ]
        body = self._packer.slot(
            "".join(_body(member, writer, unfolded=len(members) == 1)),
            Need.BLOCKING if is_blocked else Need.DETAIL,
        )
        attributes = (
            f' class="member{" rest" * (position >= shown_count(len(members)))}" id="{anchor}"'
            f' data-states="{" ".join(states)}" data-rules="{escape(" ".join(_rules(member)))}"'
        )
        unfolded = len(members) == 1 or (is_blocked and position < _MOST_UNFOLDED)
        return fold("".join(cells), body, unfolded, attributes)


def _rules(member: Member) -> list[str]:
    return sorted({finding["rule"] for finding in member.findings})


def _weight(member: Member) -> int:
    weights = {"error": 1_000_000, "warning": 1_000, "info": 1}
    return sum(weights[each["severity"] if is_new(each) else "info"] for each in member.findings)


def _cell(title: str, cell: Line, writer: PageWriter) -> str:
    if not cell:
        return "<span></span>"
    value = f' data-value="{figure[0]:g}"' if (figure := figure_in(cell)) else ""
    return f'<span data-label="{escape(title)}"{value}>{writer.line(cell)}</span>'


def _body(member: Member, writer: PageWriter, unfolded: bool) -> Iterator[str]:
    place = escape(f"{member.path}:{member.line}" if member.line else member.path)
    hosted = writer.links.origin.link(member.path, member.line)
    yield f"<small>{link(hosted, f'<code>{place}</code>')}</small>\n"
    if member.findings:
        yield findings_list(member.findings, writer, member.path[: member.path.rfind("/") + 1])
    for panel in member.panels:
        if panel.title:
            is_open = unfolded or len(member.panels) == 1
            yield fold(writer.line(_marked(panel)), writer.blocks(panel.blocks), is_open)
        else:
            yield writer.blocks(panel.blocks)


def _marked(panel: Panel) -> Line:
    """A folded panel's title shows the worst mark inside it."""
    kinds = {kind for line in _lines(panel.blocks) for kind in marks_in(line)}
    worst = [mark for mark in (Status("fail"), Status("warn")) if mark.kind in kinds]
    return [panel.title, " ", *worst[:1]]


def _lines(content: Sequence[Block]) -> Iterator[Line]:
    for block in content:
        if isinstance(block, Paragraph):
            yield block.line
        elif isinstance(block, Bullets):
            yield from block.items
        elif isinstance(block, Table):
            yield from (cell for row in block.rows for cell in row)
