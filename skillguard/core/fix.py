"""Exactly where a finding is, and the edit that mends it."""

from typing import Literal, NamedTuple


class Span(NamedTuple):
    """Counted from 1, in characters of the decoded text. The end is just past the last one."""

    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of(cls, text: str, start: int, end: int, first_line: int = 1) -> "Span":
        """From offsets into `text`, which begins at the start of `first_line`."""
        line = first_line + text.count("\n", 0, start)
        return cls(
            line,
            start - text.rfind("\n", 0, start),
            line + text.count("\n", start, end),
            end - text.rfind("\n", 0, end),
        )


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    """A change to the file of its finding."""

    title: str
    edits: tuple[Edit, ...] = ()
    action: Literal["drop-bom", "unix-line-ends", "make-executable"] | None = None
    """What no edit of the decoded text can do."""
    new_path: str | None = None
    safe: bool = True
    """False if it could break someone, so that it is made only when asked for by name."""
