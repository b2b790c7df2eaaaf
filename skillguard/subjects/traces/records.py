"""JSON Lines, or one JSON document of any size, as a stream of small records with line numbers."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_CHUNK = 1 << 18
MAX_RECORD_CHARACTERS = 8_000_000
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()

_WRAPPER_LISTS = frozenset(
    {"resourceSpans", "batches", "scopeSpans", "instrumentationLibrarySpans"}
)
_RECORD_LISTS = frozenset({"messages", "history", "steps", "spans", "events", "items"})
_LISTS = _WRAPPER_LISTS | _RECORD_LISTS
# An object with one of these is a record, whatever lists it holds.
_RECORD_KEYS = frozenset({"type", "role", "spanId", "span_id", "attributes", "hook_event_name"})


class Record(NamedTuple):
    line: int
    value: dict[str, Any]
    document: int = 0
    """Counts the conversations of a file that wraps each in an object of its own."""


class _Broken(Exception):
    pass


class _TooLarge(_Broken):
    pass


class Records:
    """A wrapper's other members come as records too, before and after those of its list."""

    def __init__(self, read: Callable[[int], str]) -> None:
        self.bad_lines = 0
        self.first_bad_line = 0
        self.cut_off_line = 0
        self.too_large_line = 0
        self._read = read
        self._text = ""
        self._at = 0
        self._line = 1
        self._ended = False
        self._document = 0

    def __iter__(self) -> Iterator[Record]:
        while first := self._peek():
            if (record := self._whole_line()) is not None:
                yield record
                continue
            start = self._line
            try:
                if first == "{":
                    yield from self._object(counted=True)
                elif first == "[":
                    yield from self._array(wrappers=True, counted=True)
                else:
                    raise _Broken
            except (_Broken, RecursionError) as fault:
                self._recover(start, first in "{[", isinstance(fault, _TooLarge))

    def _whole_line(self) -> Record | None:
        """The usual case, in one call to the C parser."""
        end = self._text.find("\n", self._at)
        if end < 0:
            return None
        try:
            value = _DECODER.decode(self._text[self._at : end])
        except (ValueError, RecursionError):
            return None
        if not isinstance(value, dict):
            return None
        if _RECORD_KEYS.isdisjoint(value) and not _LISTS.isdisjoint(value):
            return None
        self._at = end
        return Record(self._line, value, self._document)

    def _object(self, counted: bool) -> Iterator[Record]:
        members: dict[str, Any] = {}
        line = self._line
        for _ in self._entries("}"):
            if self._peek() != '"':
                raise _Broken
            key = self._value()
            if self._peek() != ":":
                raise _Broken
            self._at += 1
            if self._peek() == "[" and key in _LISTS and _RECORD_KEYS.isdisjoint(members):
                self._document += counted
                counted = False
                if members:
                    yield Record(line, members, self._document)
                yield from self._array(wrappers=key in _WRAPPER_LISTS, counted=False)
                members, line = {}, self._line
            else:
                members[key] = self._value()
        if members:
            yield Record(line, members, self._document)

    def _array(self, wrappers: bool, counted: bool) -> Iterator[Record]:
        for _ in self._entries("]"):
            if self._peek() == "{" and wrappers:
                yield from self._object(counted)
                continue
            line, value = self._line, self._value()
            if isinstance(value, dict):
                yield Record(line, value, self._document)

    def _entries(self, closer: str) -> Iterator[None]:
        self._at += 1
        while self._peek() != closer:
            yield
            if self._peek() == ",":
                self._at += 1
            elif self._peek() != closer:
                raise _Broken
        self._at += 1

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(self._text) - 16 or error.msg.startswith("Unterminated")
                if not (ran_out and self._grow()):
                    raise _Broken from None
            except ValueError:  # An integer of thousands of digits.
                raise _Broken from None
            else:
                # A number may go on in the next chunk.
                if end < len(self._text) - 2 or not self._grow():
                    self._move_to(end)
                    return value

    def _grow(self) -> bool:
        held = len(self._text) - self._at
        if held >= MAX_RECORD_CHARACTERS:
            raise _TooLarge
        more = (
            "" if self._ended else self._read(min(max(_CHUNK, held), MAX_RECORD_CHARACTERS - held))
        )
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        self._ended = not more
        return bool(more)

    def _move_to(self, end: int) -> None:
        self._line += self._text.count("\n", self._at, end)
        self._at = end

    def _peek(self) -> str:
        """The next character that is not a space; empty at the end of the file."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move_to(space.end() if space else self._at)
            if self._at < len(self._text) or not self._grow():
                return self._text[self._at : self._at + 1]

    def _recover(self, start: int, began_as_json: bool, too_large: bool) -> None:
        """Go on at the next line that can begin a record."""
        broke_at = self._line
        at_next_record = self._line > start and self._text[self._at - 1 : self._at + 1] == "\n{"
        if not at_next_record:
            self._skip_line()
        while broke_at > start and self._next_is_inside_a_document():
            self._skip_line()
        if too_large:
            self.too_large_line = self.too_large_line or start
        elif began_as_json and not self._peek():
            self.cut_off_line = broke_at
        else:
            self.bad_lines += 1
            self.first_bad_line = self.first_bad_line or broke_at - at_next_record

    def _next_is_inside_a_document(self) -> bool:
        return (self._at < len(self._text) or self._grow()) and self._text[self._at] in " \t]}"

    def _skip_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0:
            self._at = len(self._text)
            if not self._grow():
                return
        self._move_to(end + 1)
