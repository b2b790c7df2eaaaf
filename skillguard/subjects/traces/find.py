"""Finds the traces of a run: those beside the skills, and those that the caller names."""

import os
import posixpath
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillguard.core.problems import CannotRun
from skillguard.files.compression import uncompressed_name
from skillguard.files.tree import Tree
from skillguard.files.worktree import WorkTree
from skillguard.workspace.scope import named_file
from skillguard.workspace.workspace import Workspace

_FOLDER = "/evals/traces/"
_SUFFIXES = (".jsonl", ".json", ".ndjson", ".log", ".txt", ".traj", ".trace")


class TraceFile(NamedTuple):
    tree: Tree
    path: str
    named: bool = False
    """Given by a flag, so the same file serves the base revision and the head."""
    optional: bool = False
    """Merely found in a named folder: if it is not a trace, pass over it in silence."""


def find_traces(workspace: Workspace, named: Sequence[str] = ()) -> list[TraceFile]:
    """The files under any `evals/traces/`; or, given `--traces`, those alone."""
    if not named:
        paths = (path for path in workspace.all_files if _FOLDER in f"/{path}")
        return [
            TraceFile(workspace.tree, path)
            for path in _main_traces(paths)
            if (owner := workspace.owner(path)) is None or owner in workspace.skill_paths
        ]
    found = {
        (trace.tree.root, trace.path): trace
        for name in named
        for trace in named_traces(WorkTree(workspace.tree.root), name)
    }
    return list(found.values())


def named_traces(root: Tree, name: str) -> list[TraceFile]:
    tree, path = named_file(root, name)
    if path and not os.path.isdir(os.path.join(tree.root, path)):
        return [TraceFile(tree, path, named=True)]
    paths = _main_traces(tree.under(path))
    if not paths:
        raise CannotRun(f"{name} holds no trace", "Give a .jsonl or .json file, or its folder.")
    return [TraceFile(tree, path, named=True, optional=True) for path in paths]


def _main_traces(paths: Iterable[str]) -> list[str]:
    """A subagent's file is read with its parent's, not on its own."""
    traces = [path for path in paths if uncompressed_name(path).lower().endswith(_SUFFIXES)]
    homes = {posixpath.splitext(path)[0] for path in traces}
    homes.update(posixpath.dirname(path) for path in traces if "/subagents/" not in path)
    return [
        path
        for path in traces
        if "/subagents/" not in path or path.rpartition("/subagents/")[0] not in homes
    ]
