"""What every router has in common."""

from typing import Literal, NamedTuple, Protocol

from skillguard.core.finding import Grade


class Answer(NamedTuple):
    """Whether one skill fires for one query."""

    fired: bool
    score: float
    """From 0 to 1: exact for keywords, a probability for an estimate, a recorded firing rate."""
    winner: str | None = None
    """The SKILL.md of another skill that matches the query at least as strongly."""
    because: tuple[str, ...] = ()
    """The triggers or words that made this skill match."""
    winner_because: tuple[str, ...] = ()
    suppressed_by: str | None = None
    unstable: bool = False
    """The recorded runs disagree."""
    state: Literal["fresh", "stale", "missing"] = "fresh"
    """Unless it is fresh, the other fields mean nothing."""
    strength: float = 0.0
    """How well the skill itself matches, whatever its rivals do."""


class Router(Protocol):
    """Built over one revision's whole catalogue."""

    @property
    def name(self) -> str: ...

    @property
    def evidence(self) -> Grade: ...

    def answer(self, skill: str, query: str) -> Answer:
        """`skill` is the path of a SKILL.md in the catalogue."""
        ...
