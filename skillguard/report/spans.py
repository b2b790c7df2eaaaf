"""Takes a line apart for the renderers."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from skillguard.core.blocks import Brief, Code, Line, Plain

T = TypeVar("T")


def spans(line: Line, whole: bool = False) -> Iterator[Plain]:
    """Each span, with backticked parts of plain strings turned into code."""
    for span in line if isinstance(line, list) else [line]:
        if isinstance(span, Brief):
            yield from spans(span.whole if whole else span.short, whole)
            continue
        if not isinstance(span, str):
            yield span
            continue
        parts = span.split("`")
        if len(parts) % 2 == 0:
            parts[-2:] = ["`".join(parts[-2:])]
        yield from (Code(part) if index % 2 else part for index, part in enumerate(parts) if part)


def first(items: Sequence[T], limit: int | None) -> tuple[Sequence[T], str]:
    """The items to show, and a note of how many were left out."""
    if limit is None or len(items) <= limit:
        return items, ""
    return items[:limit], f"… and {len(items) - limit:,} more"
