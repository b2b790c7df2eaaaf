"""Every task file of a workspace, read once."""

import re
from collections import Counter
from functools import cached_property

from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.subjects.tasks.places import candidates, recordings_folder
from skillguard.subjects.tasks.read.eval_yaml import read_eval_yaml
from skillguard.subjects.tasks.read.evals_json import read_evals_json
from skillguard.subjects.tasks.read.owners import skill_of
from skillguard.subjects.tasks.read.plugin_case import read_plugin_case
from skillguard.subjects.tasks.read.reading import Reading
from skillguard.subjects.tasks.task import Format, Task, TaskFile
from skillguard.text.digest import digest
from skillguard.workspace.workspace import Workspace

_READERS = {
    "evals.json": read_evals_json,
    "plugin-eval": read_plugin_case,
    "eval.yaml": read_eval_yaml,
}
_LONGEST_SLUG = 40


class Catalogue:
    def __init__(self, workspace: Workspace) -> None:
        found = [file for place in candidates(workspace) if (file := _read(workspace, *place))]
        self.secrets = {path for file in found for path in (file.path, *file.files)}
        """The files and folders that hold checks or recorded runs."""
        folders = (recordings_folder(file.path, file.format) for file in found)
        self.secrets.update(folders)
        self._stems: Counter[str] = Counter()
        self._ids: Counter[tuple[str, str]] = Counter()
        self.all_files = [
            file._replace(tasks=tuple(self._finished(task, file) for task in file.tasks))
            for file in found
        ]
        self._wanted = set(workspace.skill_paths)
        self.files = [
            file
            for file in self.all_files
            if self._wanted.intersection([file.skill, *(task.skill for task in file.tasks)])
            or (file.skill is None and workspace.in_scope(file.path))
        ]
        """Those of the skills in scope, wherever they lie."""

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for file in self.files for task in file.tasks if task.skill in self._wanted]

    def is_secret(self, path: str) -> bool:
        return not self.secrets.isdisjoint(ancestry(path))

    def _finished(self, task: Task, file: TaskFile) -> Task:
        inputs = {
            one.path: one
            for one in task.inputs
            if not (one.source and (one.source == task.skill or self.is_secret(one.source)))
        }
        # Named after the prompt, so that renaming or renumbering a task costs no run.
        slug = "-".join(re.findall(r"[a-z0-9]+", task.prompt[:200].lower()))[:_LONGEST_SLUG]
        name = f"{slug.strip('-') or 'task'}-{digest(task.prompt)[:6]}"
        stem = f"{recordings_folder(file.path, file.format)}/{name}"
        self._stems[stem] += 1
        self._ids[task.skill, task.id] += 1
        twins, namesakes = self._stems[stem], self._ids[task.skill, task.id]
        return task._replace(
            id=task.id if namesakes == 1 else f"{task.id} ({namesakes})",
            inputs=tuple(inputs.values()),
            stem=stem if twins == 1 else f"{stem}-{twins}",
        )


def _read(workspace: Workspace, path: str, format: Format) -> TaskFile | None:
    try:
        return _READERS[format](Reading(workspace, path))
    except BadFile as problem:
        # A broken file shows no shape. Only its usual name beside a skill says that it holds tasks.
        skill = skill_of(workspace, path)
        is_usual = format != "evals.json" or path.lower().endswith("evals.json")
        return TaskFile(path, format, skill=skill, problem=problem) if skill and is_usual else None
