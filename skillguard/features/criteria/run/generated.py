"""The report of a `criteria generate` run."""

from collections.abc import Sequence

from skillguard.core.finding import invalid_file
from skillguard.core.measurement import Measurement
from skillguard.core.problems import BadFile
from skillguard.features.criteria.run.matrix import trace
from skillguard.features.criteria.section import GenerationEntry
from skillguard.workspace.stage import Stage
from skillguard.workspace.workspace import Workspace


class GeneratedStage(Stage):
    """Shows the matrix without gating on it: only a file that could not be used is a finding."""

    def __init__(self, entries: Sequence[GenerationEntry], problems: Sequence[BadFile]) -> None:
        self._entries = list(entries)
        self._problems = problems

    def measure(self, workspace: Workspace) -> Measurement:
        return Measurement(
            [invalid_file(problem) for problem in self._problems],
            sections={**trace(workspace).sections, "criteria_generated": self._entries},
        )
