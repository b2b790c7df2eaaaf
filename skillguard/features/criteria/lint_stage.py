"""The static checks of criteria and .feature files. The hooks run them too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.features.criteria.places import CRITERIA_NAMES, named_data_files, with_ending
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.core.finding import Finding
    from skillguard.features.criteria.run.linting import Linted
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace

_LINTED = (*CRITERIA_NAMES, ".feature")


class CriteriaLintStage(Stage):
    shardable = True

    def measure(self, workspace: Workspace) -> Measurement:
        paths = _paths(workspace)
        linted = _lint(workspace, list(filter(workspace.in_shard, paths)))
        return _measurement(workspace, paths, linted)

    def measure_change(self, change: Change) -> Measurement:
        head, base = change.head, change.base
        every = _paths(head)
        paths = list(filter(head.in_shard, every))
        everything = head.settings.text != base.settings.text
        touched = set(paths) if everything else change.changed.intersection(paths)
        old = _lint(head, [path for path in paths if path not in touched])
        origins = sorted(filter(None, map(change.base_path, touched)))
        after = _measurement(head, every, [*old, *_lint(head, sorted(touched))])
        return after.against(_measurement(base, _paths(base), [*old, *_lint(base, origins)]))


def _measurement(workspace: Workspace, paths: list[str], linted: list[Linted]) -> Measurement:
    features = with_ending(paths, (".feature",)) if workspace.is_first_shard else []
    return Measurement(
        _findings(workspace, linted),
        evidence=[Evidence("feature file", path, is_test=False) for path in features],
        checked=[Checked({"criteria"}, set(filter(workspace.in_shard, paths)))],
    )


def _paths(workspace: Workspace) -> list[str]:
    # A hook names each of its files, so the size of the repository need not matter.
    names_files = all(map(workspace.tree.lists, workspace.scope))
    found = with_ending(workspace.scope if names_files else workspace.tree.files, _LINTED)
    paths = {path for path in found if workspace.in_scope(path) and workspace.includes(path)}
    paths.update(named_data_files(workspace))
    if workspace.request.command == "criteria" and "" not in workspace.scope:
        from skillguard.features.criteria.run.files import all_criteria, in_scope

        paths.update(file.path for file in in_scope(workspace, all_criteria(workspace)[0]))
    return sorted(paths)


def _lint(workspace: Workspace, paths: list[str]) -> list[Linted]:
    if not paths:
        return []
    from skillguard.features.criteria.run.linting import lint_file

    return [lint_file(workspace, path) for path in paths]


def _findings(workspace: Workspace, results: list[Linted]) -> list[Finding]:
    if not results:
        return []
    from skillguard.features.criteria.run.linting import findings_in

    return findings_in(workspace, results)


STAGE = CriteriaLintStage()
