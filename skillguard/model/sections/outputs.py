"""The report's outputs sections."""

from typing import TypedDict

from skillguard.model.finding import Evidence


class OutputsSection(TypedDict):
    evidence: Evidence


class OutputsOfSkill(TypedDict, total=False):
    outputs: OutputsSection
