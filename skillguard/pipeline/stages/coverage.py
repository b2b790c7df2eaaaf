"""Skill coverage. Without traces it imports and extracts nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from skillguard.model.finding import Gap
from skillguard.model.measurement import Measurement
from skillguard.pipeline.stages import Stage
from skillguard.pipeline.traces import find_traces

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from skillguard.clients.models import Models
    from skillguard.model.sections.coverage import CoverageSection
    from skillguard.pipeline.change import Change
    from skillguard.pipeline.coverage.run import CoverageRun
    from skillguard.pipeline.workspace import Workspace


class CoverageOptions(NamedTuple):
    traces: Sequence[str] = ()
    fail_under: float | None = None
    assume_loaded: Sequence[str] = ()
    list_untested: bool = False
    """Extract the constraints of skills that have no trace too."""
    models: Models | None = None


class CoverageStage(Stage):
    def __init__(self, options: CoverageOptions | None = None) -> None:
        self.options = options or CoverageOptions()
        self.head: CoverageRun | None = None
        """The last run over the work tree, for the formats that need more than the report."""

    def measure(self, workspace: Workspace) -> Measurement:
        if self._has_nothing_to_do(workspace):
            return _untested(workspace)
        from skillguard.pipeline.coverage.run import CoverageRun

        self.head = CoverageRun(workspace, self.options)
        return self.head.measurement()

    def measure_change(self, change: Change) -> Measurement:
        if self._has_nothing_to_do(change.head) and self._has_nothing_to_do(change.base):
            return _untested(change.head).against(_untested(change.base))
        from skillguard.pipeline.coverage.change import compare
        from skillguard.pipeline.coverage.run import CoverageRun

        self.head = CoverageRun(change.head, self.options)
        return compare(change, self.head)

    def _has_nothing_to_do(self, workspace: Workspace) -> bool:
        options = self.options
        asked = options.traces or options.list_untested or options.fail_under
        return not asked and not find_traces(workspace)


def not_tested() -> CoverageSection:
    return {
        "evidence": "not-tested",
        "covered": 0,
        "violated": 0,
        "total": 0,
        "coverage": None,
        "exercised": None,
        "constraints": [],
    }


def missing_traces(paths: Iterable[str]) -> Gap:
    command = "skillguard coverage --traces FILE_OR_DIR"
    return Gap("coverage", "no recorded runs, so no coverage", command, tuple(paths))


def _untested(workspace: Workspace) -> Measurement:
    paths = workspace.skill_paths
    return Measurement(
        skills={path: {"coverage": not_tested()} for path in paths}, gaps=[missing_traces(paths)]
    )


STAGE = CoverageStage()
