"""Says so when git ignores a skill's recorded routing, which is then passed over."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.model.measurement import Measurement
from skillguard.pipeline.ignored_recordings import ignored_recordings
from skillguard.pipeline.routing.recording import RECORDING_FILE
from skillguard.pipeline.stages import Stage

if TYPE_CHECKING:
    from skillguard.pipeline.workspace import Workspace


class RecordingsStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        paths = (path[: path.rfind("/") + 1] + RECORDING_FILE for path in workspace.skill_paths)
        return Measurement(ignored_recordings(workspace, paths, "it is not replayed"))


STAGE = RecordingsStage()
