"""Works out the checked root, and what the caller's paths mean inside it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from skillguard.model.problems import CannotRun
from skillguard.read.settings import SETTINGS_FILE, read_settings
from skillguard.read.tree import Tree
from skillguard.read.worktree import WorkTree, find_upwards


def locate(paths: Sequence[str]) -> tuple[str, list[str]]:
    """The root, and each path relative to it ("" for the root itself)."""
    targets = [_existing(path) for path in paths]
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


def _existing(path: str) -> str:
    for spelling in (path, path.replace("\\", "/")):
        if os.path.isdir(spelling):
            return os.path.realpath(spelling)
        if os.path.lexists(spelling):
            folder, name = os.path.split(spelling)
            return os.path.join(os.path.realpath(folder), name)
    raise CannotRun(f"{path} does not exist", "Give a repository, a folder or a file.")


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


def relative_to(root: str, target: str) -> str:
    relative = os.path.relpath(target, root).replace(os.sep, "/")
    return "" if relative == "." else relative


def named_file(tree: Tree, path: str) -> tuple[Tree, str]:
    """A file or folder given by a flag, which may lie outside the root: its tree and its path."""
    target = os.path.realpath(_existing(path))
    if os.path.join(target, "").startswith(os.path.join(tree.root, "")):
        relative = relative_to(tree.root, target)
        return (WorkTree(tree.root, [relative]) if isinstance(tree, WorkTree) else tree), relative
    if os.path.isdir(target):
        return WorkTree(target), ""
    folder, name = os.path.split(target)
    return WorkTree(folder, [name]), name
