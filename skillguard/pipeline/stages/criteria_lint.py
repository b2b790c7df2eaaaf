"""The static checks of criteria and .feature files. The hooks run them too."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillguard.model.measurement import Measurement
from skillguard.pipeline.stages import Stage

if TYPE_CHECKING:
    from skillguard.model.finding import Finding
    from skillguard.pipeline.change import Change
    from skillguard.pipeline.criteria.linting import Linted
    from skillguard.pipeline.workspace import Workspace

CRITERIA_NAMES = ("criteria.yaml", "criteria.yml", "criteria.json")
_LINTED = (*CRITERIA_NAMES, ".feature")


class CriteriaLintStage(Stage):
    shardable = True

    def measure(self, workspace: Workspace) -> Measurement:
        return Measurement(_findings(workspace, _lint(workspace, _paths(workspace))))

    def measure_change(self, change: Change) -> Measurement:
        head, base = change.head, change.base
        paths = _paths(head)
        everything = head.settings.text != base.settings.text
        touched = set(paths) if everything else change.changed.intersection(paths)
        old = _lint(head, [path for path in paths if path not in touched])
        origins = sorted(filter(None, map(change.base_path, touched)))
        return Measurement(
            _findings(head, [*old, *_lint(head, sorted(touched))]),
            base_findings=_findings(base, [*old, *_lint(base, origins)]),
        )


def with_ending(paths: Iterable[str], endings: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path.lower().endswith(endings)]


def named_data_files(workspace: Workspace) -> list[str]:
    """Handed to `criteria` by name, a criteria file may be called anything."""
    named = sorted(workspace.scope) if workspace.request.command == "criteria" else ()
    return list(filter(workspace.tree.lists, with_ending(named, (".yaml", ".yml", ".json"))))


def _paths(workspace: Workspace) -> list[str]:
    # A hook names each of its files, so the size of the repository need not matter.
    names_files = all(map(workspace.tree.lists, workspace.scope))
    found = with_ending(workspace.scope if names_files else workspace.tree.files, _LINTED)
    paths = {path for path in found if workspace.in_scope(path) and workspace.includes(path)}
    paths.update(named_data_files(workspace))
    if workspace.request.command == "criteria" and "" not in workspace.scope:
        from skillguard.pipeline.criteria.files import all_criteria, in_scope

        paths.update(file.path for file in in_scope(workspace, all_criteria(workspace)[0]))
    return sorted(filter(workspace.in_shard, paths))


def _lint(workspace: Workspace, paths: list[str]) -> list[Linted]:
    if not paths:
        return []
    from skillguard.pipeline.criteria.linting import lint_file

    return [lint_file(workspace, path) for path in paths]


def _findings(workspace: Workspace, results: list[Linted]) -> list[Finding]:
    if not results:
        return []
    from skillguard.pipeline.criteria.linting import findings_in

    return findings_in(workspace, results)


STAGE = CriteriaLintStage()
