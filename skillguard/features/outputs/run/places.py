"""Where each skill's responses are kept."""

import re
from typing import NamedTuple

from skillguard.core.skill import Skill
from skillguard.workspace.workspace import Workspace

RECORDING = "evals/recordings/outputs.jsonl"
_RUN = re.compile(r"(?:(.*)/)?iteration-(\d{1,9})/((?:[^/]+/)*?)outputs/")
_BASELINES = frozenset({"without_skill", "without-skill", "old_skill", "old-skill", "baseline"})


class _Run(NamedTuple):
    home: str
    iteration: int
    folder: str


def workspace_runs(workspace: Workspace) -> dict[str, list[list[str]]]:
    """By skill, the files of each run with the skill in a workspace's latest iteration."""
    runs: dict[_Run, list[str]] = {}
    for path in workspace.all_files:
        found = _RUN.match(path) if "iteration-" in path else None
        if found and _BASELINES.isdisjoint(found[3].lower().split("/")):
            runs.setdefault(_Run(found[1] or "", int(found[2]), found[0]), []).append(path)
    latest = {run.home: run.iteration for run in sorted(runs)}
    skills = {home: _skill_of(workspace, home) for home in latest}
    by_skill: dict[str, list[list[str]]] = {}
    for run, paths in runs.items():
        if run.iteration == latest[run.home] and (skill := skills[run.home]):
            by_skill.setdefault(skill, []).append(paths)
    return by_skill


def _skill_of(workspace: Workspace, home: str) -> str | None:
    """A workspace lies inside its skill, or is named after it, as in `pdf-workspace`."""
    beside = home.removesuffix("-workspace") + "/SKILL.md"
    if workspace.tree.lists(beside):
        return beside
    name = home.rpartition("/")[2].removesuffix("-workspace")
    named = [skill.path for skill in workspace.catalogue if name in _names(skill)]
    return named[0] if len(named) == 1 else workspace.owner(home)


def _names(skill: Skill) -> tuple[str, str]:
    return skill.name, skill.folder.rpartition("/")[2] or skill.name
