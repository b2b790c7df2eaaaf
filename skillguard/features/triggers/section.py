"""The report's triggers sections."""

from typing import Literal, NotRequired, TypedDict

from skillguard.core.finding import Grade


class QueryEntry(TypedDict):
    query: str
    expected: bool
    fired: bool
    score: float
    category: NotRequired[Literal["edge_case"]]
    because: NotRequired[list[str]]
    """The triggers or words that matched, on a wrong answer."""
    suppressed_by: NotRequired[str]
    taken_by: NotRequired[str]
    unstable: NotRequired[bool]


class Figures(TypedDict):
    tp: int
    fp: int
    fn: int
    tn: int
    precision: float | None
    recall: float | None
    f1: float | None
    tnr: float | None
    fpr: float | None


class GateEntry(TypedDict):
    metric: str
    limit: float
    passed: bool
    enforced: bool


class BlameEntry(TypedDict):
    term: str
    kind: Literal["trigger", "anti-trigger", "word", "missing-word"]
    positives: int
    negatives: int


class EditEntry(TypedDict):
    edit: str
    figures: Figures
    passes: bool


class FlipEntry(TypedDict):
    query: str
    expected: bool
    fired: bool
    """At the head; the base did the opposite."""
    taken_by: NotRequired[str]


class RemovedEntry(TypedDict):
    query: str
    expected: bool
    """The base's label."""
    fired: bool
    how: Literal["deleted", "relabelled"]


class LostUseEntry(TypedDict):
    phrase: str
    taken_by: NotRequired[str]


class TriggersSection(Figures):
    router: str
    evidence: Grade
    queries: list[QueryEntry]
    sources: NotRequired[list[str]]
    manual_only: NotRequired[bool]
    """No model may choose the skill, so every positive query is missed."""
    drafts: NotRequired[int]
    stale: NotRequired[int]
    """Queries with no current recorded answer, for which the whole set fell back to an estimate."""
    models: NotRequired[list[str]]
    """Whose answers were replayed."""
    intervals: NotRequired[dict[str, list[float]]]
    """95% Wilson intervals, by metric."""
    gates: NotRequired[list[GateEntry]]
    tags: NotRequired[dict[str, Figures]]
    blame: NotRequired[list[BlameEntry]]
    edits: NotRequired[list[EditEntry]]
    base: NotRequired[Figures]
    """The base's queries against the base's catalogue."""
    drop: NotRequired[float]
    """How far the mean estimate for the positive queries fell."""
    flipped: NotRequired[list[FlipEntry]]
    removed: NotRequired[list[RemovedEntry]]
    lost_uses: NotRequired[list[LostUseEntry]]


class EdgeCaseEntry(TypedDict):
    category: str
    query: str
    expected: bool
    fired: bool
    unstable: NotRequired[bool]
    estimated: NotRequired[bool]
    """Set where the recording lacks this case."""
    error: NotRequired[str]


class CollisionEntry(TypedDict):
    path: str
    """The skill whose positive queries are taken."""
    name: str
    taker: str
    taker_path: str
    taken: int
    total: int
    new: bool
    evidence: Grade
    words: list[str]
    examples: list[str]


class MatchEntry(TypedDict):
    name: str
    path: str
    router: str
    evidence: Grade
    fired: bool
    score: float
    because: list[str]
    suppressed_by: NotRequired[str]
    outmatched_by: NotRequired[str]


class RouteSection(TypedDict):
    query: str
    matches: list[MatchEntry]
    """The skills that fire, best first, then those that came near."""


class TriggersOfSkill(TypedDict, total=False):
    triggers: TriggersSection
    edge_cases: list[EdgeCaseEntry]


class TriggersOfSuite(TypedDict, total=False):
    collisions: list[CollisionEntry]
    route: RouteSection
