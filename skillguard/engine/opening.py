"""Works out the checked root, and opens it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from skillguard.core.problems import CannotRun
from skillguard.core.settings import SETTINGS_FILE
from skillguard.engine.read_settings import load_settings, read_settings
from skillguard.files.worktree import WorkTree, find_upwards
from skillguard.workspace.request import Request
from skillguard.workspace.scope import existing, relative_to
from skillguard.workspace.workspace import Workspace


def open_workspace(request: Request) -> Workspace:
    """The files on disk."""
    root, scope = locate(request.paths)
    tree = WorkTree(root, scope)
    return Workspace(tree, load_settings(tree, request), request, scope)


def locate(paths: Sequence[str]) -> tuple[str, list[str]]:
    """The root, and each path relative to it ("" for the root itself)."""
    targets = [existing(path) for path in paths]
    folders = [target if os.path.isdir(target) else os.path.dirname(target) for target in targets]
    try:
        common = os.path.commonpath(folders)
    except ValueError:
        raise CannotRun("the paths are on different drives", "Check one at a time.") from None
    root = find_upwards(common, ".git", SETTINGS_FILE) or _root_outside_a_project(common)
    return root, [relative_to(root, each) for each in (*targets, *_linked_folders(root, targets))]


def _linked_folders(root: str, targets: Sequence[str]) -> Iterator[str]:
    """Clients' folders often hold only links to skills that are kept elsewhere in the root."""
    for target in targets:
        if target != root and os.path.isdir(target):
            with suppress(OSError), os.scandir(target) as entries:
                links = (os.path.realpath(entry) for entry in entries if entry.is_symlink())
                yield from (
                    real for real in links if real.startswith(root + os.sep) and os.path.isdir(real)
                )


def _root_outside_a_project(common: str) -> str:
    """The folder given, unless that is one skill of a collection: its folder's name matters."""
    project = find_upwards(common, "pyproject.toml")
    if project and read_settings(WorkTree(project)).path:
        return project
    if not os.path.lexists(os.path.join(common, "SKILL.md")):
        return common
    parent = os.path.dirname(common)
    collection = "skills" in (os.path.basename(parent), os.path.basename(os.path.dirname(parent)))
    return parent if collection else common
