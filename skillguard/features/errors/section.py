"""The report's errors sections."""

from typing import NotRequired, TypedDict

from skillguard.features.errors.model import LeakKind, Origin


class ErrorEntry(TypedDict):
    text: str
    problem: bool
    input: bool
    detail: bool
    recovery: bool
    leak: bool
    leaks: list[LeakKind]
    path: str
    line: int
    origin: Origin
    tool: NotRequired[str]
    partial: NotRequired[bool]
    """Some of its words are known only at run time, so a false element may be there after all."""
    new: NotRequired[bool]


class ErrorsOfSuite(TypedDict, total=False):
    errors: list[ErrorEntry]
