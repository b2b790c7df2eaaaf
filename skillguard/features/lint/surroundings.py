"""Answers what rules ask about other files, and remembers the questions for the cache."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeVar

from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.files.tree import Tree

_MOST_NAMESAKES = 50
_T = TypeVar("_T")


class Repository:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._anchors: dict[str, list[str] | None] = {}

    def spelling(self, path: str) -> str | None:
        if path in ("", ".") or self._tree.lists(path) or self._tree.under(path):
            return path
        # The listing comes first, since some file systems ignore case.
        return self._by_lower_case.get(path.lower()) or (path if self._tree.exists(path) else None)

    def ending_in(self, path: str) -> list[str]:
        namesakes = self._by_name.get(path.rpartition("/")[2], ())
        return [file for file in namesakes if f"/{file}".endswith(f"/{path}")][:_MOST_NAMESAKES]

    def anchors(self, path: str) -> list[str] | None:
        from skillguard.text.markdown import scan

        if path not in self._anchors:
            try:
                self._anchors[path] = scan(self._tree.read_text(path, MAX_SKILL_BYTES)).anchors
            except BadFile:
                self._anchors[path] = None
        return self._anchors[path]

    def still_gives(self, answers: Mapping[str, object]) -> bool:
        asked = ((key.partition(" "), answer) for key, answer in answers.items())
        return all(getattr(self, question)(path) == old for (question, _, path), old in asked)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        folders = {file.rpartition("/")[0] for file in self._tree.files}
        paths = {above for folder in folders for above in ancestry(folder)}.union(self._tree.files)
        return {path.lower(): path for path in sorted(paths)}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file in self._tree.files:
            found.setdefault(file.rpartition("/")[2], []).append(file)
        return found


class Witness:
    """The repository, as the rules for one skill or prompt saw it."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.answers: dict[str, Any] = {}

    def spelling(self, path: str) -> str | None:
        return self._note(f"spelling {path}", self._repository.spelling(path))

    def ending_in(self, path: str) -> list[str]:
        return self._note(f"ending_in {path}", self._repository.ending_in(path))

    def anchors(self, path: str) -> list[str] | None:
        return self._note(f"anchors {path}", self._repository.anchors(path))

    def _note(self, question: str, answer: _T) -> _T:
        self.answers[question] = answer
        return answer
