"""Digests of what a run was given. A run counts for as long as they hold."""

import re
from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.core.skill import folder_prefix
from skillguard.subjects.plugins.find import packaging
from skillguard.subjects.plugins.model import inside
from skillguard.subjects.tasks.catalogue import Catalogue
from skillguard.subjects.tasks.places import EVAL_FOLDERS
from skillguard.subjects.tasks.task import Task
from skillguard.text.digest import digest
from skillguard.workspace.workspace import Workspace

# What a repository keeps for its readers and tools, when its root is the skill's folder.
_HOUSEKEEPING = re.compile(r"\.|(?:readme|changelog|licen[cs]e|contributing|skillguard)\b", re.I)
_PLUGIN_PARTS = ("commands", "agents", "hooks", "workflows", "bin")


class Material:
    def __init__(self, workspace: Workspace, catalogue: Catalogue) -> None:
        self._workspace = workspace
        self._catalogue = catalogue
        self._skills: dict[str, str] = {}
        self._files: dict[str, str] = {}

    def given(self, task: Task) -> str:
        inputs = sorted(task.inputs, key=lambda one: one.path)
        parts = (p for one in inputs for p in (one.path, self._file(one.source) or one.text))
        model, system_prompt, withheld = task.for_claude_code
        return digest(task.setup, *parts, *filter(None, (model, system_prompt, *withheld)))[:12]

    def skill(self, path: str) -> str:
        """Its own files, and its plugin's commands, subagents and hooks."""
        if path not in self._skills:
            named = [*self._own_files(path), *self._plugin_files(path)]
            parts = (part for name, file in named for part in (name, self._file(file)))
            self._skills[path] = digest(*parts)[:12]
        return self._skills[path]

    def neighbours(self, path: str) -> dict[str, str]:
        """By name, the skills that are installed with this one, itself included."""
        plugin = packaging(self._workspace).holder(path)
        known = set(self._workspace.all_skill_paths)
        paths = [*(known.intersection(plugin.skills) if plugin else ()), path]
        return {self._workspace.skill(each).name: each for each in paths}

    def _own_files(self, path: str) -> list[tuple[str, str]]:
        prefix = folder_prefix(path)
        return [
            (name, file)
            for file in self._workspace.tree.under(prefix.rstrip("/"))
            if self._workspace.owner(file) == path
            and not _HOUSEKEEPING.match(name := file.removeprefix(prefix))
            and name.partition("/")[0].lower() not in EVAL_FOLDERS
            and not self._catalogue.is_secret(file)
        ]

    def _plugin_files(self, path: str) -> list[tuple[str, str]]:
        plugin = packaging(self._workspace).holder(path)
        return [
            ("../" + file.removeprefix(plugin.root).lstrip("/"), file)
            for part in _PLUGIN_PARTS
            if plugin
            for file in self._workspace.tree.under(inside(plugin.root, part))
        ]

    def _file(self, path: str | None) -> str:
        if path is None:
            return ""
        if path not in self._files:
            self._files[path] = "unreadable"
            with suppress(BadFile):
                # Git may check a file out with either line end.
                self._files[path] = digest(
                    self._workspace.tree.read_bytes(path).replace(b"\r\n", b"\n")
                )
        return self._files[path]
