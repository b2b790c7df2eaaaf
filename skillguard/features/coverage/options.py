"""What a coverage run is asked for, and what it says of a skill with no trace."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Gap

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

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


def missing_traces(paths: Sequence[str], tried: Collection[str]) -> list[Gap]:
    """`tried` are the skills whose tasks have runs: more of those would not help."""
    unrun = tuple(path for path in paths if path not in tried)
    gaps = [Gap("coverage", "no recorded runs", "skillguard test", unrun)]
    if unloaded := tuple(path for path in paths if path in tried):
        missing = "no run that loaded it"
        advice = "Say in the description when to use it, and run `skillguard test` again."
        gaps.append(Gap("coverage", missing, "", unloaded, advice=advice))
    return gaps
