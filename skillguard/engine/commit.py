"""What a hook answers for: the files that it is handed, and what the commit breaks elsewhere."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding
from skillguard.core.problems import CannotRun
from skillguard.core.settings import SETTINGS_FILE
from skillguard.engine.read_settings import load_settings
from skillguard.engine.run import Outcome, judge, report_of
from skillguard.engine.stages import static_stages
from skillguard.files.worktree import StagedTree, WorkTree, find_upwards
from skillguard.workspace.commit import Commit
from skillguard.workspace.request import Request
from skillguard.workspace.scope import relative_to
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.workspace.stage import Stage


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
    commit = Commit(root)
    stages = static_stages(hook)
    everything = Workspace(tree, settings, request, [""])
    # Being handed a fixture is not the same as a user naming it.
    handed = set(filter(everything.includes, handed))
    dependants = {path for stage in stages for path in stage.dependants(everything, commit)}
    workspace = Workspace(tree, settings, request, sorted(handed | dependants))
    outcome = judge(workspace, stages)
    findings = [finding for finding in outcome.findings if finding.path in handed]
    if suspects := stages if dependants else _finding_fault_elsewhere(stages, outcome, handed):
        plain = {_identity(finding): finding for finding in outcome.findings}
        for finding in _newly_broken(workspace, suspects, commit.before):
            if _identity(finding) not in plain:  # It shows only beside the last commit.
                findings.append(finding._replace(new=None))
            elif finding.path not in handed:
                findings.append(plain[_identity(finding)])
    return report_of(workspace, outcome._replace(findings=findings))


def _finding_fault_elsewhere(
    stages: list[Stage], outcome: Outcome, handed: set[str]
) -> list[Stage]:
    """Only these have to measure the last commit too, to tell whether their findings are new."""
    rules = {f.rule for f in outcome.findings if f.path not in handed and f.severity != "info"}
    found = [rules & {f.rule for f in each.findings} for each in outcome.measurements]
    if rules.difference(*found):  # The engine's own findings rest on every stage.
        return stages
    return [stage for stage, own in zip(stages, found, strict=True) if own]


def _newly_broken(workspace: Workspace, stages: list[Stage], before: str) -> list[Finding]:
    request = workspace.request._replace(base=before)
    again = Workspace(workspace.tree, workspace.settings, request, sorted(workspace.scope))
    try:
        findings = judge(again, stages).findings
    except CannotRun:  # The first commit has nothing before it.
        return []
    # Whether the gate itself got weaker is for the reviewer of the pull request.
    return [f for f in findings if f.new and f.rule.group != "gate"]


def _identity(finding: Finding) -> tuple[str, int, str]:
    return finding.path, finding.line, finding.message
