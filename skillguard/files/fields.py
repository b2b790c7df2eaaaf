"""Typed access to a parsed document, with errors that name the line."""

import math
from collections.abc import Collection, Sequence
from typing import Any, Self, TypeVar

from skillguard.core.document import Address, Document
from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.text.words import nearest

RECORD_AGAIN = "Restore the file from git, or delete it and record again."
T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


class Node:
    """One value of a document, and where it is. Read as leniently as people write."""

    __slots__ = ("address", "document", "value")

    def __init__(self, document: Document, address: Address, value: Any) -> None:
        self.document = document
        self.address = address
        self.value = value

    @classmethod
    def root(cls, document: Document) -> Self:
        return cls(document, (), document.value)

    @property
    def line(self) -> int:
        return self.document.line(*self.address)

    def problem(self, cause: str, remedy: str) -> BadFile:
        return self.document.problem(self.address, cause, remedy)

    def wrong(self, wanted: str, remedy: str) -> BadFile:
        key = next((part for part in reversed(self.address) if isinstance(part, str)), None)
        subject = "the file" if key is None else quoted(key)
        if self.address and isinstance(self.address[-1], int):
            subject = f"each item of {subject}"
        return self.problem(f"{subject} must be {wanted}, not {_describe(self.value)}", remedy)

    def entries(self) -> dict[str, Self]:
        """A mapping whose keys are the user's own."""
        if not isinstance(self.value, dict):
            raise self.wrong("a mapping", "Write it as `key: value` lines.")
        return {
            key: type(self)(self.document, (*self.address, key), value)
            for key, value in self.value.items()
        }

    def fields(
        self, known: Collection[str], required: Sequence[str] = (), is_open: bool = False
    ) -> dict[str, Self]:
        """A mapping of our keys. A key with no value counts as absent."""
        found: dict[str, Self] = {}
        for written, node in self.entries().items():
            key = written if written in known else self.spelling(written, known)
            if key is None:
                if is_open:
                    continue
                raise node.unknown(written, known)
            if key in found:
                raise node.problem(f"the key `{key}` is given twice", "Remove one.")
            if node.value is not None:
                found[key] = node
        for key in required:
            if key not in found:
                raise self.missing(key)
        return found

    def spelling(self, written: str, known: Collection[str]) -> str | None:
        """The key that is meant by `Test-Type` or `testType`."""
        squashed = plain_key(written).replace("_", "")
        return next((key for key in known if key.replace("_", "") == squashed), None)

    def missing(self, key: str) -> BadFile:
        return self.problem(f"`{key}` is missing", f"Add `{key}:` and its value.")

    def unknown(self, written: str, known: Collection[str]) -> BadFile:
        close = nearest(plain_key(written), known)
        remedy = f"Did you mean `{close}`?" if close else f"Use: {', '.join(known)}."
        return self.problem(f"the key {quoted(written)} is not known here", remedy)

    def items(self) -> list[Self]:
        """A list without its empty items. A single value stands for a list of one."""
        if not isinstance(self.value, list):
            return [self]
        return [
            type(self)(self.document, (*self.address, index), value)
            for index, value in enumerate(self.value)
            if value is not None
        ]

    def text(self) -> str:
        if isinstance(self.value, bool) or not isinstance(self.value, str | int | float):
            raise self.wrong("text", "Put it in quotes.")
        text = str(self.value).strip()
        if not text:
            raise self.wrong("text", "Fill it in, or remove it.")
        return text

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def flag(self) -> bool:
        word = str(self.value).strip().lower()
        if word not in ("true", "yes", "false", "no"):
            raise self.wrong("true or false", "Write `true` or `false`.")
        return word in ("true", "yes")

    def number(self, low: float | None = None, high: float | None = None) -> float:
        number = self.as_number()
        if not _within(number, low, high):
            remedy = "Write digits, with a point before any decimals."
            raise self.wrong("a number" + _bounds(low, high), remedy)
        return number

    def count(self, low: float | None = None, high: float | None = None) -> int:
        number = self.as_number()
        if number % 1 or not _within(number, low, high):
            raise self.wrong("a whole number" + _bounds(low, high), "Correct it.")
        return int(number)

    def as_number(self) -> float:
        """NaN for what is no number."""
        try:
            number = float(self.value)
        except (TypeError, ValueError, OverflowError):
            return math.nan
        return math.nan if isinstance(self.value, bool) or math.isinf(number) else number

    def choice(self, choices: Sequence[Choice]) -> Choice:
        for choice in choices:
            if plain_key(choice) == plain_key(str(self.value)):
                return choice
        close = nearest(str(self.value), choices)
        remedy = f"Did you mean `{close}`?" if close else "Choose one of them."
        raise self.wrong(f"one of {', '.join(choices)}", remedy)


class Exact(Node):
    """For formats with types of their own: nothing is converted, trimmed or respelt."""

    __slots__ = ()

    def spelling(self, written: str, known: Collection[str]) -> str | None:
        return None

    def items(self) -> list[Self]:
        kind, items = type(self), enumerate(self._typed(list, "a list"))
        return [kind(self.document, (*self.address, index), value) for index, value in items]

    def text(self) -> str:
        return self._typed(str, "text")

    def flag(self) -> bool:
        return self._typed(bool, "true or false")

    def as_number(self) -> float:
        return self.value if type(self.value) in (int, float) else math.nan

    def choice(self, choices: Sequence[Choice]) -> Choice:
        if self.value not in choices:
            raise self.wrong(f"one of {', '.join(choices)}", "Choose one of them.")
        return choices[choices.index(self.value)]

    def _typed(self, kind: type[T], wanted: str) -> T:
        if type(self.value) is not kind:
            raise self.wrong(wanted, f"Give {wanted}.")
        return self.value


class Stored(Exact):
    """For files that skillguard wrote, to which a later release may add keys."""

    __slots__ = ()

    def problem(self, cause: str, remedy: str) -> BadFile:
        return super().problem(cause, RECORD_AGAIN)

    def fields(
        self, known: Collection[str], required: Sequence[str] = (), is_open: bool = True
    ) -> dict[str, Self]:
        return super().fields(known, required, True)


def _within(number: float, low: float | None, high: float | None) -> bool:
    """Never true of NaN."""
    return (-math.inf if low is None else low) <= number <= (math.inf if high is None else high)


def _bounds(low: float | None, high: float | None) -> str:
    if low is None:
        return "" if high is None else f" up to {high}"
    return f" from {low}" + (" up" if high is None else f" to {high}")


def _describe(value: object) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a mapping"
    if value is None or not str(value).strip():
        return "empty"
    # Or "1" would be refused as "not `1`".
    is_quoted_number = isinstance(value, str) and value.replace(".", "", 1).isdecimal()
    return "the text " * is_quoted_number + quoted(value, 40)
