"""The report's outputs sections."""

from typing import NotRequired, TypedDict

from skillguard.core.finding import Grade
from skillguard.features.outputs.model import Origin, RequirementKind, Status


class ResponseEntry(TypedDict):
    path: str
    line: int
    label: str
    origin: Origin
    scripted: bool
    compliant: bool
    """Not empty, with no sentinel and no requirement violated."""
    empty: bool
    sentinels: int
    generic_phrases: int
    violated: list[str]
    """Ids of requirements."""


class RequirementEntry(TypedDict):
    id: str
    kind: RequirementKind
    text: str
    path: str
    line: int
    status: Status
    """Violated if any response violates it; otherwise met if any meets it."""
    evidence: Grade
    reason: str
    met: int
    violated: int
    cannot_tell: int


class OutputsSection(TypedDict):
    evidence: Grade
    compliant: NotRequired[int]
    total: NotRequired[int]
    responses: NotRequired[list[ResponseEntry]]
    requirements: NotRequired[list[RequirementEntry]]
    base_compliant: NotRequired[int]
    base_total: NotRequired[int]


class OutputsOfSkill(TypedDict, total=False):
    outputs: OutputsSection
