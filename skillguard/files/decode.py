"""Reads a file of ours into the class that describes it. Its schema comes from the same class.

A hint is `str`, `bool`, `int`, `float`, `Any`, a `Literal`, `X | None`, `tuple[X, ...]`,
`Mapping[str, X]`, a `Shape` or a NamedTuple. `Annotated` adds a description, an `Option` with
bounds, a `Format` or a `Via`. How strictly a value is read is up to the class of the `Node`.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from types import UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from skillguard.core.finding import quoted
from skillguard.core.settings import Option
from skillguard.files.fields import Exact, Node, plain_key

T = TypeVar("T")
REQUIRED: Any = object()


class Shape:
    """A mapping in a file. Each annotation is a key, which is required if it has no default."""

    shorthand: ClassVar[str | None] = None
    """The key that a bare value stands for."""
    is_open: ClassVar[bool] = False
    """Whether it may have other keys."""
    node: Node
    places: dict[str, Node]
    """The keys that the file has, for a message that names their line."""


class Via(NamedTuple):
    """Has a value read by a function. `written` is the hint for the schema."""

    read: Callable[[Node], Any]
    written: Any = str


class Format(NamedTuple):
    """Marks the key with the format's version, which is checked before all others."""

    newest: int


class Key(NamedTuple):
    hint: Any
    default: Any


def decode(node: Node, kind: type[T]) -> T:
    """Raises BadFile."""
    return cast(T, reader(cast(Any, kind))(node))


def decode_given(node: Node, kind: Any) -> dict[str, Any]:
    """Only the values that the file has, by key."""
    keys = keys_of(kind)
    return {name: reader(keys[name].hint)(at) for name, at in _given(kind)(node).items()}


def require_distinct(
    entries: Iterable[Shape], key: str, noun: str, fold: Callable[[str], str] = str.casefold
) -> None:
    """Refuses two entries with the same value for `key`."""
    seen: dict[str, Shape] = {}
    for entry in entries:
        value = getattr(entry, key)
        if value and (first := seen.setdefault(fold(value), entry)) is not entry:
            cause = f"the {key} {quoted(value)} is already used on line {first.node.line}"
            raise entry.node.problem(cause, f"Give each {noun} its own `{key}`.")


@cache
def keys_of(kind: Any) -> dict[str, Key]:
    hints = get_type_hints(kind, include_extras=True)
    if issubclass(kind, Shape):
        own = [name for name in hints if name not in Shape.__annotations__]
        return {name: Key(hints[name], getattr(kind, name, REQUIRED)) for name in own}
    return {name: Key(hints[name], kind._field_defaults.get(name, REQUIRED)) for name in hints}


def note(hint: Any, kind: type[T]) -> T | None:
    """The annotation of this class."""
    return next((n for n in getattr(hint, "__metadata__", ()) if isinstance(n, kind)), None)


@cache
def reader(hint: Any, low: float | None = None, high: float | None = None) -> Callable[[Node], Any]:
    """Built once for each hint, since a recording has thousands of rows."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        via, option = note(hint, Via), note(hint, Option) or Option("")
        return via.read if via else reader(arguments[0], option.minimum, option.maximum)
    if origin in (Union, UnionType):  # A key with no value is absent, so `X | None` is X.
        return reader(arguments[0], low, high)
    if origin is Literal:
        return lambda node: node.choice(arguments)
    if origin is tuple:
        return partial(_items, reader(arguments[0]), _needs_keys(arguments[0]))
    if origin in (Mapping, dict):
        value = reader(arguments[1])
        return lambda node: {key: value(at) for key, at in node.entries().items()}
    plain: dict[Any, Callable[[Node], Any]] = {
        Any: lambda node: node.value,
        str: lambda node: node.text(),
        bool: lambda node: node.flag(),
        int: lambda node: node.count(low, high),
        float: lambda node: node.number(low, high),
    }
    return plain.get(hint) or _record(hint)


def _needs_keys(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Shape) and not hint.shorthand


def _items(read: Callable[[Node], Any], needs_keys: bool, node: Node) -> tuple[Any, ...]:
    if needs_keys and not isinstance(node.value, dict | list):
        raise node.wrong("a list", "Begin each entry with `-`.")
    return tuple(map(read, node.items()))


def _record(kind: Any) -> Callable[[Node], Any]:
    readers = {name: reader(key.hint) for name, key in keys_of(kind).items()}
    find, is_shape = _given(kind), issubclass(kind, Shape)
    optional = {name: key for name, key in keys_of(kind).items() if key.default is not REQUIRED}
    as_is = {name: key.hint for name, key in optional.items() if key.hint in (str, bool)}

    def read(node: Node) -> Any:
        ready = {}
        if type(node) is Exact and not is_shape and type(node.value) is dict:
            # Most of a recording is text, which needs no node of its own.
            ready = {k: v for k, v in node.value.items() if as_is.get(k) is type(v)}
            rest = {k: v for k, v in node.value.items() if k not in ready}
            node = Exact(node.document, node.address, rest)
        given = find(node)
        values = {name: readers[name](at) for name, at in given.items()}
        if not is_shape:
            return kind(**ready, **values)
        shape = kind()
        vars(shape).update(values, node=node, places=given)
        return shape

    return read


@cache
def _given(kind: Any) -> Callable[[Node], dict[str, Node]]:
    keys = keys_of(kind)
    required = [name for name, key in keys.items() if key.default is REQUIRED]
    formats = {name: found for name, key in keys.items() if (found := note(key.hint, Format))}
    shorthand, is_open = getattr(kind, "shorthand", None), getattr(kind, "is_open", False)

    def find(node: Node) -> dict[str, Node]:
        if shorthand and not isinstance(node.value, dict):
            return {shorthand: node}
        for name, (newest,) in formats.items():
            _check_format(node, name, newest, name in required)
        return node.fields(keys, required, is_open)

    return find


def _check_format(root: Node, name: str, newest: int, is_required: bool) -> None:
    entries = root.entries() if isinstance(root.value, dict) else {}
    marks = (at for key, at in entries.items() if plain_key(key) == name)
    node = next((at for at in marks if at.value is not None), None)
    if node is None and is_required:
        cause = f"the file is not marked with the key `{name}`"
        raise root.problem(cause, f"If it is of this kind, start it with `{name}: {newest}`.")
    if node is not None and node.count(1) > newest:
        cause = f"the file has format {node.value}, and this skillguard reads {newest}"
        raise root.document.problem(node.address, cause, "Upgrade skillguard.")
