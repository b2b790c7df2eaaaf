"""Recordings that are on disk, but that git will leave behind."""

from collections.abc import Iterable

from skillguard.core.finding import Finding
from skillguard.workspace.recording_rules import RECORDING_IGNORED
from skillguard.workspace.workspace import Workspace


def ignored_recordings(workspace: Workspace, paths: Iterable[str], effect: str) -> list[Finding]:
    tree = workspace.tree
    message = f"git ignores this recording, so {effect}"
    return [
        RECORDING_IGNORED.at(path, 1, message, key="", skill=workspace.owner(path))
        for path in paths
        if not tree.lists(path) and tree.exists(path)
    ]
