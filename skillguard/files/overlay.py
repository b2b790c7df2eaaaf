"""A tree with changes that are not on disk: an editor's unsaved text, or fixes being planned."""

import io
from collections.abc import Collection, Mapping, Sequence
from typing import BinaryIO

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree


class Overlay(Tree):
    def __init__(
        self, below: Tree, contents: Mapping[str, bytes | None], executables: Collection[str] = ()
    ) -> None:
        """A content of None hides the file."""
        super().__init__(below.root)
        self._below = below
        self._contents = contents
        self._executables = executables

    def _list_files(self) -> set[str]:
        hidden = {path for path, content in self._contents.items() if content is None}
        return {*self._below.files, *self._contents} - hidden

    def open(self, path: str) -> BinaryIO:
        if path not in self._contents:
            return self._below.open(path)
        if (content := self._contents[path]) is None:
            raise BadFile(path, "the file is gone", "Check the path.")
        return io.BytesIO(content)

    def exists(self, path: str) -> bool:
        if path in self._contents:
            return self._contents[path] is not None
        return self._below.exists(path)

    def is_link(self, path: str) -> bool:
        return self._below.is_link(path)

    def follow(self, path: str) -> str:
        return self._below.follow(path)

    def is_executable(self, path: str) -> bool:
        return path in self._executables or self._below.is_executable(path)

    def ignored(self, folders: Sequence[str]) -> list[str]:
        return self._below.ignored(folders)
