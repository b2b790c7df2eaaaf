"""Whether skills fire when they should, and what a change did to that."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.model.measurement import Measurement
from skillguard.pipeline.queries.sets import skills_in_play
from skillguard.pipeline.stages import Stage

if TYPE_CHECKING:
    from skillguard.pipeline.change import Change
    from skillguard.pipeline.workspace import Workspace


class TriggersStage(Stage):
    shardable = True

    def measure(self, workspace: Workspace) -> Measurement:
        if not (paths := list(filter(workspace.in_shard, skills_in_play(workspace)))):
            return Measurement()
        from skillguard.pipeline.routing.routers import Routing
        from skillguard.pipeline.routing.survey import survey

        return survey(Routing(workspace), paths)

    def measure_change(self, change: Change) -> Measurement:
        if not skills_in_play(change.head):
            return Measurement()
        from skillguard.pipeline.routing.change import ChangeSurvey

        return ChangeSurvey(change).result()


STAGE = TriggersStage()
