"""The static checks of query files. The hooks run them too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.model.measurement import Measurement
from skillguard.pipeline.queries.candidates import may_have_queries
from skillguard.pipeline.stages import Stage

if TYPE_CHECKING:
    from skillguard.pipeline.change import Change
    from skillguard.pipeline.workspace import Workspace


class QueriesStage(Stage):
    shardable = True

    def measure(self, workspace: Workspace) -> Measurement:
        if not may_have_queries(workspace):
            return Measurement()
        from skillguard.pipeline.queries.checks import check_queries

        return check_queries(workspace)

    def measure_change(self, change: Change) -> Measurement:
        if not may_have_queries(change.head):
            return Measurement()
        from skillguard.pipeline.queries.checks import check_changed_queries

        return check_changed_queries(change)


STAGE = QueriesStage()
