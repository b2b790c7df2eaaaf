"""The report's evals sections. Rates run from 0 to 1."""

from typing import Literal, NotRequired, TypedDict

from skillguard.core.finding import Grade
from skillguard.features.evals.grade import Link

ScenarioStatus = Literal["passed", "failed", "known-failure", "not-graded", "stale", "not-recorded"]
ScenarioArea = Literal["behaviour", "accuracy", "conversations"]
Difference = Literal["better", "worse", "same", "too-few", "not-computed"]


class SpreadEntry(TypedDict):
    median: float
    q1: float
    q3: float


class ShareEntry(TypedDict):
    part: int
    whole: int
    rate: float | None


class ClaimEntry(TypedDict):
    text: str
    reason: str
    runs: int


class AccuracyEntry(TypedDict):
    evidence: Grade
    eligibility: ShareEntry
    faithfulness: ShareEntry
    completeness: ShareEntry


class DiagnosisEntry(TypedDict):
    link: Link
    evaluator: str
    turn: int
    line: int
    detail: str
    estimated: bool
    runs: int
    explanations: list[str]


class ScenarioEntry(TypedDict):
    name: str
    path: str
    evidence: Grade
    line: int
    status: ScenarioStatus
    areas: list[ScenarioArea]
    skill: NotRequired[str]
    covers: NotRequired[list[str]]
    variant_of: NotRequired[str]
    changed: NotRequired[list[str]]
    """Why the recording is stale."""
    recording: NotRequired[str]
    """The file that holds its runs."""
    models: NotRequired[list[str]]
    scripted: NotRequired[bool]
    runs: NotRequired[int]
    success: NotRequired[ShareEntry]
    """Over the runs that were graded."""
    base_success: NotRequired[ShareEntry]
    success_without_skill: NotRequired[ShareEntry]
    evaluator_score: NotRequired[SpreadEntry]
    steps: NotRequired[SpreadEntry]
    accuracy: NotRequired[AccuracyEntry]
    unsupported: NotRequired[list[ClaimEntry]]
    missing: NotRequired[list[ClaimEntry]]
    diagnoses: NotRequired[list[DiagnosisEntry]]


class DepthEntry(TypedDict):
    turn: int
    success: ShareEntry


class JuryEntry(TypedDict):
    judges: list[str]
    scripted: bool
    agreement: ShareEntry
    unusable_replies: int


class SignificanceEntry(TypedDict):
    metric: Literal["success", "evaluator_score", "steps"]
    test: Literal["mcnemar", "wilcoxon"]
    before: float
    after: float
    rose: int
    fell: int
    p: float | None
    effect: float | None
    """The change in the share of tasks that succeed, or the rank-biserial correlation."""
    difference: Difference


class ComparisonEntry(TypedDict):
    against: Literal["base", "without-skill"]
    skill: NotRequired[str]
    pairs: int
    tests: list[SignificanceEntry]


class EvalsSection(TypedDict):
    evidence: Grade
    """Of success: estimated when any evaluator was."""
    tool_results: Literal["recorded", "live"]
    success_rate: SpreadEntry | None
    evaluator_score: SpreadEntry | None
    steps: SpreadEntry | None
    accuracy: AccuracyEntry | None
    coreference: ShareEntry
    workflows: ShareEntry
    name_recall: ShareEntry
    argument_recall: ShareEntry
    reliability: float | None
    graceful_degradation: ShareEntry
    depth: list[DepthEntry]
    depth_degradation: float | None
    first_broken_link: dict[Link, int]
    """How many runs broke at each link."""
    tested_at_link: dict[Link, int]
    """How many runs had an evaluator at each link."""
    graded_runs: int
    jury: JuryEntry | None
    comparisons: list[ComparisonEntry]


class EvalsOfSuite(TypedDict, total=False):
    scenarios: list[ScenarioEntry]
    evals: EvalsSection
