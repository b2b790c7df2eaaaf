"""Which runs are missing or stale, and what making them may cost."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skillguard.clients.agents.find import Agent
from skillguard.features.tasks.earlier import Earlier
from skillguard.features.tasks.running.options import NEEDS_SET_UP, Options
from skillguard.features.tasks.section import Side
from skillguard.features.tasks.settings import TasksSettings
from skillguard.subjects.tasks.recorded import Trial, recorded_in
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.tasks.task import CLAUDE_CODE, Task
from skillguard.workspace.workspace import Workspace


class Wanted(NamedTuple):
    """One run to make."""

    trial: Trial
    side: Side
    number: int
    model: str
    why: str


class Plan:
    def __init__(
        self,
        workspace: Workspace,
        agents: Sequence[Agent],
        options: Options,
        earlier: Earlier | None,
    ) -> None:
        self.workspace = workspace
        self.agents = {agent.name: agent for agent in agents}
        self.options = options
        self.earlier = earlier
        self.recorded = recorded_in(workspace)
        self.skipped: Counter[str] = Counter()
        """Tasks that are not run, by the reason."""
        self.trials: list[Trial] = []
        self.kept: dict[str, list[Run]] = {}
        """By recording, the runs that stand."""
        self.wanted: list[Wanted] = []
        every = [trial for trials in self.recorded.trials.values() for trial in trials]
        self._recorded_models = {
            name: _model_in(
                run
                for trial in every
                if trial.agent == name and not _own_model(trial)
                for run in (*trial.current, *trial.stored)
            )
            for name in self.agents
        }
        for task in filter(options.wants, self.recorded.catalogue.tasks):
            if workspace.in_shard(task.stem):
                self._add(task)
        # Each task's first runs come first, so that an interrupted test has tried them all.
        self.wanted.sort(key=lambda wanted: wanted.number)

    def _add(self, task: Task) -> None:
        reason = task.blocked
        if task.setup and not self.options.set_up:
            reason = reason or NEEDS_SET_UP
        wanted: list[Wanted] = []
        for agent in self.agents:
            trial = self.recorded.trial(task, agent)
            self.trials.append(trial)
            self.kept[trial.path] = []
            wanted += self._missing(trial)
        if reason and wanted:
            self.skipped[reason] += 1
        else:
            self.wanted += wanted

    def _missing(self, trial: Trial) -> Iterator[Wanted]:
        task, options, model = trial.task, self.options, self._model(trial)
        count = options.runs or task.runs or self.settings(task).runs
        compared: Side = "base" if self.earlier and self.earlier.skill(task) else "without"
        for side in ("with", compared):
            have = self._standing(trial, side)
            alike = [] if options.again else [run for run in have if run.asked_model == model]
            self.kept[trial.path] += alike
            taken = {run.number for run in alike}
            free = [number for number in range(1, count + 1) if number not in taken]
            why = self._why(trial, side, bool(have and not alike))
            lost = {run.number for run in trial.current if run.fault and run.arm == side} - taken
            for number in sorted(lost.union(free[: max(0, count - len(alike))])):
                yield Wanted(trial, side, number, model, why)

    def _standing(self, trial: Trial, side: Side) -> list[Run]:
        if side != "base":
            return [run for run in trial.current if run.arm == side and not run.fault]
        assert self.earlier is not None
        runs = (*self.earlier.committed(trial), *self.earlier.kept(trial))
        return list({run.number: run for run in runs}.values())

    def _model(self, trial: Trial) -> str:
        choices = (
            self.options.model or None,
            _model_in(trial.current),
            _own_model(trial) or None,
            _model_in(trial.stored),
        )
        return next((one for one in choices if one is not None), self.model_of(trial.agent))

    def model_of(self, agent: str) -> str:
        """Without --model, recordings go on with the one that they were made with."""
        return self.options.model or self._recorded_models[agent] or ""

    def _why(self, trial: Trial, side: Side, is_replaced: bool) -> str:
        if is_replaced:
            return "--again" if self.options.again else "another model"
        if side == "base":
            return "at the base"
        if any(run.fault and run.arm == side for run in trial.current):
            return "a fault last time"
        has_stale = any(run.arm == side and run not in trial.current for run in trial.stored)
        if has_stale and trial.stale_because:
            return trial.stale_because
        return "its prompt changed" if self.recorded.was_reworded(trial.task) else "new"

    def settings(self, task: Task) -> TasksSettings:
        return self.workspace.settings.table(TasksSettings, task.skill)


def _own_model(trial: Trial) -> str:
    return trial.task.for_claude_code.model if trial.agent == CLAUDE_CODE else ""


def _model_in(runs: Iterable[Run]) -> str | None:
    """Empty for the client's default, and None if no model made any."""
    return next((run.asked_model for run in runs if not (run.fault or run.scripted)), None)
