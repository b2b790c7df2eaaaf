"""How runs were graded."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from skillguard.core.finding import Grade

Link = Literal["tool", "arguments", "result", "synthesis"]
"""The chain from a query to its answer, in order."""
LINKS: tuple[Link, ...] = ("tool", "arguments", "result", "synthesis")
LINK_FAULTS: dict[Link, str] = {
    "tool": "wrong tool",
    "arguments": "wrong arguments",
    "result": "wrong result",
    "synthesis": "unfaithful synthesis",
}


class Mark(NamedTuple):
    """The verdict of one evaluator."""

    evaluator: str
    link: Link
    passed: bool | None
    """None when it could not be graded."""
    detail: str = ""
    estimated: bool = False
    tools: tuple[str, ...] = ()
    """The tools whose descriptions or errors may explain a failure."""


class Claim(NamedTuple):
    text: str
    holds: bool
    reason: str = ""


class Share(NamedTuple):
    part: int = 0
    whole: int = 0

    @property
    def rate(self) -> float | None:
        return self.part / self.whole if self.whole else None

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Share":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @classmethod
    def total(cls, shares: Iterable["Share"]) -> "Share":
        return cls(*map(sum, zip(*shares, strict=True)))


class Accuracy(NamedTuple):
    evidence: Grade
    eligible: bool
    made: tuple[Claim, ...] = ()
    """The answer's claims, and whether the tool results support each."""
    golden: tuple[Claim, ...] = ()
    """The golden claims, and whether the answer covers each."""


class Turnout(NamedTuple):
    """Who judged one turn, and how far they agreed."""

    judges: tuple[str, ...] = ()
    unusable: tuple[str, ...] = ()
    agreement: Share = Share()
    """Over every statement and pair of judges."""
    scripted: bool = False


class TurnGrade(NamedTuple):
    depth: int
    line: int
    marks: tuple[Mark, ...]
    names: Share = Share()
    arguments: Share = Share()
    references: Share = Share()
    accuracy: Accuracy | None = None
    jury: Turnout = Turnout()

    @property
    def success(self) -> bool | None:
        return outcome(self.marks)


class RunGrade(NamedTuple):
    turns: tuple[TurnGrade, ...]
    steps: int

    @property
    def marks(self) -> list[Mark]:
        return [mark for turn in self.turns for mark in turn.marks]

    @property
    def success(self) -> bool | None:
        return outcome(self.marks)


def outcome(marks: Iterable[Mark]) -> bool | None:
    """One failure decides. Short of that, a mark that was not graded leaves the outcome open."""
    verdicts = {mark.passed for mark in marks}
    return False if False in verdicts else True if verdicts == {True} else None
