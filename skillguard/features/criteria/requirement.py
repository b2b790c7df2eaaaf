"""One thing that a document asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from skillguard.subjects.constraints.model import Constraint
from skillguard.subjects.tools.model import Tool

RequirementType = Literal["requirement", "user_story", "prd", "api_spec"]


@dataclass(frozen=True)
class Operation:
    """What an OpenAPI document says of one method on one path."""

    method: str
    route: str
    summary: str
    inputs: Mapping[str, str] = field(default_factory=dict)
    """An example, as JSON, of each required parameter and body field."""
    optional: Mapping[str, str] = field(default_factory=dict)
    """Likewise of a few others, when it requires none."""
    secured: bool = False
    responses: Mapping[str, str] = field(default_factory=dict)
    """The description of each status."""


@dataclass(frozen=True)
class Requirement:
    id: str
    """The document's own label, or else one made from the wording."""
    document: str
    path: str
    """Where it is written: for a skill, that may be a file which SKILL.md refers to."""
    line: int
    text: str
    hash: str
    type: RequirementType
    confidence: float
    """How sure the reader is that this is one whole requirement."""
    version: str = ""
    heading: str = ""
    context: str = ""
    labels: tuple[str, ...] = ()
    """The document's own tags."""
    operation: Operation | None = None
    tool: Tool | None = None
    constraint: Constraint | None = None
    request: str = ""
    """For a skill: a prompt that should bring the constraint into play."""
