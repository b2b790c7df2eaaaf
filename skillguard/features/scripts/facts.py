"""What a script's own text shows. It depends on no other file, so it is cached by content."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from skillguard.core.fix import Span

Language = Literal["python", "shell", "javascript"]
Kind = Literal[
    "syntax",
    "likely-syntax",
    "unparsed",
    "undefined-name",
    "python-3.10",
    "bash-only",
    "one-system",
    "counts-from-zero",
    "commonjs",
    "exit-1",
]


class Mark(NamedTuple):
    """A place that may be a fault, depending on how the script is shipped and called."""

    kind: Kind
    span: Span
    text: str
    replacement: str | None = None


class Import(NamedTuple):
    """One that the script cannot do without. A local one starts with a dot."""

    name: str
    span: Span
    members: Sequence[str] = ()
    way: Literal["import", "require", "source", "run"] = "import"


class Option(NamedTuple):
    values: int | None = 0
    """How many words it takes; None if that varies."""
    choices: Sequence[str] = ()
    required: bool = False


class Usage(NamedTuple):
    """An argparse parser."""

    options: dict[str, Option]
    """By their spellings, joined by spaces."""
    positionals: list[Option]
    commands: dict[str, "Usage"]


class Facts(NamedTuple):
    marks: Sequence[Mark] = ()
    imports: Sequence[Import] = ()
    exports: Sequence[str] | None = None
    """Every name that can be imported from it, and maybe more. None if that is not plain."""
    usage: Usage | None = None
    spells_flags: bool = False
    """Without a `usage`: whether it can take only such long flags as its text names."""

    def first(self, kind: Kind) -> Mark | None:
        return next((mark for mark in self.marks if mark.kind == kind), None)

    @classmethod
    def from_json(cls, row: Sequence[Any]) -> "Facts":
        marks, imports, exports, usage, spells_flags = row
        return cls(
            [Mark(kind, Span(*span), *rest) for kind, span, *rest in marks],
            [Import(name, Span(*span), *rest) for name, span, *rest in imports],
            exports,
            usage and _usage(*usage),
            spells_flags,
        )


def _usage(options: Mapping[str, Any], positionals: Any, commands: Mapping[str, Any]) -> Usage:
    return Usage(
        {flags: Option(*option) for flags, option in options.items()},
        [Option(*option) for option in positionals],
        {name: _usage(*usage) for name, usage in commands.items()},
    )


def span_of_bytes(lines: Sequence[str], start: Sequence[int], end: Sequence[int]) -> Span:
    """From rows and columns as parsers count them: from 0, and in bytes."""

    def place(row: int, column: int) -> tuple[int, int]:
        line = lines[row] if row < len(lines) else ""
        return row + 1, len(line.encode()[:column].decode(errors="ignore")) + 1

    return Span(*place(*start), *place(*end))
