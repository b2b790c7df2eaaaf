"""An error message that reaches a model, and what it tells that model."""

from typing import Literal, NamedTuple

Element = Literal["problem", "input", "detail", "recovery"]
ELEMENTS: tuple[Element, ...] = ("problem", "input", "detail", "recovery")
LeakKind = Literal["secret", "stack trace", "SQL", "command line", "exception"]
Origin = Literal["handler", "script", "row", "trace", "live"]


class ErrorMessage(NamedTuple):
    text: str
    """From source, with `{name}` for each value that is filled in at run time."""
    path: str
    line: int
    origin: Origin
    tool: str | None = None
    exposes: frozenset[LeakKind] = frozenset()
    """What the source shows will be filled in."""
    partial: bool = False
    """Some of the wording comes from elsewhere, so an element that is not seen may be there."""
    masked: bool = False
    """The SDK replaces it with a generic text."""
    sent: tuple[str, ...] = ()
    """The caller's own argument names and values, where the call is known."""
    third_party: bool = False
    """From a tool that a trace shows in use, but that is not known to be this repository's."""
    as_success: bool = False
    """The handler returns it as an ordinary result."""
    parameters: tuple[str, ...] = ()
    """The names of its tool's parameters, where the source shows them."""


class Assessment(NamedTuple):
    problem: bool
    input: bool
    detail: bool
    recovery: bool
    leaks: tuple[LeakKind, ...] = ()
    """The gravest first."""

    @property
    def missing(self) -> tuple[Element, ...]:
        return tuple(element for element in ELEMENTS if not getattr(self, element))
