"""The report's triggers sections."""

from typing import TypedDict

from skillguard.model.finding import Evidence


class QueryEntry(TypedDict):
    query: str
    expected: bool
    fired: bool
    score: float


class TriggersSection(TypedDict):
    router: str
    evidence: Evidence
    tp: int
    fp: int
    fn: int
    tn: int
    precision: float | None
    recall: float | None
    f1: float | None
    fpr: float | None
    queries: list[QueryEntry]


class EdgeCaseEntry(TypedDict):
    category: str
    query: str
    expected: bool
    fired: bool


class TriggersOfSkill(TypedDict, total=False):
    triggers: TriggersSection
    edge_cases: list[EdgeCaseEntry]


class TriggersOfSuite(TypedDict, total=False):
    pass
