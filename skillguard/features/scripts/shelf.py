"""Reads scripts, and parses only those whose content has not been seen before."""

from __future__ import annotations

import os
import re
import sys
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.fix import Span
from skillguard.features.scripts.facts import Facts, Language, Mark
from skillguard.files.encoding import decode, refuse_lfs_pointer
from skillguard.text.digest import digest

if TYPE_CHECKING:
    from skillguard.files.tree import Tree
    from skillguard.workspace.cache import Cache
    from skillguard.workspace.workspace import Workspace

MAX_SCRIPT_BYTES = 4 * 1024 * 1024
TYPESCRIPT = (".ts", ".mts", ".cts")
_SUFFIXES: dict[Language, tuple[str, ...]] = {
    "python": (".py",),
    "shell": (".sh", ".bash"),
    "javascript": (".js", ".mjs", ".cjs", *TYPESCRIPT),
}
_PROGRAMS: dict[Language, str] = {
    "python": r"python[\d.]*|uv",
    "shell": r"(?:ba|da)?sh",
    "javascript": r"node|bun|deno|tsx",
}


class Script(NamedTuple):
    path: str
    data: bytes
    text: str
    digest: str

    @property
    def shebang(self) -> str:
        return self.text.partition("\n")[0] if self.text.startswith("#!") else ""

    @property
    def language(self) -> Language | None:
        if not self.shebang:
            return next(
                (name for name, ends in _SUFFIXES.items() if self.path.lower().endswith(ends)), None
            )
        return next(filter(None, map(language_run_by, self.shebang.split())), None)


def language_run_by(program: str) -> Language | None:
    name = program.rpartition("/")[2]
    return next((each for each, names in _PROGRAMS.items() if re.fullmatch(names, name)), None)


def read_script(tree: Tree, path: str) -> Script:
    """Raises BadFile."""
    data = tree.read_bytes(path, MAX_SCRIPT_BYTES)
    if re.match(rb"(?:.*\n)?#.*coding[:=] *(?!utf)\w", data[:300]):
        text = data.decode("latin-1").replace("\r\n", "\n")  # Python honours such a line.
    else:
        text = decode(data, path)
    refuse_lfs_pointer(text, path)
    return Script(path, data, text, digest(data, path.rpartition(".")[2]))


class Shelf:
    """One serves both the base and the head, which share most of their scripts."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._known: dict[str, Facts] = {}

    @cached_property
    def _cache(self) -> Cache | None:
        if not self._workspace.request.cache:
            return None
        from skillguard.workspace.cache import Cache

        return Cache(
            f"{self._workspace.tree.root}\0scripts", sys.version, os.path.dirname(__file__)
        )

    def facts(self, script: Script) -> Facts:
        if script.digest not in self._known:
            row = self._cache and self._cache.get(script.path, script.digest)
            self._known[script.digest] = Facts.from_json(row) if row else _parse(script)
            if self._cache and not row:
                self._cache.put(script.path, script.digest, self._known[script.digest])
        return self._known[script.digest]

    def save(self) -> None:
        if self._known and self._cache:
            self._cache.save()


def _parse(script: Script) -> Facts:
    language, text = script.language, script.text
    is_minified = len(text) > 500 * (text.count("\n") + 10)
    if language is None or is_minified:
        return Facts([Mark("unparsed", Span(1, 1, 1, 1), "")])
    if language == "python":
        from skillguard.features.scripts.read.python import read_python

        return read_python(text)
    if language == "shell":
        from skillguard.features.scripts.read.shell import read_shell

        return read_shell(text)
    from skillguard.features.scripts.read.javascript import read_javascript

    return read_javascript(text, script.path.lower().endswith(TYPESCRIPT))
