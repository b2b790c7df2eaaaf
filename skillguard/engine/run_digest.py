"""What a shard ran on, so that `merge` can refuse the parts of different runs."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.problems import BadFile
from skillguard.files.git import GitFailed, git, git_fields
from skillguard.text.digest import digest

if TYPE_CHECKING:
    from skillguard.engine.report_shape import RunEntry
    from skillguard.workspace.workspace import Workspace


def run_digest(workspace: Workspace) -> RunEntry:
    request, tree = workspace.request, workspace.tree
    commit, edited, tracked = "", set(), set()
    with suppress(GitFailed):
        commit = git(tree.root, "rev-parse", "--verify", "HEAD").decode().strip()
        edited = set(git_fields(tree.root, "diff", "--relative", "--name-only", "-z", "HEAD", "--"))
        tracked = set(git_fields(tree.root, "ls-files", "-z"))
    # Of files that git does not know, not every one: another shard's report may be among them.
    untracked = (path for path in workspace.all_files if path not in tracked)
    edited.update(path for path in untracked if path.endswith("SKILL.md") or "evals/" in path)
    flags = (
        sorted(workspace.scope),
        request.profile or "auto",
        request.router,
        request.queries,
        sorted(request.select),
        sorted(request.ignore),
        request.baseline,
        request.other_flags,
    )
    return {
        "commit": commit,
        "files": digest(*(digest(path, _content(workspace, path)) for path in sorted(edited))),
        "settings": digest(workspace.settings.text),
        "flags": digest(repr(flags)),
    }


def _content(workspace: Workspace, path: str) -> str:
    state = ""
    with suppress(BadFile), workspace.tree.open(path) as file:
        while chunk := file.read(1 << 20):
            state = digest(state, chunk)
    return state
