"""An acceptance criterion: one Given/When/Then scenario, and the requirement that it tests."""

from typing import Literal, NamedTuple

CRITERIA_FORMAT = 1
CRITERIA_MARKER = "skillguard_criteria"
"""The top-level key that holds the format version."""

Status = Literal["approved", "draft", "manual", "rejected"]
Priority = Literal["P0", "P1", "P2", "P3"]
TestType = Literal["e2e", "smoke", "regression", "accessibility", "api"]


class Step(NamedTuple):
    text: str
    line: int = 1
    has_data: bool = False
    """A table or doc string follows, and holds the values."""


class SourceLink(NamedTuple):
    """The requirement as it was when the criterion was written."""

    id: str
    hash: str = ""
    text: str = ""
    version: str = ""


class Confidence(NamedTuple):
    score: float
    model: float
    clarity: float
    completeness: float
    tags: float
    source: float


class Criterion(NamedTuple):
    title: str
    given: tuple[Step, ...] = ()
    when: tuple[Step, ...] = ()
    then: tuple[Step, ...] = ()
    id: str = ""
    line: int = 1
    status: Status = "draft"
    negative: bool | None = None
    """None leaves it to the wording."""
    priority: Priority = "P2"
    test_type: TestType = "regression"
    tags: tuple[str, ...] = ()
    preconditions: tuple[str, ...] = ()
    data_requirements: tuple[str, ...] = ()
    unknowns: tuple[str, ...] = ()
    answer_contains: tuple[str, ...] = ()
    answer_excludes: tuple[str, ...] = ()
    """Exact phrases, which an exported `eval` scenario checks without a judge."""
    suggestions: tuple[str, ...] = ()
    source: SourceLink | None = None
    confidence: Confidence | None = None
    generated_by: str = ""
    seal: str = ""
    """A digest of what was generated. It stops matching once a person edits the entry."""

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.given, *self.when, *self.then)

    @property
    def is_flag(self) -> bool:
        """It only says that a person must write this requirement's criteria."""
        return self.status == "manual" and not self.steps

    @property
    def counts(self) -> bool:
        return self.status != "rejected" and not self.is_flag


class CriteriaFile(NamedTuple):
    path: str
    criteria: tuple[Criterion, ...] = ()
    source: str | None = None
    """The requirements document or SKILL.md, from the root."""
    source_line: int = 1


class Feature(NamedTuple):
    path: str
    language: str
    scenarios: tuple[Criterion, ...]
    background: tuple[Step, ...]
    freeform: frozenset[int]
    """The lines of scenarios with `*` steps, whose roles nobody can tell."""
