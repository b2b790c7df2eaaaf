"""Scenarios for one requirement, before they are tagged and scored."""

from collections.abc import Iterable
from dataclasses import dataclass

from skillguard.features.criteria.criterion import Criterion, Step

BY_STRUCTURE = "structure"


@dataclass(frozen=True)
class Proposal:
    scenarios: tuple[Criterion, ...] = ()
    by: str = BY_STRUCTURE
    confidence: float = 0.0
    """The model's own."""
    preconditions: tuple[str, ...] = ()
    data_requirements: tuple[str, ...] = ()
    nfr_tags: tuple[str, ...] = ()
    unknowns: tuple[str, ...] = ()
    failure: str = ""
    """Why there are no scenarios."""


def steps(texts: Iterable[str]) -> tuple[Step, ...]:
    return tuple(Step(flat) for text in texts if (flat := " ".join(text.split())))


def shortened(text: str, limit: int = 90) -> str:
    flat = " ".join(text.split()).rstrip(".")
    return flat if len(flat) <= limit else flat[:limit].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def title_from(text: str) -> str:
    return shortened(text[:1].upper() + text[1:])
