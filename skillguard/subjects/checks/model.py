"""What a scenario or a server case demands of a value."""

from typing import Any, Literal, NamedTuple

CheckKind = Literal["equals", "one_of", "contains", "excludes", "regex", "number", "schema"]


class Check(NamedTuple):
    """One test of an argument, a tool result or an answer."""

    kind: CheckKind
    value: Any
    tolerance: float = 0.0
