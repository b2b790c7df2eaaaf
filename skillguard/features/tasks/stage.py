"""Replays the recorded runs of tasks. Without task files it imports and reads nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.subjects.tasks.places import candidates
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


class TasksStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        if not any(candidates(workspace)):
            return Measurement()
        from skillguard.features.tasks.replay import Replay

        return Replay(workspace).measurement()

    def measure_change(self, change: Change) -> Measurement:
        base = self.measure(change.base)
        if not any(candidates(change.head)):
            return Measurement().against(base)
        from skillguard.features.tasks.earlier import Earlier
        from skillguard.features.tasks.replay import Replay
        from skillguard.subjects.tasks.recorded import recorded_in

        earlier = Earlier(change, recorded_in(change.head))
        return Replay(change.head, earlier).measurement().against(base)


STAGE = TasksStage()
