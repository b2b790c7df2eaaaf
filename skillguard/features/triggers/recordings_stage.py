"""Accounts for the files of queries and of recorded routing: those in use, and those not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.finding import Gap
from skillguard.core.measurement import Measurement
from skillguard.core.skill import folder_prefix
from skillguard.features.triggers.run.recording import RECORDING_FILE
from skillguard.subjects.queries.candidates import may_have_queries
from skillguard.workspace.ignored_recordings import ignored_recordings
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.workspace import Workspace


class RecordingsStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        paths = [folder_prefix(path) + RECORDING_FILE for path in workspace.skill_paths]
        findings = ignored_recordings(workspace, paths, "it is not replayed")
        if workspace.request.command != "check" or not may_have_queries(workspace):
            return Measurement(findings, used=paths)
        from skillguard.subjects.queries.sets import query_files

        files = query_files(workspace)
        advice = "Move it to the skill's evals/ folder, or list it under `exclude`."
        unread = Gap(
            "unused-queries",
            "labelled queries that were not run",
            "",
            tuple(filter(workspace.in_scope, files.passed_over())),
            "file",
            blocks_when_strict=False,
            advice=advice,
        )
        return Measurement(findings, gaps=[unread], used=[*paths, *files.in_use()])


STAGE = RecordingsStage()
