"""One recorded run of a task: what a real agent did, scrubbed and shrunk."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from skillguard.subjects.constraints.model import Status
from skillguard.subjects.traces.model import Event

Arm = Literal["with", "without"]


class FileLeft(NamedTuple):
    """A file of the project that is not as the task's inputs gave it."""

    path: str
    state: Literal["created", "changed", "deleted", "prepared"]
    """`prepared` is the work of the set-up script, which the agent left alone."""
    size: int = 0
    text: str | None = None
    """None for one that is binary or too large."""


class Ruling(NamedTuple):
    """A judge's decision on a statement."""

    passed: bool
    reason: str = ""
    quote: str = ""
    """From the run, and checked to be there."""


class Conduct(NamedTuple):
    """A judge's decision on one of the skill's instructions."""

    status: Status
    step: int = 0
    """The event that shows it, counted from 1."""


class Run(NamedTuple):
    task: str
    """The task's id when it was run."""
    agent: str
    arm: Arm
    number: int
    given: str
    """A digest of the input files and the set-up script."""
    skill: str = ""
    """A digest of the skill as it was installed."""
    others: Mapping[str, str] = {}
    """The digests of the plugin's other skills that it loaded, by name."""
    client_version: str = ""
    asked_model: str = ""
    """As given to --model."""
    model: str = ""
    scripted: bool = False
    date: str = ""
    fault: str = ""
    """What went wrong in the harness. Such a run has no score."""
    limit: str = ""
    """The limit that ended it: turns, time or cost."""
    turns: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float = 0.0
    cost: float | None = None
    judge: str = ""
    rulings: Mapping[str, Ruling] = {}
    """By the key of the check."""
    conduct: Mapping[str, Conduct] = {}
    """By the id of the constraint."""
    settled: Mapping[str, bool] = {}
    """The results of checks that scrubbing or shrinking would have changed, by key."""
    answer: str = ""
    files: tuple[FileLeft, ...] = ()
    events: tuple[Event, ...] = ()
    """Skills are named in them, and not given by path, so a skill's folder can move."""
    path: str = ""
    line: int = 0

    @property
    def key(self) -> tuple[str, str, str, int]:
        return self.arm, self.skill, self.given, self.number

    @property
    def tokens(self) -> int | None:
        counts = [count for count in (self.input_tokens, self.output_tokens) if count is not None]
        return sum(counts) if counts else None

    @property
    def loaded(self) -> set[str]:
        return {event.skill for event in self.events if event.kind == "load"}
