"""The values that only compiled languages need. Unlike constants, they are built up in steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from skillguard.subjects.source.values import (
    UNKNOWN,
    Call,
    Either,
    Scope,
    Unknown,
    concatenate,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from skillguard.subjects.source.compiled.syntax import Declared


class Frame(Scope):
    """The variables of one block, each with the time at which it was declared."""

    def __init__(
        self, path: str, outer: Frame | None = None, owner: Declared | None = None, this: Any = None
    ) -> None:
        super().__init__(path)
        self.outer = outer
        self.owner: Declared | None = outer.owner if outer else owner
        self.this: Any = outer.this if outer else this
        self.variables: dict[str, tuple[Any, int]] = {}

    def holder(self, name: str) -> Frame | None:
        frame: Frame | None = self
        while frame and name not in frame.variables:
            frame = frame.outer
        return frame


class Record(dict[Any, Any]):
    """A struct, an object or, with no `kind`, a map."""

    def __init__(self, born: int, kind: str = "", declared: Declared | None = None) -> None:
        self.born = born
        self.kind = kind
        self.declared = declared
        self.changes: list[Call] = []
        """The library's options that were applied to it."""


class Items(list[Any]):
    def __init__(self, born: int, items: Sequence[Any] = ()) -> None:
        super().__init__(items)
        self.born = born


class Typed(Unknown):
    """A type, or an unknown value of it. `node` spells it; `declared` if it is the repository's."""

    def __init__(self, node: Node, scope: Frame, name: str, declared: Declared | None) -> None:
        super().__init__(node, scope, name)
        self.declared = declared


class Package(Unknown):
    """A Go package of the repository."""

    def __init__(self, name: str, folder: str) -> None:
        super().__init__(name=name)
        self.folder = folder


class Foreign(Call):
    """A call into a library, and what was done to its result afterwards."""

    types: Sequence[Typed] = ()
    born = 0

    def __init__(self, *parts: Any, **named: Any) -> None:
        super().__init__(*parts, **named)
        self.changes: list[Call] = []


DOUBT = Call(None, UNKNOWN)
"""Among the changes, it says that there may be more or fewer."""


class Step(NamedTuple):
    """A place on the way to a value: a call with its arguments, or the value's own expression."""

    path: str
    node: Node
    arguments: Sequence[Any] = ()


def merged(first: Any, second: Any) -> Any:
    """What is known of a value that is one of two."""
    if first is second or (isinstance(first, str | int) and first == second):
        return first
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        return tuple(map(merged, first, second))
    if isinstance(first, str) and isinstance(second, str):
        shared = first if second.startswith(first) else ""
        return concatenate([shared, Unknown()]) if shared else Either(first, second)
    if isinstance(second, list) and isinstance(first, list | None):
        extra = [item for item in second if not any(item is each for each in first or ())]
        return [*(first or ()), *extra, Unknown()]
    return Either(first, second)


def as_one(value: Any) -> Any:
    """One of two objects of a class, as the first with a doubt wherever they differ."""
    first, second = (value.first, value.second) if isinstance(value, Either) else (None, None)
    if not (isinstance(first, Record) and isinstance(second, Record) and first.declared):
        return value
    if first.declared != second.declared:
        return value
    for key in {*first, *second} - {UNKNOWN}:
        if first.get(key) != second.get(key):
            first[key] = merged(first.get(key), second.get(key))
    value.second = first
    if second is not first:
        doubt(second)
    return first


def doubt(value: Any, depth: int = 4) -> None:
    """Code that cannot be followed may have changed it."""
    if isinstance(value, Either):
        for side in (value.first, value.second) if depth else ():
            doubt(side, depth - 1)
    elif isinstance(value, Foreign):
        value.changes.append(DOUBT)
    elif isinstance(value, list):
        value.append(Unknown())
    elif isinstance(value, dict):
        value[UNKNOWN] = True
        for inner in value.values() if depth else ():
            if isinstance(inner, Record) and inner.kind:
                doubt(inner, depth - 1)
