"""What a skill demands of an agent, and what a trace showed of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skillguard.core.problems import BadFile

Kind = Literal[
    "must-do", "must-not", "step", "checkpoint", "branch", "table", "command", "output", "prose"
]
"""Where it was written. `must-do` and `must-not` are the items of a list of that name."""
SignalKind = Literal["command", "flag", "tool", "read", "write", "phrase", "heading", "pattern"]
Status = Literal["covered", "violated", "uncovered"]
Origin = Literal["extracted", "author", "model"]


@dataclass(frozen=True)
class Signal:
    """Something exact to look for: a command, a file, words in a response, a user's pattern."""

    kind: SignalKind
    value: str


@dataclass(frozen=True)
class Constraint:
    id: str
    """Made from the file's name within the skill and the wording, so edits elsewhere keep it."""
    path: str
    line: int
    end_line: int
    kind: Kind
    text: str
    """As written, on one line, without emphasis marks."""
    behaviour: str
    """What to do or, when `forbids`, what not to do: without the "never" and the condition."""
    condition: str = ""
    """Such as "if the build fails"; empty when it applies whenever the skill runs."""
    forbids: bool = False
    signals: tuple[Signal, ...] = ()
    """Any one shows the behaviour. With none, only prose can be compared: an estimate."""
    section: str = ""
    """The nearest heading."""
    context: str = ""
    """The label or list item that it stands under."""
    origin: Origin = "extracted"
    when_pattern: str = ""
    """The author's own test for the condition."""

    @property
    def predicate(self) -> str:
        verb = "must not" if self.forbids else "must"
        return f"{self.condition or 'always'} → {verb}: {self.behaviour}"


@dataclass(frozen=True)
class Unobservable:
    """An instruction that is left out of coverage, and why."""

    id: str
    path: str
    line: int
    end_line: int
    text: str
    reason: str
    kind: Kind = "prose"
    forbids: bool = False


@dataclass(frozen=True)
class HumanVerdict:
    """A person's decision on a constraint that the judge cannot settle."""

    status: Status
    reason: str
    line: int
    trace: str = ""
    """The trace that it rests on, from the skill's folder."""


class Citation(NamedTuple):
    """An event, by its place. Reports point to events and never quote them."""

    source: str
    line: int
    role: Literal["condition", "behaviour", "end"] = "behaviour"
    event: str = ""
    """Such as "shell call" or "answer"."""


@dataclass(frozen=True)
class Verdict:
    status: Status
    evidence: Literal["measured", "replayed", "estimated"]
    reason: str
    citations: tuple[Citation, ...] = ()
    by: Literal["rules", "model", "person"] = "rules"

    @property
    def exercised(self) -> bool:
        return self.status != "uncovered"


@dataclass(frozen=True)
class Extraction:
    constraints: tuple[Constraint, ...] = ()
    unobservable: tuple[Unobservable, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of each Markdown file that was read, by path; SKILL.md comes first."""
    verdicts: Mapping[str, HumanVerdict] = field(default_factory=dict)
    author_file: str | None = None
    stale: tuple[tuple[int, str], ...] = ()
    """Entries of the author's file that name no constraint: their line, and what they name."""
    problems: tuple[BadFile, ...] = ()
