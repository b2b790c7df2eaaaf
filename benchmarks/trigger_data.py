"""Loads the public trigger data: one checked-out repository in each folder of DATA/repos."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from skillguard.core.settings import Settings
from skillguard.files.worktree import WorkTree
from skillguard.subjects.queries.model import QuerySet
from skillguard.subjects.queries.sets import load_queries
from skillguard.workspace.request import Request
from skillguard.workspace.workspace import Workspace


class Repository(NamedTuple):
    name: str
    workspace: Workspace
    sets: dict[str, QuerySet]


def repositories(data: str) -> Iterator[Repository]:
    for name in sorted(os.listdir(os.path.join(data, "repos"))):
        tree = WorkTree(os.path.join(data, "repos", name))
        workspace = Workspace(tree, Settings(), Request(), [""])
        yield Repository(name, workspace, load_queries(workspace).sets)
