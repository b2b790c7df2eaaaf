"""Says so when git ignores a skill's recorded routing, which is then passed over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Measurement
from skillguard.features.triggers.run.recording import RECORDING_FILE
from skillguard.workspace.ignored_recordings import ignored_recordings
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.workspace.workspace import Workspace


class RecordingsStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        paths = (path[: path.rfind("/") + 1] + RECORDING_FILE for path in workspace.skill_paths)
        return Measurement(ignored_recordings(workspace, paths, "it is not replayed"))


STAGE = RecordingsStage()
