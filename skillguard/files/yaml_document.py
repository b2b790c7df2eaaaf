"""YAML with line numbers, built from libyaml's events so that hostile nesting cannot recurse.

Scalars follow YAML 1.2, as most clients do: `no` and `2026-01-01` stay text.
"""

import re
from typing import Any, NamedTuple

import yaml

from skillguard.core.document import Address, Document
from skillguard.core.limits import MAX_ALIASED_NODES, MAX_NESTING
from skillguard.core.problems import BadFile
from skillguard.files.yaml_faults import explain_fault

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(r"[-+]?(?:\d{1,99}(\.\d{0,99})?|(\.\d{1,99}))([eE][-+]?\d\d?)?", re.ASCII)


class RepeatedKey(NamedTuple):
    key: str
    line: int
    first_line: int


class PlainScalar(NamedTuple):
    """An unquoted value, and where it ends."""

    text: str
    end_line: int
    end_column: int


class ParsedYaml(NamedTuple):
    document: Document
    repeated_keys: list[RepeatedKey]
    plain_scalars: dict[Address, PlainScalar]


class _Collection:
    """A mapping or list whose end has not been reached."""

    __slots__ = ("address", "anchor", "key", "nodes_before", "value")

    def __init__(self, value: Any, address: Address, anchor: str | None, nodes_before: int) -> None:
        self.value = value
        self.address = address
        self.anchor = anchor
        self.nodes_before = nodes_before
        self.key: str | None = None


def load_yaml(text: str, path: str) -> Document:
    """Like `parse_yaml`, but a repeated key is refused: its first value would be lost."""
    parsed = parse_yaml(text, path, keep_scalars=False)
    for key, line, first_line in parsed.repeated_keys[:1]:
        cause = f"the key `{key}` is repeated from line {first_line}"
        raise BadFile(path, cause, "Merge the two, or remove one.", line)
    return parsed.document


def parse_yaml(text: str, path: str, first_line: int = 1, keep_scalars: bool = True) -> ParsedYaml:
    try:
        return _Builder(path, first_line, keep_scalars).build(_Loader(text))
    except (yaml.YAMLError, ValueError) as error:
        line, cause, remedy = explain_fault(error, text)
        raise BadFile(path, cause, remedy, line + first_line) from None


def syntax_fault(text: str) -> tuple[int, str] | None:
    """The line and cause of the first break in YAML's grammar."""
    loader = _Loader(text)
    try:
        if hasattr(loader, "raw_parse"):  # It builds no objects, and is ten times quicker.
            loader.raw_parse()
        else:
            while loader.get_event():
                pass
    except yaml.YAMLError as error:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            return error.problem_mark.line + 1, str(error.problem)
    return None


class _Builder:
    def __init__(self, path: str, first_line: int, keep_scalars: bool) -> None:
        self.path = path
        self.first_line = first_line
        self.keep_scalars = keep_scalars
        self.lines: dict[Address, int] = {}
        self.repeated: list[RepeatedKey] = []
        self.plain: dict[Address, PlainScalar] = {}
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.stack: list[_Collection] = []
        self.root: Any = None
        self.nodes = 0
        self.aliased_nodes = 0

    def build(self, loader: Any) -> ParsedYaml:
        while (event := loader.get_event()) is not None:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                self._scalar(event)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self._open(event, {} if kind is yaml.MappingStartEvent else [])
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close()
            elif kind is yaml.AliasEvent:
                self._alias(event)
        return ParsedYaml(Document(self.path, self.root, self.lines), self.repeated, self.plain)

    def _scalar(self, event: Any) -> None:
        text = event.value
        plain = event.implicit[0]
        value = _typed(text) if plain else text
        if event.anchor:
            self.anchors[event.anchor] = (value, 1 + len(text) // 100)
        if self._expects_key():
            self._key(text, event)
            return
        address = self._place(value, event)
        if plain and self.keep_scalars:
            end = event.end_mark
            self.plain[address] = PlainScalar(text, end.line + self.first_line, end.column)

    def _open(self, event: Any, value: Any) -> None:
        if len(self.stack) >= MAX_NESTING:
            raise self._refusal(event, f"it nests over {MAX_NESTING} levels deep", "Flatten it.")
        address = self._place(value, event)
        self.stack.append(_Collection(value, address, event.anchor, self.nodes - 1))

    def _close(self) -> None:
        done = self.stack.pop()
        if isinstance(done.value, dict) and "<<" in done.value:
            merged = done.value.pop("<<")
            for source in merged if isinstance(merged, list) else [merged]:
                for key, value in source.items() if isinstance(source, dict) else ():
                    done.value.setdefault(key, value)
        if done.anchor:
            self.anchors[done.anchor] = (done.value, self.nodes - done.nodes_before)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self.anchors:
            cause = f"`*{event.anchor}` is read as an alias, and no such anchor comes before it"
            raise self._refusal(event, cause, "Put the value in quotes.")
        value, size = self.anchors[event.anchor]
        self.nodes += size
        self.aliased_nodes += size
        if self.aliased_nodes > MAX_ALIASED_NODES:
            cause = f"its aliases expand to over {MAX_ALIASED_NODES:,} values"
            raise self._refusal(event, cause, "Use fewer aliases.")
        self._place(value, event)

    def _expects_key(self) -> bool:
        return (
            bool(self.stack) and self.stack[-1].key is None and type(self.stack[-1].value) is dict
        )

    def _key(self, key: str, event: Any) -> None:
        parent = self.stack[-1]
        address = (*parent.address, key)
        line = event.start_mark.line + self.first_line
        if key in parent.value:
            self.repeated.append(RepeatedKey(key, line, self.lines[address]))
        self.lines[address] = line
        parent.key = key

    def _place(self, value: Any, event: Any) -> Address:
        self.nodes += 1
        line = event.start_mark.line + self.first_line
        if not self.stack:
            if self.root is None:
                self.root, self.lines[()] = value, line
            elif value is not None:
                raise self._refusal(event, "it holds a second YAML document", "Keep only one.")
            return ()
        parent = self.stack[-1]
        address: Address
        if type(parent.value) is list:
            address = (*parent.address, len(parent.value))
            self.lines[address] = line
            parent.value.append(value)
        elif parent.key is None:
            cause = "brackets or braces here are read as a key that is not text"
            raise self._refusal(event, cause, "Put the value in quotes.")
        else:
            address = (*parent.address, parent.key)
            parent.value[parent.key] = value
            parent.key = None
        return address

    def _refusal(self, event: Any, cause: str, remedy: str) -> BadFile:
        return BadFile(self.path, cause, remedy, event.start_mark.line + self.first_line)


def _typed(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0] in "0123456789+-." and (number := _NUMBER.fullmatch(text)):
        return float(text) if any(number.groups()) else int(text)
    return text
