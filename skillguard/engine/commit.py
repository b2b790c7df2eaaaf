"""What a hook answers for: the files that it is handed, and what the commit breaks elsewhere."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding
from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.settings import SETTINGS_FILE
from skillguard.engine.read_settings import load_settings
from skillguard.engine.run import judge, report_of
from skillguard.engine.stages import static_stages
from skillguard.files.git import GitFailed, git_fields
from skillguard.files.worktree import StagedTree, WorkTree, find_upwards
from skillguard.workspace.request import Request
from skillguard.workspace.scope import relative_to
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report


def check_commit(hook: str, request: Request) -> list[tuple[str, Report]]:
    """A report for each root, by its folder. The paths are those that pre-commit handed over."""
    top = os.getcwd()
    by_root: dict[str, set[str]] = {top: set()}
    for path in map(os.path.abspath, request.paths):
        nearest = find_upwards(os.path.dirname(path), SETTINGS_FILE, ".git") or top
        root = nearest if nearest.startswith(os.path.join(top, "")) else top
        by_root.setdefault(root, set()).add(relative_to(root, path))
    return [
        (relative_to(top, root), _check_root(hook, request, root, handed))
        for root, handed in sorted(by_root.items())
    ]


def _check_root(hook: str, request: Request, root: str, handed: set[str]) -> Report:
    tree: WorkTree = StagedTree(root)
    if not all(map(tree.lists, handed)):  # `pre-commit run --files` can name any file.
        tree = WorkTree(root)
    settings = load_settings(WorkTree(root), request)
    before = os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"
    everything = Workspace(tree, settings, request, [""])
    # Being handed a fixture is not the same as a user naming it.
    handed = set(filter(everything.includes, handed))
    workspace = Workspace(tree, settings, request, sorted(handed | _dependants(everything, before)))
    outcome = judge(workspace, static_stages(hook))
    findings = [finding for finding in outcome.findings if finding.path in handed]
    if len(findings) < len(outcome.findings):
        broken = _newly_broken(workspace, hook, before)
        findings += [f for f in outcome.findings if f.path not in handed and _identity(f) in broken]
    return report_of(workspace, outcome._replace(findings=findings))


def _dependants(workspace: Workspace, before: str) -> set[str]:
    """The skills that may rely on a file or a name that the commit takes away."""
    deleted, renames_a_skill = _removals(workspace.tree.root, before)
    hints = {part.encode(errors="replace") for path in deleted for part in path.split("/")[-2:]}
    if renames_a_skill:
        hints.add(b"related-skills")
    found = {owner for path in deleted if (owner := workspace.owner(path))}
    for path in workspace.all_skill_paths if hints else ():
        with suppress(BadFile):
            # Past a few hundred names, linting every skill is quicker than searching each.
            if len(hints) > 300 or any(map(workspace.tree.read_bytes(path).__contains__, hints)):
                found.add(path)
    return found


def _removals(root: str, before: str) -> tuple[list[str], bool]:
    """The files deleted, and whether a skill's name may have gone."""
    after = os.environ.get("PRE_COMMIT_TO_REF")
    diff = (
        "diff",
        f"{before}...{after}" if after else "--cached",
        "-z",
        "--relative",
        "--name-only",
        "--no-renames",
    )
    try:
        deleted = git_fields(root, *diff, "--diff-filter=D")
        renamed = git_fields(root, *diff, "--diff-filter=DM", "-G^name:", "--", "*SKILL.md")
    except GitFailed:
        return [], False
    return deleted, bool(renamed)


def _newly_broken(workspace: Workspace, hook: str, before: str) -> set[tuple[str, int, str]]:
    request = workspace.request._replace(base=before)
    again = Workspace(workspace.tree, workspace.settings, request, sorted(workspace.scope))
    try:
        findings = judge(again, static_stages(hook)).findings
    except CannotRun:  # The first commit has nothing before it.
        return set()
    return {_identity(finding) for finding in findings if finding.new}


def _identity(finding: Finding) -> tuple[str, int, str]:
    return finding.path, finding.line, finding.message
