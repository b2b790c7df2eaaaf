"""The report's evals sections."""

from typing import TypedDict

from skillguard.model.finding import Evidence


class ScenarioEntry(TypedDict):
    name: str
    path: str
    evidence: Evidence


class EvalsOfSuite(TypedDict, total=False):
    scenarios: list[ScenarioEntry]
