"""Replays the recorded scenarios."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from skillguard.core.finding import Gap
from skillguard.core.measurement import Measurement
from skillguard.subjects.tasks.files import ScenarioFile, scenario_files
from skillguard.subjects.tasks.places import recordings_folder
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.clients.mcp.model import ServerTarget
    from skillguard.subjects.tasks.model import Scenario
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


class EvalsStage(Stage):
    def __init__(self, server: ServerTarget | None = None, names: Sequence[str] = ()) -> None:
        """With a `server`, its results stand in for the recorded ones. `names` may hold `*`."""
        self._server = server
        self._names = names

    def wanted(self, scenario: Scenario) -> bool:
        own = (scenario.name, scenario.variant_of or scenario.name)
        return not self._names or any(fnmatchcase(one, name) for one in own for name in self._names)

    def measure(self, workspace: Workspace) -> Measurement:
        files = _replayed(workspace, scenario_files(workspace))
        if not files:
            return _with_other_tasks(workspace, files, Measurement())
        from skillguard.features.evals.running.measuring import Measured

        measured = Measured(workspace, files, self.wanted, self._server)
        return _with_other_tasks(workspace, files, measured.measurement())

    def measure_change(self, change: Change) -> Measurement:
        files = _replayed(change.head, scenario_files(change.head))
        origins = {change.base_path(file.path) for file in files}
        origins.update(change.changed.intersection(change.base.files))
        earlier = _replayed(change.base, scenario_files(change.base, filter(None, origins)))
        if not (files or earlier):
            return Measurement()
        from skillguard.features.evals.running.measuring import Measured

        head = Measured(change.head, files, self.wanted, self._server)
        base = Measured(change.base, earlier, self.wanted)
        head.compare_with(base, change)
        return head.measurement().against(base.measurement())


def _replayed(workspace: Workspace, files: list[ScenarioFile]) -> list[ScenarioFile]:
    """In `check`, an evals.json that only `test` has recorded is reported once, as tasks."""
    tree = workspace.tree
    return [
        file
        for file in files
        if workspace.request.command == "eval"
        or not file.is_foreign
        or tree.lists(file.runs_path)
        or not tree.under(recordings_folder(file.path, "evals.json"))
    ]


def _with_other_tasks(
    workspace: Workspace, files: list[ScenarioFile], result: Measurement
) -> Measurement:
    """`eval` names the task files that only `test` reads."""
    if workspace.request.command != "eval":
        return result
    from skillguard.subjects.tasks.catalogue import Catalogue

    others = {file.path for file in Catalogue(workspace).files} - {file.path for file in files}
    gaps = [
        Gap(
            "tasks",
            "no recorded run here, being for a real agent",
            f"skillguard test {shlex.quote(path)}",
            (path,),
            "task file",
            blocks_when_strict=False,
        )
        for path in sorted(others)
    ]
    return result._replace(gaps=[*result.gaps, *gaps])


STAGE = EvalsStage()
