"""Findings that the repository has chosen to accept."""

from typing import NamedTuple

from skillguard.core.finding import Severity

MARKER = b"skillguard: ignore"


class Suppression(NamedTuple):
    """One rule named in a `skillguard: ignore[…]` comment."""

    rule: str
    path: str
    line: int
    first: int
    last: int
    """The lines that it covers."""
    reason: str


class Accepted(NamedTuple):
    """One entry of the baseline."""

    path: str
    rule: str
    key: str
    severity: Severity
    magnitude: float
