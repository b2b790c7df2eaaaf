"""A workspace's tasks beside their recorded runs, sorted into those that count and the rest."""

import posixpath
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from skillguard.core.problems import BadFile
from skillguard.subjects.tasks.catalogue import Catalogue
from skillguard.subjects.tasks.material import Material
from skillguard.subjects.tasks.places import recordings_folder
from skillguard.subjects.tasks.recordings import read_runs
from skillguard.subjects.tasks.run import Arm, Run
from skillguard.subjects.tasks.task import Task
from skillguard.workspace.workspace import Workspace


class Trial(NamedTuple):
    """One task in one agent."""

    task: Task
    agent: str
    stored: tuple[Run, ...] = ()
    current: tuple[Run, ...] = ()
    """Those made with today's inputs and skill, faults included."""
    stale_because: str = ""
    """Set if it has runs with the skill, and none of them is current."""

    @property
    def path(self) -> str:
        return f"{self.task.stem}.{self.agent}.jsonl"

    def runs(self, arm: Arm) -> list[Run]:
        """Those that count: of one model, even if a change of model was interrupted."""
        sound = [run for run in self.current if not run.fault]
        return [run for run in sound if run.arm == arm and run.asked_model == sound[0].asked_model]


class Recorded:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.catalogue = Catalogue(workspace)
        self.material = Material(workspace, self.catalogue)
        self.problems: dict[str, tuple[BadFile, str]] = {}
        """By path, each recording that cannot be read, and its skill."""
        self.trials = {task.stem: list(self._trials(task)) for task in self.catalogue.tasks}

    @cached_property
    def orphans(self) -> dict[str, str]:
        """Recordings whose prompt no task has any more, with the id that their task had."""
        files = self.catalogue.all_files
        stems = {task.stem for file in files for task in file.tasks}
        folders = {recordings_folder(file.path, file.format) for file in self.catalogue.files}
        # A task that cannot be read today may be mended tomorrow.
        folders -= {
            recordings_folder(file.path, file.format)
            for file in files
            if file.problem or any(note.kind == "invalid" for note in file.notes)
        }
        found = {}
        for path in (path for folder in sorted(folders) for path in self._stored[folder]):
            if path.rsplit(".", 2)[0] not in stems:
                try:
                    found[path] = read_runs(self._workspace.tree, path)[0].task
                except (BadFile, IndexError):
                    continue
        return found

    def was_reworded(self, task: Task) -> bool:
        folder = posixpath.dirname(task.stem)
        return any(id == task.id and p.startswith(folder) for p, id in self.orphans.items())

    @cached_property
    def _stored(self) -> dict[str, list[str]]:
        folders = {recordings_folder(file.path, file.format) for file in self.catalogue.all_files}
        under = self._workspace.tree.under
        return {one: [path for path in under(one) if path.endswith(".jsonl")] for one in folders}

    def trial(self, task: Task, agent: str) -> Trial:
        """Raises BadFile."""
        stored = read_runs(self._workspace.tree, Trial(task, agent).path)
        reasons = [self._staleness(task, run) for run in stored]
        current = tuple(run for run, reason in zip(stored, reasons, strict=True) if not reason)
        aided = [reason for run, reason in zip(stored, reasons, strict=True) if run.arm == "with"]
        return Trial(task, agent, tuple(stored), current, aided[0] if aided and all(aided) else "")

    def _trials(self, task: Task) -> Iterator[Trial]:
        for path in self._stored[posixpath.dirname(task.stem)]:
            if path.startswith(f"{task.stem}."):
                try:
                    yield self.trial(task, path[len(task.stem) + 1 : -len(".jsonl")])
                except BadFile as problem:
                    self.problems[path] = problem, task.skill

    def _staleness(self, task: Task, run: Run) -> str:
        if run.given != self.material.given(task):
            return "its input files or set-up changed"
        if run.arm == "with" and run.skill != self.material.skill(task.skill):
            return "the skill changed"
        neighbours = self.material.neighbours(task.skill) if run.others else {}
        for name, digest in run.others.items():
            if name not in neighbours or self.material.skill(neighbours[name]) != digest:
                return f"{name}, which it loaded, changed"
        return ""


@lru_cache(maxsize=2)
def recorded_in(workspace: Workspace) -> Recorded:
    """The head's and the base's are read once for all the stages."""
    return Recorded(workspace)
