"""The report's coverage sections. They point to events in traces, and never quote them."""

from typing import Literal, NotRequired, TypedDict

from skillguard.core.finding import Grade


class CitationEntry(TypedDict):
    trace: str
    line: int
    role: Literal["condition", "behaviour", "end"]
    event: str


class ConstraintEntry(TypedDict):
    id: str
    path: str
    line: int
    end_line: int
    kind: str
    text: str
    forbids: bool
    predicate: str
    origin: Literal["extracted", "author", "model"]
    covered: bool
    violated: bool
    evidence: Grade
    reason: str
    judged_by: Literal["rules", "model", "person"]
    citations: list[CitationEntry]
    changed: NotRequired[bool]
    """With --base: whether it is on a line that the change added or edited."""


class UnobservableEntry(TypedDict):
    id: str
    path: str
    line: int
    end_line: int
    text: str
    reason: str


class Counts(TypedDict):
    covered: int
    violated: int
    total: int


class FileEntry(TypedDict):
    path: str
    sha256: str


class TraceEntry(FileEntry, Counts):
    format: str
    client: NotRequired[str | None]
    client_version: NotRequired[str | None]
    outcome: Literal["pass", "fail"] | None
    subagents: list[FileEntry]


class Outcomes(TypedDict):
    passed: int
    failed: int


class JudgeEntry(TypedDict):
    model: str
    scripted: bool


class CoverageSection(Counts):
    evidence: Grade
    coverage: float | None
    exercised: float | None
    """The share that is covered or violated."""
    constraints: list[ConstraintEntry]
    unobservable: NotRequired[list[UnobservableEntry]]
    files: NotRequired[list[FileEntry]]
    traces: NotRequired[list[TraceEntry]]
    outcomes: NotRequired[Outcomes]
    models: NotRequired[list[JudgeEntry]]
    threshold: NotRequired[float]
    sure: NotRequired[Counts]
    """Of the constraints whose verdict is measured or judged, and no guess from wording."""
    base_sure: NotRequired[Counts]
    base: NotRequired[Counts]
    changed: NotRequired[Counts]


class ChainEntry(Counts):
    skills: list[str]
    """Their paths, in the order they were loaded."""
    traces: list[str]
    outcomes: Outcomes


class SuiteCoverage(Counts):
    """Over the skills that have a trace."""

    evidence: Grade
    coverage: float | None
    exercised: float | None
    skills: int
    traces: int
    outcomes: Outcomes
    chains: list[ChainEntry]
    sure: NotRequired[Counts]
    base: NotRequired[Counts]
    changed: NotRequired[Counts]


class CoverageOfSkill(TypedDict, total=False):
    coverage: CoverageSection


class CoverageOfSuite(TypedDict, total=False):
    coverage: SuiteCoverage
