"""Parsed YAML or JSON that remembers its line numbers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from skillguard.core.problems import BadFile

Address = tuple[str | int, ...]


class Document(NamedTuple):
    path: str
    value: Any
    lines: Mapping[Address, int]

    def line(self, *address: str | int) -> int:
        """The line of the key or item at `address`, or of its nearest ancestor that exists."""
        while address and address not in self.lines:
            address = address[:-1]
        return self.lines.get(address, 1)

    def problem(self, address: Address, cause: str, remedy: str) -> BadFile:
        return BadFile(self.path, cause, remedy, self.line(*address))
