"""What an expression is worth without running it. Every language evaluates to these."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

UNKNOWN = "x-skillguard-unknown"
"""True in a record or schema that has more to it than can be known without running the code."""
WORDING = "description"
"""The value of UNKNOWN in a schema of which all but the description is known."""
NULLABLE = "x-skillguard-nullable"
"""True in a schema whose value may also be null."""
MAY_REQUIRE = "x-skillguard-may-require"
"""In place of a `required` that is only partly known: the names that it has, or may have."""
HOLE = "…"
BRACE_SLOTS = r"(\{\{|\}\})|\{(\w*)(?:[:!][^{}]*)?\}"
PERCENT_SLOTS = r"(%%)|%()[-+#\d.]*[a-zA-Z]"
_HOLD_NO_SCHEMA = frozenset(
    {"type", "description", "title", "format", "pattern", "enum", "required", "uniqueItems"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
    | {"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"}
)
_MAX_TEXT = 200_000
_MAX_STEPS = 50_000
_MAX_DEPTH = 80


class Unknown:
    """Only running the code would tell. `node` is the expression at which evaluation stopped."""

    def __init__(self, node: Any = None, scope: Scope | None = None, name: str = "") -> None:
        self.node = node
        self.scope = scope
        self.name = name


class Named(Unknown):
    """A variable, with what it was last given."""

    def __init__(self, name: str, value: Any) -> None:
        super().__init__(name=name)
        self.value = value


class Member(Unknown):
    """`owner.name`, or an item of `owner`. A slice or a computed index has no name."""

    def __init__(self, owner: Any, name: str) -> None:
        super().__init__(name=name)
        self.owner = owner


class Call(Member):
    """A call that was not followed. `follow` gives its result, and the function that made it."""

    def __init__(
        self,
        owner: Any,
        name: str,
        arguments: Sequence[Any] = (),
        keywords: Mapping[Any, Any] | None = None,
        follow: Callable[[], tuple[Any, Any]] = lambda: (Unknown(), None),
    ) -> None:
        super().__init__(owner, name)
        self.arguments = arguments
        self.keywords = keywords or {}
        self.follow = follow


class Either(Unknown):
    def __init__(self, first: Any, second: Any, condition: str = "") -> None:
        super().__init__()
        self.first = first
        self.second = second
        self.condition = condition


class Partial(str):
    """Text with a HOLE wherever a piece is unknown. `holes` has the value behind each."""

    holes: Sequence[Any]

    def __new__(cls, text: str, holes: Sequence[Any]) -> Partial:
        partial = super().__new__(cls, text)
        partial.holes = holes
        return partial


class Generated(dict[str, Any]):
    """A schema as a framework would derive it, not as its author wrote it."""


class Definition:
    """A function or class, and the scope in which it stands."""

    def __init__(self, node: Any, scope: Scope) -> None:
        self.node = node
        self.scope = scope


class Scope:
    """Names, each worked out when it is first asked for. A module is its top scope."""

    def __init__(self, path: str, parent: Scope | None = None) -> None:
        self.path = path
        self.parent = parent
        self.star_imports: list[Callable[[], Scope | None]] = []
        self._pending: dict[str, Callable[[], Any]] = {}
        self._values: dict[str, Any] = {}

    def bind(self, name: str, compute: Callable[[], Any]) -> None:
        """A name that is bound twice could hold either value."""
        self._pending[name] = Unknown if name in self._pending else compute

    def set(self, name: str, value: Any) -> None:
        self._pending[name] = lambda: value

    def defines(self, name: str) -> bool:
        return name in self._pending

    def lookup(self, name: str) -> Any:
        pending, seen = [self], {self}
        while pending:
            scope = pending.pop()
            if scope.defines(name):
                return scope._value(name)
            for other in (*(load() for load in scope.star_imports), scope.parent):
                if other and other not in seen:
                    seen.add(other)
                    pending.append(other)
        return Unknown(name=name)

    def _value(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = Unknown()  # What a circular definition sees.
            self._values[name] = self._pending[name]()
        return self._values[name]


class Locals:
    """A function's names as they stand at one statement, for a reader that goes through it."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def assign(self, name: str, compute: Callable[[Scope], Any]) -> None:
        """`compute` runs only if the name is asked for, and sees the names as they were."""
        before = self.scope
        self.scope = Scope(before.path, before)
        self.scope.bind(name, lambda: compute(before))

    def set(self, name: str, value: Any) -> None:
        self.assign(name, lambda _: value)

    def branch(self) -> Locals:
        return Locals(self.scope)


class Budget:
    """Bounds the work on one expression, since code can recurse or double in size at each line."""

    def __init__(self) -> None:
        self._depth = 0
        self._steps = 0

    def spend(self, compute: Callable[..., Any], *arguments: Any) -> Any:
        self._steps = self._steps + 1 if self._depth else 0
        if self._depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return Unknown()
        self._depth += 1
        try:
            value = compute(*arguments)
        finally:
            self._depth -= 1
        too_long = isinstance(value, str | list) and len(value) > _MAX_TEXT
        return Unknown() if too_long else value


