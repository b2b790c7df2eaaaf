"""Finds a workspace's scenario files. Cheap to import: most repositories have none."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from skillguard.subjects.tasks.find import find_scenario_files, is_evals_json, is_yaml
from skillguard.workspace.workspace import Workspace


class ScenarioFile(NamedTuple):
    path: str
    skill: str | None

    @property
    def is_foreign(self) -> bool:
        """The ecosystem's evals.json, which was written for other tools."""
        return is_evals_json(self.path)

    @property
    def runs_path(self) -> str:
        return self._recording("runs")

    @property
    def judges_path(self) -> str:
        return self._recording("judges")

    def _recording(self, kind: str) -> str:
        folder, name = posixpath.split(self.path)
        # The suffix is kept where dropping it could give two files one recording.
        return posixpath.join(folder, "recordings", f"{name.removesuffix('.yaml')}.{kind}.jsonl")


def scenario_files(workspace: Workspace, among: Iterable[str] | None = None) -> list[ScenarioFile]:
    """Those in scope. Naming any file of a skill names its scenarios too."""
    if among is None:
        named = {workspace.owner(path) for path in workspace.scope if path} - {None}
        among = workspace.files
        if named:
            owned = (path for path in workspace.all_files if workspace.owner(path) in named)
            among = {*among, *owned}
    paths = list(among)
    found = set(find_scenario_files(workspace.tree, paths))
    found.update(
        path for path in paths if is_evals_json(path) and _is_beside_skill(workspace, path)
    )
    found.update(path for path in paths if is_yaml(path) and _is_meant_as_one(workspace, path))
    return [ScenarioFile(path, workspace.owner(path)) for path in sorted(found)]


def _is_meant_as_one(workspace: Workspace, path: str) -> bool:
    """Named to `eval`, or with recorded runs: without its marker it must not vanish unnoticed."""
    named = workspace.request.command == "eval" and path in workspace.scope
    return named or workspace.tree.lists(ScenarioFile(path, None).runs_path)


def _is_beside_skill(workspace: Workspace, path: str) -> bool:
    skill = workspace.owner(path)
    inside = posixpath.relpath(path, posixpath.dirname(skill) or ".") if skill else ""
    return inside.lower() in ("evals/evals.json", "evals.json")
