"""The static checks of query files. The hooks run them too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.subjects.queries.candidates import may_have_queries
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


class QueriesStage(Stage):
    shardable = True

    def measure(self, workspace: Workspace) -> Measurement:
        if not may_have_queries(workspace):
            return Measurement()
        from skillguard.features.triggers.query_checks import check_queries

        return check_queries(workspace)

    def measure_change(self, change: Change) -> Measurement:
        if not may_have_queries(change.head):
            return Measurement()
        from skillguard.features.triggers.query_checks import check_changed_queries

        return check_changed_queries(change)


STAGE = QueriesStage()
