"""What a report shows, in no format yet. Each renderer escapes it once, for every measurement.

A plain string is always shown as text; any part of it between backticks is shown as code.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple


class Code(NamedTuple):
    """The user's own text: a name, a query, a path."""

    text: str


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


Inline = str | Code | Strong | Place | Status
Line = Inline | list[Inline]
"""The parts of a list are joined with nothing between them."""


class Paragraph(NamedTuple):
    line: Line


class Bullets(NamedTuple):
    items: Sequence[Line]
    style: Literal["bullet", "number", "checkbox"] = "bullet"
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


Block = Paragraph | Bullets | Table | Figure


class Panel(NamedTuple):
    title: str
    blocks: Sequence[Block]
    prominent: bool = False
    """Unfolded in the comment, and shown by `check` in a terminal without --verbose."""


def moved(base: str | None, head: str) -> str:
    """A figure as "base → head", or alone when it has no base or did not move."""
    return head if base is None or base == head else f"{base} → {head}"
