"""Typed access to a parsed document, with errors that name the line."""

import math
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from skillguard.core.document import Address, Document
from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.text.words import nearest

Choice = TypeVar("Choice", bound=str)


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


class Node:
    """One value of a document, and where it is."""

    __slots__ = ("address", "document", "value")

    def __init__(self, document: Document, address: Address, value: Any) -> None:
        self.document = document
        self.address = address
        self.value = value

    @classmethod
    def root(cls, document: Document) -> "Node":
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

    def entries(self) -> dict[str, "Node"]:
        """A mapping whose keys are the user's own."""
        if not isinstance(self.value, dict):
            raise self.wrong("a mapping", "Write it as `key: value` lines.")
        return {
            key: Node(self.document, (*self.address, key), value)
            for key, value in self.value.items()
        }

    def fields(self, known: Collection[str], required: Sequence[str] = ()) -> dict[str, "Node"]:
        """A mapping of our keys, in any letter case. A key with no value counts as absent."""
        found: dict[str, Node] = {}
        for written, node in self.entries().items():
            key = plain_key(written)
            if key not in known:
                close = nearest(key, known)
                remedy = f"Did you mean `{close}`?" if close else f"Use: {', '.join(known)}."
                raise node.problem(f"the key {quoted(written)} is not known here", remedy)
            if key in found:
                raise node.problem(f"the key `{key}` is given twice", "Remove one.")
            if node.value is not None:
                found[key] = node
        for key in required:
            if key not in found:
                raise self.problem(f"`{key}` is missing", f"Add `{key}:` and its value.")
        return found

    def items(self) -> list["Node"]:
        """A list without its empty items. A single value stands for a list of one."""
        if not isinstance(self.value, list):
            return [self]
        return [
            Node(self.document, (*self.address, index), value)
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

    def number(self, minimum: float = -math.inf) -> float:
        try:
            number = math.nan if isinstance(self.value, bool) else float(self.value)
        except (TypeError, ValueError):
            number = math.nan
        if not math.isfinite(number) or number < minimum:
            wanted = "a number" if minimum == -math.inf else f"a number from {minimum:g} up"
            raise self.wrong(wanted, "Write digits, with a point before any decimals.")
        return number

    def count(self, minimum: int, maximum: int) -> int:
        number = self.number()
        if number != int(number) or not minimum <= number <= maximum:
            raise self.wrong(f"a whole number from {minimum} to {maximum}", "Correct it.")
        return int(number)

    def require_format(self, newest: int) -> None:
        """Refuses a format version that a later release wrote."""
        if self.count(1, 10**6) > newest:
            cause = f"the file has format {self.value}, and this skillguard reads {newest}"
            raise self.problem(cause, "Upgrade skillguard.")

    def choice(self, choices: Sequence[Choice]) -> Choice:
        for choice in choices:
            if plain_key(choice) == plain_key(str(self.value)):
                return choice
        close = nearest(str(self.value), choices)
        remedy = f"Did you mean `{close}`?" if close else "Choose one of them."
        raise self.wrong(f"one of {', '.join(choices)}", remedy)


def _describe(value: object) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a mapping"
    return "empty" if value is None or not str(value).strip() else quoted(value, 40)
