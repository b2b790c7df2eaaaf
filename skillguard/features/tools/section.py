"""The report's tools sections."""

from typing import Literal, NotRequired, TypedDict

from skillguard.core.finding import Grade


class ComponentEntry(TypedDict):
    earned_by: list[str]
    """The author's words that the score rests on."""
    advice: NotRequired[str]


class ToolEntry(TypedDict):
    name: str
    path: str
    line: int
    evidence: Grade
    scores: dict[str, int]
    """Empty when nothing of the description is known; a floor when only part of it is."""
    smells: list[str]
    components: dict[str, ComponentEntry]
    padding: list[str]
    """Statements that earned nothing."""
    parameters: list[str]
    unknown: list[str]
    judges: NotRequired[list[str]]
    jury: NotRequired[dict[str, float]]
    """The judges' mean scores."""
    change: NotRequired[Literal["added", "changed", "unchanged"]]
    base_scores: NotRequired[dict[str, int]]


class ToolSetEntry(TypedDict):
    path: str
    tools: int
    tokens: int
    """An estimate, at four bytes of JSON to the token."""


class ToolsOfSuite(TypedDict, total=False):
    tools: list[ToolEntry]
    tool_sets: list[ToolSetEntry]
    removed_tools: list[str]
