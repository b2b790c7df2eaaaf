"""The report's servers sections."""

from typing import Literal, NotRequired, TypedDict

from skillguard.core.finding import Grade
from skillguard.features.errors.section import ErrorEntry

PathState = Literal["passed", "failed", "not-tested", "not-applicable"]


class ServerCase(TypedDict):
    name: str
    tool: str
    line: int
    derived: bool
    status: Literal["passed", "failed", "not-run"]
    problems: list[str]


class ToolPaths(TypedDict):
    tool: str
    valid: PathState
    invalid: PathState
    not_found: PathState


class ToolChange(TypedDict):
    path: str
    tool: str
    subject: str
    change: str
    breaking: bool
    certain: NotRequired[bool]
    """False if it rests on source that could only partly be read."""
    accepted: NotRequired[bool]
    """True if `accept_breaking` names it."""


class ServerEntry(TypedDict):
    name: str
    path: str
    evidence: Grade
    tools: int
    cases: list[ServerCase]
    paths: list[ToolPaths]
    path_coverage: float | None
    errors: list[ErrorEntry]
    drift: list[ToolChange]
    """From the snapshot to the running server."""
    protocol: NotRequired[str]
    """The revision that was spoken."""
    written: NotRequired[list[str]]


class ServersOfSuite(TypedDict, total=False):
    servers: list[ServerEntry]
    tool_changes: list[ToolChange]
    """From the base revision's snapshots and source to the head's."""
