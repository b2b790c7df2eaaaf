"""The report's criteria sections."""

from typing import Literal, NotRequired, TypedDict

CriterionStatus = Literal["approved", "draft", "manual", "rejected"]


class ConfidenceEntry(TypedDict):
    score: float
    model: float
    clarity: float
    completeness: float
    tags: float
    source: float


class LinkedTest(TypedDict):
    """A test that names the criterion. That is no proof that it passes."""

    kind: Literal["eval", "gherkin", "code", "server"]
    path: str
    line: int
    name: str


class CriterionEntry(TypedDict):
    id: str
    title: str
    line: int
    status: CriterionStatus
    negative: bool
    source_changed: bool
    tags: list[str]
    tests: list[LinkedTest]
    confidence: NotRequired[ConfidenceEntry]


class RequirementEntry(TypedDict):
    id: str
    hash: str
    path: str
    line: int
    text: str
    type: Literal["requirement", "user_story", "prd", "api_spec"]
    version: str
    tags: list[str]
    group: str
    confidence: float
    lacks_negatives: bool
    criteria: list[CriterionEntry]


class TraceTotals(TypedDict):
    requirements: int
    with_criteria: int
    covered: int
    """Requirements with an approved criterion, written for today's wording."""
    approved: int
    tested: int
    """Approved criteria that a test names."""


class TracedDocument(TypedDict):
    source: str | None
    path: str | None
    """The criteria file."""
    totals: TraceTotals
    base_totals: NotRequired[TraceTotals]
    requirements: list[RequirementEntry]
    orphans: list[CriterionEntry]


class GenerationEntry(TypedDict):
    source: str
    path: str
    requirements: int
    selected: int
    skipped: int
    """Of those selected, how many had criteria already."""
    approved: int
    draft: int
    manual: int
    kept: int
    """Entries that a person had edited."""
    written: bool


class CriteriaOfSuite(TypedDict, total=False):
    criteria: list[TracedDocument]
    criteria_generated: list[GenerationEntry]
