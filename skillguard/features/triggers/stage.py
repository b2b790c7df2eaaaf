"""Whether skills fire when they should, and what a change did to that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.subjects.queries.sets import skills_in_play
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


class TriggersStage(Stage):
    shardable = True

    def measure(self, workspace: Workspace) -> Measurement:
        if not (paths := list(filter(workspace.in_shard, skills_in_play(workspace)))):
            return Measurement()
        from skillguard.features.triggers.run.routers import Routing
        from skillguard.features.triggers.run.survey import survey

        return survey(Routing(workspace), paths)

    def measure_change(self, change: Change) -> Measurement:
        if not skills_in_play(change.head):
            return Measurement()
        from skillguard.features.triggers.run.change import ChangeSurvey

        return ChangeSurvey(change).result()


STAGE = TriggersStage()
