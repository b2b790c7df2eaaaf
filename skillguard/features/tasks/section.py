"""The report's `tasks` section of a skill. A share is null where nothing measured it."""

from typing import Literal, NotRequired, TypedDict

from skillguard.core.finding import Grade

Effect = Literal["better", "worse", "unclear", "too-few", "not-measured"]
Side = Literal["with", "without", "base"]
"""`base` is with the skill as it was at --base."""
Flag = Literal["always-passes", "never-passes"]
CaseStatus = Literal["replayed", "stale", "faulted", "not-recorded", "blocked"]

Shares = TypedDict("Shares", {"with": float | None, "without": float | None})
"""The mean share of checks passed in each arm."""


class Figures(Shares):
    fired: float | None
    """The share of the runs with the skill that loaded it, where it should."""
    lift: float | None


class StepEntry(TypedDict):
    kind: Literal["assistant", "call", "result", "load"]
    tool: str
    text: str
    failed: bool


class FileEntry(TypedDict):
    path: str
    state: str
    size: int
    text: str | None


class Sample(TypedDict):
    """What a run did, shortened. The recording has the rest."""

    transcript: list[StepEntry]
    answer: str
    files: list[FileEntry]
    shortened: bool


class ResultEntry(TypedDict):
    passed: bool | None
    reason: str
    quote: str
    """What a judge cited."""


class RunEntry(TypedDict):
    agent: str
    arm: Side
    path: str
    line: int
    fired: bool
    score: float | None
    passed: list[bool | None]
    """In the order of the case's checks."""
    turns: int
    tokens: int | None
    seconds: float
    cost: float | None
    """In US dollars, where the client reports it."""
    limit: str
    """The limit that ended it, if one did: turns, time or cost."""
    results: NotRequired[list[ResultEntry]]
    """On the lowest-scoring run of each arm: the reason for each of `passed`."""
    sample: NotRequired[Sample]
    """On the lowest-scoring run of each arm, and on the others if there is room."""


class CheckEntry(Shares):
    name: str
    path: str
    line: int
    judged: bool
    weight: float
    scored: bool
    flag: Flag | None


class CaseEntry(Figures):
    id: str
    path: str
    line: int
    prompt: str
    status: CaseStatus
    reason: str
    should_fire: bool
    draft: bool
    flaky: bool
    base: NotRequired[float | None]
    checks: list[CheckEntry]
    runs: list[RunEntry]


class ArmEntry(TypedDict):
    """Means for one run."""

    runs: int
    tokens: float | None
    seconds: float | None
    cost: float | None
    stopped: int
    """How many were ended at a limit."""


class AgentEntry(Figures):
    agent: str
    versions: list[str]
    models: list[str]
    judges: list[str]
    scripted: bool
    recorded: str
    """The day of its oldest run."""


class Comparison(TypedDict):
    """Over tasks, since the runs of one task are not independent."""

    tasks: int
    rose: int
    fell: int
    change: float | None
    interval: list[float] | None
    """95%."""
    p: float | None
    """Of a fall at least this large, were there none."""
    effect: Effect


class BaseEntry(Figures):
    """The base's runs, graded by today's checks."""

    comparison: Comparison


class TasksSection(Figures):
    evidence: Grade
    cases: list[CaseEntry]
    baseline: Literal["without", "base"]
    """What `without` and `lift` are of: `base` if `test --base` made the only other runs."""
    comparison: Comparison
    misfired: float | None
    """The share of runs that loaded it, where it should not."""
    undecided: int
    """Checks of current runs that have no result."""
    arms: dict[Side, ArmEntry]
    agents: list[AgentEntry]
    not_applied: list[str]
    """Keys and graders of the task files."""
    caveats: NotRequired[list[str]]
    """Where the runs differ from real use, or the figures mean less than they seem to."""
    base: NotRequired[BaseEntry]


class TasksOfSkill(TypedDict, total=False):
    tasks: TasksSection
