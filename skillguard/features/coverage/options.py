"""What a coverage run is asked for, and what it says of a skill with no trace."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Gap

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from skillguard.clients.models.models import Models
    from skillguard.features.coverage.section import CoverageSection


class CoverageOptions(NamedTuple):
    traces: Sequence[str] = ()
    fail_under: float | None = None
    assume_loaded: Sequence[str] = ()
    list_untested: bool = False
    """Extract the constraints of skills that have no trace too."""
    models: Models | None = None


def not_tested() -> CoverageSection:
    return {
        "evidence": "not-tested",
        "covered": 0,
        "violated": 0,
        "total": 0,
        "coverage": None,
        "exercised": None,
        "constraints": [],
    }


def missing_traces(paths: Iterable[str]) -> Gap:
    command = "skillguard test"
    return Gap("coverage", "no recorded runs", command, tuple(paths))
