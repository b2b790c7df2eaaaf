"""A run as its checks see it: its files, its tool calls and its trace."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.tasks.task import Task
from skillguard.subjects.traces.model import Event


class Use(NamedTuple):
    tool: str
    kind: str | None
    arguments: str
    """As compact JSON."""


class View:
    def __init__(self, tree: Tree, task: Task, run: Run) -> None:
        self.run = run
        self._tree = tree
        self._inputs = {one.path: one for one in task.inputs}
        self._left = {file.path: file for file in run.files}

    @cached_property
    def created(self) -> list[str]:
        return [file.path for file in self.run.files if file.state == "created"]

    @cached_property
    def present(self) -> list[str]:
        deleted = {file.path for file in self.run.files if file.state == "deleted"}
        return sorted({*self._inputs, *self._left} - deleted)

    def text_of(self, path: str) -> str | None:
        """Of a file that is present. None if its content was not kept."""
        if path in self._left:
            return self._left[path].text
        if (source := self._inputs[path].source) is None:
            return self._inputs[path].text
        with suppress(BadFile):
            return self._tree.read_text(source)
        return None

    @cached_property
    def uses(self) -> list[Use]:
        """Each call. Loading a skill is one too, however the client does it."""
        uses = []
        for event in self.run.events:
            if event.kind == "call":
                uses.append(Use(event.tool, event.tool_kind, _compact(self._arguments(event))))
            elif event.kind == "load" and not any(
                use.kind == "skill" and event.skill in use.arguments for use in uses
            ):
                uses.append(Use("Skill", "skill", _compact({"skill": event.skill})))
        return uses

    @cached_property
    def trace(self) -> str:
        """A line for each message, shaped as Claude Code's, for which such checks are written."""
        parts = filter(None, map(self._message, self.run.events))
        return "\n".join(
            _compact({"type": role, "message": {"role": role, "content": [content]}})
            for role, content in parts
        )

    def _message(self, event: Event) -> tuple[str, dict[str, Any]] | None:
        if event.kind == "assistant":
            return "assistant", {"type": "text", "text": event.text}
        if event.kind == "call":
            call = {"id": event.call_id, "name": event.tool, "input": self._arguments(event)}
            return "assistant", {"type": "tool_use", **call}
        if event.kind == "result":
            return "user", {"type": "tool_result", "content": event.text}
        return None

    def _arguments(self, call: Event) -> dict[str, Any]:
        """Other clients' calls gain Claude Code's names for the command and the file."""
        usual = {"command": call.command, "file_path": "".join(call.paths[:1])}
        added = {} if self.run.agent == "claude-code" else {k: v for k, v in usual.items() if v}
        return {**call.arguments, **added}


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
