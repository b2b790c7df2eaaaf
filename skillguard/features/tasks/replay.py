"""Grades the recorded runs of one revision. No client is started."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Gap, invalid_file
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.features.tasks import caveats, gate
from skillguard.features.tasks.evidence import task_evidence
from skillguard.features.tasks.scores import Scored
from skillguard.features.tasks.settings import TasksSettings
from skillguard.features.tasks.summary import skill_section
from skillguard.subjects.tasks.places import recordings_folder
from skillguard.subjects.tasks.recorded import Trial, recorded_in
from skillguard.subjects.tasks.task import Task, TaskFile
from skillguard.workspace.ignored_recordings import ignored_recordings

if TYPE_CHECKING:
    from skillguard.features.sections import SkillSections
    from skillguard.features.tasks.earlier import Earlier
    from skillguard.features.tasks.section import CaseStatus, Side, TasksSection
    from skillguard.subjects.tasks.run import Run
    from skillguard.workspace.workspace import Workspace

_TEST = "skillguard test"


class Replay:
    def __init__(self, workspace: Workspace, earlier: Earlier | None = None) -> None:
        self._workspace = workspace
        self._earlier = earlier
        self._recorded = recorded_in(workspace)
        self._files = self._recorded.catalogue.files
        self._tasks = self._recorded.catalogue.tasks
        self._statuses = {task.stem: self._status(task) for task in self._tasks}

    def measurement(self) -> Measurement:
        workspace, findings = self._workspace, list(self._file_findings())
        by_skill: dict[str, list[Task]] = {
            file.skill: [] for file in self._files if file.skill in workspace.skill_paths
        }
        for task in self._tasks:
            by_skill.setdefault(task.skill, []).append(task)
        sections: dict[str, TasksSection] = {}
        evidence: list[Evidence] = []
        for skill, tasks in by_skill.items():
            scored = {task.stem: self._scored(task) for task in tasks}
            trials, given = self._recorded.trials, self._recorded.material.given
            evidence += (
                task_evidence(task, given(task), trials[task.stem], scored[task.stem])
                for task in tasks
            )
            sections[skill] = skill_section(tasks, scored, self._statuses, self._not_applied(skill))
            if found := self._caveats(tasks, [one for some in scored.values() for one in some]):
                sections[skill]["caveats"] = found
            accepted = [one for task in tasks if not task.draft for one in scored[task.stem]]
            settings = workspace.settings.table(TasksSettings, skill)
            findings += gate.case_findings(skill, sections[skill])
            if not all(task.draft for task in tasks):
                findings += gate.figure_findings(skill, accepted, settings)
        skills: dict[str, SkillSections] = {path: {"tasks": one} for path, one in sections.items()}
        return Measurement(
            findings,
            skills,
            gaps=[gap for gap in self._gaps(sections) if gap.paths],
            evidence=evidence,
            used=self._used(),
            checked=[Checked({"tasks"})],
        )

    def _scored(self, task: Task) -> list[Scored]:
        names = {self._workspace.skill(path).name for path in (task.skill, *task.peers)}
        scored = []
        for trial in self._recorded.trials[task.stem]:
            runs: dict[Side, list[Run]] = {"with": trial.runs("with")}
            runs["base"] = self._earlier.runs(trial) if self._earlier else []
            runs["without"] = trial.runs("without") if runs["with"] or runs["base"] else []
            scored.append(Scored(self._workspace.tree, task, trial.agent, runs, names))
        return scored

    def _caveats(self, tasks: Sequence[Task], scored: Sequence[Scored]) -> list[str]:
        if not (agents := {one.agent for one in scored if one.sides["with"]}):
            return []
        return [*caveats.before_running(self._workspace, tasks, agents), *caveats.of_runs(scored)]

    def _status(self, task: Task) -> tuple[CaseStatus, str]:
        trials = self._recorded.trials[task.stem]
        stale = next((f"{t.stale_because} ({t.agent})" for t in trials if t.stale_because), "")
        fault = next(iter(_faults(trials)), "")
        if any(trial.runs("with") for trial in trials):
            return "replayed", stale
        if task.blocked or fault:
            return ("blocked", task.blocked) if task.blocked else ("faulted", fault)
        if stale or self._recorded.was_reworded(task):
            return "stale", stale or "its prompt changed"
        return "not-recorded", "it has a set-up script, which needs --set-up" if task.setup else ""

    def _file_findings(self) -> Iterator[Finding]:
        tree = self._workspace.tree
        for file in self._files:
            # Another tool's file is not ours to enforce until its runs are recorded.
            is_ours = bool(tree.under(recordings_folder(file.path, file.format)))
            if file.problem:
                finding = invalid_file(file.problem, file.skill)
                yield finding if is_ours else finding._replace(severity="warning")
            yield from gate.note_findings(file)
        for problem, skill in self._recorded.problems.values():
            yield invalid_file(problem, skill)
        unlisted = (
            Trial(task, agent).path
            for task in self._tasks
            if not self._recorded.trials[task.stem] and tree.exists(task.stem.rpartition("/")[0])
            for agent in _agents()
        )
        yield from ignored_recordings(self._workspace, unlisted, "it is not replayed")

    def _not_applied(self, skill: str) -> list[str]:
        notes = (note for file in self._files if file.skill == skill for note in file.notes)
        return sorted({note.message for note in notes if note.kind != "invalid"})

    def _gaps(self, sections: dict[str, TasksSection]) -> Iterator[Gap]:
        def gap(kind: str, missing: str, skills: Sequence[str], command: str = _TEST) -> Gap:
            paths = tuple(dict.fromkeys(skills))
            return Gap(kind, missing, command, paths, blocks_when_strict=kind != "tasks")

        waiting = [task for task in self._tasks if self._statuses[task.stem][0] == "not-recorded"]
        yield gap("tasks", "tasks with no recorded run", [t.skill for t in waiting if not t.setup])
        yield gap(
            "tasks",
            "tasks that need their set-up script run",
            [task.skill for task in waiting if task.setup],
            f"{_TEST} --set-up",
        )
        for task in self._tasks:
            if task.blocked:
                missing = f"a task that cannot be run, as {task.blocked}"
                yield gap("tasks", missing, [task.skill], f"edit {task.path}")
        by_fault: dict[str, list[str]] = {}
        for task in self._tasks:
            for fault in _faults(self._recorded.trials[task.stem]):
                by_fault.setdefault(fault.partition(":")[0], []).append(task.skill)
        for kind, skills in by_fault.items():
            yield gap("task-faults", f"runs lost to a fault of the harness ({kind})", skills)
        undecided = [path for path, section in sections.items() if section["undecided"]]
        yield gap("task-checks", "checks that are not graded, and not counted", undecided)
        yield Gap(
            "task-files",
            "no skill to test",
            'add "skill_name": "NAME"',
            tuple(file.path for file in self._files if file.skill is None),
            "task file",
            blocks_when_strict=False,
        )

    def _used(self) -> list[str]:
        inputs = {one.source for task in self._tasks for one in task.inputs if one.source}
        return sorted(inputs.union(*map(_paths_of, self._files)))


def _paths_of(file: TaskFile) -> list[str]:
    return [file.path, *file.files, recordings_folder(file.path, file.format)]


def _faults(trials: Sequence[Trial]) -> list[str]:
    return [run.fault for trial in trials for run in trial.current if run.fault]


def _agents() -> list[str]:
    from skillguard.clients.agents.known import CLIENTS

    return list(CLIENTS)
