"""A place where a page relies on something by its name."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from skillguard.core.fix import Span

Named = Literal["skill", "subagent", "command", "plugin", "tool"]


class Use(NamedTuple):
    kind: Named
    name: str
    path: str
    span: Span
    is_certain: bool
    """Its form shows that it is a name. Otherwise it may be a word, or a path in a URL."""
    is_call: bool = False
    """The model is told to invoke it itself."""
    company: Sequence[str] = ()
    """The names that head the other items of its list, or the other rows of its table."""
