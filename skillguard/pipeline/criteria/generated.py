"""The report of a `criteria generate` run."""

from collections.abc import Sequence

from skillguard.model.finding import invalid_file
from skillguard.model.measurement import Measurement
from skillguard.model.problems import BadFile
from skillguard.model.sections.criteria import GenerationEntry
from skillguard.pipeline.criteria.matrix import trace
from skillguard.pipeline.stages import Stage
from skillguard.pipeline.workspace import Workspace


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
