"""What the caller's paths mean inside the checked root."""

import os

from skillguard.core.problems import CannotRun
from skillguard.files.tree import Tree
from skillguard.files.worktree import WorkTree


def existing(path: str) -> str:
    for spelling in (path, path.replace("\\", "/")):
        if os.path.isdir(spelling):
            return os.path.realpath(spelling)
        if os.path.lexists(spelling):
            folder, name = os.path.split(spelling)
            return os.path.join(os.path.realpath(folder), name)
    raise CannotRun(f"{path} does not exist", "Give a repository, a folder or a file.")


def relative_to(root: str, target: str) -> str:
    relative = os.path.relpath(target, root).replace(os.sep, "/")
    return "" if relative == "." else relative


def named_file(tree: Tree, path: str) -> tuple[Tree, str]:
    """A file or folder given by a flag, which may lie outside the root: its tree and its path."""
    target = os.path.realpath(existing(path))
    if os.path.join(target, "").startswith(os.path.join(tree.root, "")):
        relative = relative_to(tree.root, target)
        return (WorkTree(tree.root, [relative]) if isinstance(tree, WorkTree) else tree), relative
    if os.path.isdir(target):
        return WorkTree(target), ""
    folder, name = os.path.split(target)
    return WorkTree(folder, [name]), name
