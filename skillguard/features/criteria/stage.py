"""Traces requirements to criteria and tests, in a repository that keeps criteria."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.features.criteria.places import CRITERIA_NAMES, with_ending
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


class CriteriaStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        is_asked_for = workspace.request.command == "criteria"
        if not (is_asked_for or with_ending(workspace.all_files, CRITERIA_NAMES)):
            return Measurement()
        from skillguard.features.criteria.run.matrix import trace

        return trace(workspace)

    def measure_change(self, change: Change) -> Measurement:
        head = self.measure(change.head)
        if not (head.findings or head.sections or with_ending(change.changed, CRITERIA_NAMES)):
            return head
        base = self.measure(change.base)
        before = {
            change.head_path(document["path"]): document["totals"]
            for document in base.sections.get("criteria", ())
            if document["path"]
        }
        for document in head.sections.get("criteria", ()):
            if totals := before.get(document["path"] or ""):
                document["base_totals"] = totals
        return head.against(base)


STAGE = CriteriaStage()
