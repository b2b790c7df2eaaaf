"""The report's coverage sections."""

from typing import TypedDict

from skillguard.model.finding import Evidence


class ConstraintEntry(TypedDict):
    id: str
    line: int
    end_line: int
    text: str
    covered: bool
    violated: bool


class CoverageSection(TypedDict):
    evidence: Evidence
    covered: int
    total: int
    constraints: list[ConstraintEntry]


class CoverageOfSkill(TypedDict, total=False):
    coverage: CoverageSection


class CoverageOfSuite(TypedDict, total=False):
    pass
