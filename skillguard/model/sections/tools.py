"""The report's tools sections."""

from typing import TypedDict


class ToolEntry(TypedDict):
    name: str
    path: str
    scores: dict[str, int]


class ToolsOfSuite(TypedDict, total=False):
    tools: list[ToolEntry]
