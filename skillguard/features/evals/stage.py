"""Replays the recorded scenarios."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.subjects.tasks.files import scenario_files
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
        files = scenario_files(workspace)
        if not files:
            return Measurement()
        from skillguard.features.evals.running.measuring import Measured

        return Measured(workspace, files, self.wanted, self._server).measurement()

    def measure_change(self, change: Change) -> Measurement:
        files = scenario_files(change.head)
        origins = {change.base_path(file.path) for file in files}
        origins.update(change.changed.intersection(change.base.files))
        earlier = scenario_files(change.base, filter(None, origins))
        if not (files or earlier):
            return Measurement()
        from skillguard.features.evals.running.measuring import Measured

        head = Measured(change.head, files, self.wanted, self._server)
        base = Measured(change.base, earlier, self.wanted)
        head.compare_with(base, change)
        return head.measurement().against(base.measurement())


STAGE = EvalsStage()
