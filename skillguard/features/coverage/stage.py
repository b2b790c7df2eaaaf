"""Skill coverage. Without traces it imports and extracts nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.features.coverage.options import CoverageOptions, missing_traces, not_tested
from skillguard.subjects.tasks.as_traces import task_traces, tried_skills
from skillguard.subjects.traces.find import find_traces
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.features.coverage.run.run import CoverageRun
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace

_AUTHOR_FILE = "evals/constraints."
_RECORDING = "evals/recordings/coverage.jsonl"


class CoverageStage(Stage):
    def __init__(self, options: CoverageOptions | None = None) -> None:
        self.options = options or CoverageOptions()
        self.head: CoverageRun | None = None
        """The last run over the work tree, for the formats that need more than the report."""

    def measure(self, workspace: Workspace) -> Measurement:
        return _with_own_files(workspace, self._measure(workspace))

    def measure_change(self, change: Change) -> Measurement:
        result = _with_own_files(change.head, self._measure_change(change))
        owners = {
            change.head.owner(change.head_path(p))
            for p in change.changed
            if _AUTHOR_FILE in p.lower()
        }
        skills = {
            path: change.base_path(path) for path in change.head.skill_paths if path in owners
        }
        if not any(skills.values()):
            return result
        from skillguard.features.coverage.evidence import author_terms

        return result._replace(
            evidence=[*result.evidence, *author_terms(change.head, skills)],
            base_evidence=[
                *result.base_evidence,
                *author_terms(change.base, filter(None, skills.values())),
            ],
        )

    def _measure(self, workspace: Workspace) -> Measurement:
        if self._has_nothing_to_do(workspace):
            return _untested(workspace)
        from skillguard.features.coverage.run.run import CoverageRun

        self.head = CoverageRun(workspace, self.options)
        return self.head.measurement()

    def _measure_change(self, change: Change) -> Measurement:
        if self._has_nothing_to_do(change.head) and self._has_nothing_to_do(change.base):
            return _untested(change.head).against(_untested(change.base))
        from skillguard.features.coverage.run.change import compare
        from skillguard.features.coverage.run.run import CoverageRun

        self.head = CoverageRun(change.head, self.options)
        return compare(change, self.head)

    def _has_nothing_to_do(self, workspace: Workspace) -> bool:
        options = self.options
        asked = options.traces or options.list_untested or options.fail_under
        return not (asked or find_traces(workspace) or task_traces(workspace))


def _with_own_files(workspace: Workspace, result: Measurement) -> Measurement:
    """They are in their place, even while there is no trace to apply them to."""
    own = [p for p in workspace.all_files if _AUTHOR_FILE in p.lower() or _RECORDING in p]
    return result._replace(used=[*result.used, *own])


def _untested(workspace: Workspace) -> Measurement:
    paths = workspace.skill_paths
    return Measurement(
        skills={path: {"coverage": not_tested()} for path in paths},
        gaps=missing_traces(paths, tried_skills(workspace)),
    )


STAGE = CoverageStage()
