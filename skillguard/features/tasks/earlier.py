"""The runs that a task had, or was given, with its skill as it is at --base."""

from skillguard.subjects.tasks.recorded import Recorded, Trial, recorded_in
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.tasks.task import Task
from skillguard.workspace.change import Change


class Earlier:
    def __init__(self, change: Change, head: Recorded) -> None:
        self.change = change
        self._head = head
        self._base = recorded_in(change.base)
        self._trials: dict[tuple[str, str, str], list[Trial]] = {}
        for trial in (trial for trials in self._base.trials.values() for trial in trials):
            key = change.head_path(trial.task.skill), trial.task.prompt, trial.agent
            self._trials.setdefault(key, []).append(trial)

    def skill(self, task: Task) -> str | None:
        """The path at the base of the task's skill, if it was there and differed."""
        path = self.change.base_path(task.skill)
        if path is None or path not in self.change.base.all_skill_paths:
            return None
        return None if self.digest(path) == self._head.material.skill(task.skill) else path

    def digest(self, base_path: str) -> str:
        return self._base.material.skill(base_path)

    def committed(self, trial: Trial) -> list[Run]:
        """Those in the base's own recordings."""
        given = self._head.material.given(trial.task)
        found = self._trials.get((trial.task.skill, trial.task.prompt, trial.agent), [])
        # Tasks that share a prompt and inputs are told apart by their ids.
        found.sort(key=lambda one: one.task.id != trial.task.id)
        runs = ([run for run in one.runs("with") if run.given == given] for one in found)
        return next(filter(None, runs), [])

    def kept(self, trial: Trial) -> list[Run]:
        """Those in the head's recordings, which `test --base` made or left there."""
        path = self.skill(trial.task)
        wanted = (path and self.digest(path), self._head.material.given(trial.task))
        return [run for run in trial.stored if (run.skill, run.given) == wanted and not run.fault]

    def runs(self, trial: Trial) -> list[Run]:
        """Another model's runs would measure the models, and not the change."""
        models = {(run.asked_model, run.scripted) for run in trial.runs("with")}
        alike = (
            [run for run in runs if not models or (run.asked_model, run.scripted) in models]
            for runs in (self.kept(trial), self.committed(trial))
        )
        return max(alike, key=len)