def is_text(value: object) -> bool:
    """Whether it is text, and all of it is known."""
    return type(value) is str


def named(name: str, value: Any) -> Any:
    """A list, a count or a flag may have changed since; text and code have not."""
    return value if isinstance(value, str | Scope | Definition) else Named(name, value)


def unnamed(value: Any) -> Any:
    while isinstance(value, Named):
        value = value.value
    return value


def member_of(owner: Any, name: str) -> Any:
    record = unnamed(owner)
    if isinstance(record, dict) and name in record:
        return record[name] if record is owner else named(name, record[name])
    return Member(owner, name)


def concatenate(pieces: Iterable[object], separator: str = "") -> str | Unknown:
    texts: list[str] = []
    holes: list[Any] = []
    whole, size = True, 0
    for piece in pieces:
        readable = isinstance(piece, str) or type(piece) in (int, float)
        whole = whole and readable and not isinstance(piece, Partial)
        holes += _holes(separator) if texts else []
        texts.append(str(piece) if readable else HOLE)
        holes += _holes(piece) if readable else [piece]
        size += len(texts[-1]) + len(separator)
        if size > _MAX_TEXT:
            return Unknown()
    return separator.join(texts) if whole else Partial(separator.join(texts), holes)


def _holes(text: object) -> Sequence[Any]:
    """An ellipsis that the author wrote stands for itself."""
    return text.holes if isinstance(text, Partial) else [HOLE] * str(text).count(HOLE)


def pieces_of(text: str) -> list[Any]:
    """The known text and the holes' values, in order."""
    first, *rest = text.split(HOLE)
    return [first, *(each for pair in zip(_holes(text), rest, strict=False) for each in pair)]


def formatted(template: str, slots: str, values: Sequence[Any], find: Callable[[str], Any]) -> Any:
    """`slots` is a pattern with two groups: an escape, and a slot's number or name."""
    remaining = iter(values)
    pieces: list[Any] = []
    for piece in pieces_of(template):
        first, *rest = re.split(slots, piece) if is_text(piece) else [piece]
        pieces.append(first)
        for escape, slot, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if escape or not slot:
                filling = escape[0] if escape else next(remaining, Unknown())
            else:
                numbered = slot.isdecimal() and int(slot) < len(values)
                filling = values[int(slot)] if numbered else find(slot)
            pieces += [filling, after]
    return concatenate(pieces)


def edited(text: str, edit: Callable[[str], str]) -> str:
    return Partial(edit(text), text.holes) if isinstance(text, Partial) else edit(text)


def spread(target: dict[Any, Any], source: object) -> None:
    target.update(source if isinstance(source, dict) else {UNKNOWN: True})


def member(record: Mapping[Any, Any], *keys: str) -> Any:
    """The first of `keys` that is there; None only if it is certain that none is."""
    absent = Unknown() if UNKNOWN in record else None
    return next((record[key] for key in keys if key in record), absent)


def as_json(value: object) -> Any:
    """A schema in JSON's own types, marked UNKNOWN wherever something had to be left out."""
    budget = Budget()

    def convert(item: object) -> Any:
        if isinstance(item, dict):
            return convert_mapping(item)
        if isinstance(item, list):
            items = [budget.spend(convert, child) for child in item]
            return Unknown() if any(isinstance(child, Unknown) for child in items) else items
        return item if isinstance(item, str | int | float | None) else Unknown()

    def convert_mapping(item: dict[Any, Any]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key, child in item.items():
            if key == "properties" and isinstance(child, dict):
                fields = {str(name): budget.spend(convert, child[name]) for name in child}
                if fields.pop(UNKNOWN, False):
                    result[UNKNOWN] = True
                result[key] = {
                    name: {UNKNOWN: True} if isinstance(field, Unknown) else field
                    for name, field in fields.items()
                }
                continue
            known = budget.spend(convert, child)
            if key in _HOLD_NO_SCHEMA and isinstance(known, dict) and UNKNOWN in known:
                known = Unknown()
            if isinstance(known, Unknown | Partial):
                result[UNKNOWN] = result.get(UNKNOWN, WORDING) if key == "description" else True
            if key == "required" and isinstance(known, Unknown) and isinstance(child, list):
                result[MAY_REQUIRE] = list(filter(is_text, child))
            if not isinstance(known, Unknown):
                result[str(key)] = str(known) if isinstance(known, Partial) else known
        return result

    return budget.spend(convert, value)


def dedent(text: str) -> str:
    """Like `textwrap.dedent`, whose import is too slow for the hooks."""
    lines = text.split("\n")
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[margin:] if line.strip() else "" for line in lines)


def cleandoc(text: str) -> str:
    """Like `inspect.cleandoc`, whose import is slower still."""
    first, _, rest = text.expandtabs().partition("\n")
    return f"{first.lstrip()}\n{dedent(rest)}".strip("\n")
