"""Where a skill's recorded routing is kept, and the router that replays it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillguard.core.skill import Skill
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.features.triggers.index import LexicalIndex
    from skillguard.features.triggers.recorded import RecordedRouter

RECORDING_FILE = "evals/recordings/triggers.jsonl"
_MOST_NAMED = 6


def has_recording(workspace: Workspace, skill: Skill) -> bool:
    return workspace.tree.lists(skill.file(RECORDING_FILE))


def recorded_router(workspace: Workspace, index: LexicalIndex) -> RecordedRouter:
    from skillguard.features.triggers.recorded import RecordedRouter
    from skillguard.features.triggers.recorded_file import TriggerRecording, read_trigger_recording

    def read(path: str) -> TriggerRecording:
        return read_trigger_recording(workspace.tree, workspace.skill(path).file(RECORDING_FILE))

    return RecordedRouter(index, read)


def refresh_command(skill_paths: Iterable[str]) -> str:
    """To run in the checked root. With no paths too, it asks only what is stale or missing."""
    folders = sorted({os.path.dirname(path) or "." for path in skill_paths})
    named = ["./" * folder.startswith("-") + folder for folder in folders]
    named = named if len(named) <= _MOST_NAMED else []
    return shlex.join(["skillguard", "triggers", *named, "--record", "--model", "MODEL"])
