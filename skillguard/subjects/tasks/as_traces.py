"""Recorded task runs as traces, so that coverage and output compliance count them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from skillguard.subjects.constraints.model import Citation, Verdict
from skillguard.subjects.traces.model import Event, Load, TraceSummary

if TYPE_CHECKING:
    from skillguard.subjects.tasks.recorded import Trial
    from skillguard.subjects.tasks.run import Run
    from skillguard.workspace.workspace import Workspace

_MARK = "/recordings/tasks/"


class RunTrace:
    def __init__(self, run: Run, skills: Mapping[str, str]) -> None:
        """`skills` are the paths of those that were installed, by name."""
        self.run = run
        self._skills = skills

    def __iter__(self) -> Iterator[Event]:
        active: tuple[str, ...] = ()
        for event in self.run.events:
            skill = self._skills.get(event.skill, event.skill)
            if event.kind == "load":
                active = (*(other for other in active if other != skill), skill)
            yield event._replace(
                skill=skill, skills=active, source=self.run.path, line=self.run.line
            )

    def judged(self) -> dict[str, Verdict]:
        """What a judge decided about the skill's instructions, by their ids."""
        run, verdicts = self.run, {}
        for id, (status, step) in run.conduct.items():
            cited = (Citation(run.path, run.line, "behaviour", f"step {step}"),) if step else ()
            reason = "a model judged so" if step else "a model found no evidence"
            verdicts[id] = Verdict(status, "replayed", reason, cited, "model")
        return verdicts

    @property
    def summary(self) -> TraceSummary:
        from hashlib import sha256

        run = self.run
        loaded = (self._skills.get(name, name) for name in sorted(run.loaded))
        return TraceSummary(
            run.path,
            "skillguard-task",
            sha256(repr(run.events).encode()).hexdigest(),
            len(run.events),
            tuple(Load(skill, run.path, run.line, None) for skill in loaded),
            None,
            (),
            run.agent,
            run.client_version,
        )


def tried_skills(workspace: Workspace) -> set[str]:
    """Those that were on offer in a current run, loaded or not."""
    return {trial.task.skill for trial in _trials(workspace) if trial.runs("with")}


def task_traces(workspace: Workspace) -> list[RunTrace]:
    """The current runs that loaded a skill."""
    if not (trials := _trials(workspace)):
        return []
    from skillguard.subjects.tasks.recorded import recorded_in

    neighbours = recorded_in(workspace).material.neighbours
    return [
        RunTrace(run, skills)
        for trial in trials
        for skills in [neighbours(trial.task.skill)]
        for run in trial.runs("with")
        if run.loaded
    ]


def _trials(workspace: Workspace) -> list[Trial]:
    if not any(_MARK in path for path in workspace.all_files):
        return []
    from skillguard.subjects.tasks.recorded import recorded_in

    return [trial for trials in recorded_in(workspace).trials.values() for trial in trials]
