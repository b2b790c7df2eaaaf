"""The report's errors sections."""

from typing import TypedDict


class ErrorEntry(TypedDict):
    text: str
    problem: bool
    input: bool
    detail: bool
    recovery: bool
    leak: bool


class ErrorsOfSuite(TypedDict, total=False):
    errors: list[ErrorEntry]
