"""What a report shows, in no format yet. Each renderer escapes it once, for every measurement.

A plain string is always shown as text; any part of it between backticks is shown as code.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

from skillguard.core.finding import shortened


class Code(NamedTuple):
    """The user's own text: a name, a query, a path."""

    text: str


class SkillName(Code):
    """Code that the page links to the skill of this name, if there is just one."""


class Strong(NamedTuple):
    text: str


class Place(NamedTuple):
    """A line of the checked repository, linked where the format can."""

    path: str
    line: int | None = None
    label: str | None = None


class Status(NamedTuple):
    kind: Literal["pass", "fail", "warn", "unknown"]
    text: str = ""


class Brief(NamedTuple):
    """`short` in a terminal and a comment; `whole` on the page, which has the room."""

    short: "Line"
    whole: "Line"
    folds: bool = False
    """As a table's cell, it is `short` on the page too, until the reader unfolds it."""


Plain = str | Code | Strong | Place | Status
Inline = Plain | Brief
Line = Inline | list[Inline]
"""The parts of a list are joined with nothing between them."""


class Paragraph(NamedTuple):
    line: Line


class Bullets(NamedTuple):
    items: Sequence[Line]
    style: Literal["bullet", "number", "checkbox", "bare"] = "bullet"
    limit: int = 20
    """Text and Markdown show this many and count the rest; HTML shows all."""


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Line]]
    limit: int = 30


class Figure(NamedTuple):
    """A picture for the HTML report alone: `templates/figures/<name>.html.j2` with `values`."""

    name: str
    values: Mapping[str, object]


class Verbatim(NamedTuple):
    """For the page alone: the user's text, with its line breaks."""

    label: Line
    text: str


class Fold(NamedTuple):
    """For the page alone: blocks that the reader unfolds."""

    summary: Line
    blocks: Sequence["Block"]
    unfolded: bool = False


class Columns(NamedTuple):
    """For the page alone: blocks side by side, under a title each."""

    columns: Sequence[tuple[Line, Sequence["Block"]]]


Block = Paragraph | Bullets | Table | Figure | Verbatim | Fold | Columns


class Panel(NamedTuple):
    title: str
    blocks: Sequence[Block]
    prominent: bool = False
    """Unfolded in the comment, and shown by `check` in a terminal without --verbose."""


def clipped(text: str, limit: int, style: Callable[[str], Plain] = Code) -> Brief:
    """The user's text on one line, cut to `limit` characters wherever room is short."""
    flat = " ".join(text.split())
    return Brief(style(shortened(flat, limit)), style(flat))


def author(model: str, scripted: bool) -> list[Inline]:
    """Who gave recorded answers."""
    if scripted and model == "scripted":
        return ["a script in place of a model"]
    return [Code(model), " (scripted)" * scripted]


def moved(base: str | None, head: str) -> str:
    """A figure as "base → head", or alone when it has no base or did not move."""
    return head if base is None or base == head else f"{base} → {head}"
