"""The scripts that skills and plugins ship, the pages that call them, and what lies around both."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property
from typing import TYPE_CHECKING

from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.subjects.plugins.prompts import Shipped

if TYPE_CHECKING:
    from collections.abc import Iterable

    from skillguard.features.scripts.facts import Facts
    from skillguard.features.scripts.shelf import Script, Shelf
    from skillguard.workspace.workspace import Workspace

SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
RUN_FROM = ("scripts", "hooks", "bin")
# Code that is to be copied or studied is often incomplete on purpose.
_NOT_RUN = (
    r"(?i)(?:^|[/._-])(?:templates?|examples?|samples?|tests?|spec|evals?|fixtures?)[/._-]"
    r"|(?:^|/)(?:assets|references?|resources|docs|scaffold|dist|build|vendor|\.?venv)/|\.(?:d|min|config)\.\w+$"
    r"|conftest"
)
_FOR_PEOPLE = ("readme", "changelog", "license", "contributing")


def join(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def may_be_script(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return name.lower().endswith(SUFFIXES) or (
        folder.endswith(RUN_FROM) and name.islower() and "." not in name
    )


class Shipment:
    def __init__(self, workspace: Workspace, shelf: Shelf | None = None) -> None:
        self.workspace = workspace
        self.tree = workspace.tree
        self._shelf = shelf
        self._shipped = Shipped(workspace)
        self.plugin_of = self._shipped.plugin_of
        self._scripts: dict[str, Script | BadFile] = {}
        self._prose: dict[str, str] = {}

    def skill_of(self, path: str) -> str | None:
        """The folder of the skill that holds `path`."""
        owner = self.workspace.owner(path)
        return None if owner is None else posixpath.dirname(owner)

    def home_of(self, path: str) -> str | None:
        """The folder of its skill, or else of its plugin."""
        skill = self.skill_of(path)
        return self.plugin_of(path) if skill is None else skill

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """Every file that a command could run, in scope or not."""
        found: dict[str, list[str]] = {}
        for path in filter(may_be_script, self.workspace.all_files):
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

    def has_scripts(self, folder: str | None) -> bool:
        return folder in self._folders_with_scripts

    @cached_property
    def _folders_with_scripts(self) -> set[str]:
        folders = {posixpath.dirname(path) for paths in self.by_name.values() for path in paths}
        return {above for folder in folders for above in ancestry(folder)}

    def _files_in_scope(self) -> list[str]:
        """Naming any file of a skill names them all."""
        workspace = self.workspace
        if "" in workspace.scope:
            return workspace.files
        folders = map(posixpath.dirname, workspace.skill_paths)
        bundled = (path for folder in folders for path in self.tree.under(folder))
        return sorted({*workspace.files, *filter(workspace.includes, bundled)})

    def scripts(self) -> list[str]:
        return [
            path for path in self._files_in_scope() if may_be_script(path) and self._ships(path)
        ]

    def pages(self) -> list[str]:
        return list(filter(self.is_page, self._files_in_scope()))

    def is_page(self, path: str) -> bool:
        if path in self._shipped.prompts or path.lower().endswith("skill.md"):
            return path in self._shipped.prompts or self.workspace.owner(path) == path
        skill = self.skill_of(path) if path.endswith(".md") else None
        if skill is None or posixpath.basename(path).lower().startswith(_FOR_PEOPLE):
            return False
        # A skill at the root shares its folder with the whole repository.
        is_inside = bool(skill) or path.startswith("reference")
        return is_inside and not re.search(r"/(?:evals|tests?)/", path[len(skill) :])

    def is_read(self, page: str) -> bool:
        """False for notes that lie in a skill, but to which nothing leads the model."""
        owner = self.workspace.owner(page)
        if owner is None or owner == page or page in self._shipped.prompts:
            return True
        top = page.removeprefix(posixpath.dirname(owner)).lstrip("/").partition("/")[0]
        return top.startswith("reference") or top in self.read_all([owner])

    def _ships(self, path: str) -> bool:
        home = self.home_of(path)
        if home is None or re.search(_NOT_RUN, inner := path.removeprefix(home).lstrip("/")):
            return False
        if home and home == self.skill_of(path):
            return True
        # At the root, `scripts/` also holds the maintainers' own tools.
        return inner.partition("/")[0] in RUN_FROM and (bool(home) or self.is_named(path))

    def is_named(self, path: str) -> bool:
        """Whether a page, hook or server of its skill or plugin names it."""
        name = posixpath.basename(path)
        homes = {self.home_of(path), self.plugin_of(path)}
        return any(name in self.prose(home) for home in homes if home is not None)

    def prose(self, home: str) -> str:
        """All that a skill or plugin tells the model or the client."""
        if home not in self._prose:
            told = (p for p in self.tree.under(home) if self.is_page(p) or p in self._launchers)
            self._prose[home] = self.read_all(told)
        return self._prose[home]

    @cached_property
    def _launchers(self) -> set[str]:
        plugins = self._shipped.plugins
        return {*self.hook_files, *(path for each in plugins for path in each.server_files)}

    @cached_property
    def hook_files(self) -> list[str]:
        plugins = self._shipped.plugins
        return sorted({path for plugin in plugins for path in (*plugin.hook_files, plugin.path)})

    def above(self, path: str, *names: str) -> list[str]:
        """The files of those names in the folders above `path`, nearest first."""
        places = (join(folder, name) for folder in ancestry(path)[1:] for name in names)
        return list(filter(self.tree.lists, places))

    def read_all(self, paths: Iterable[str]) -> str:
        return "\n".join(self.read_bytes(path).decode(errors="replace") for path in paths)

    def read_bytes(self, path: str) -> bytes:
        """Other rules report a page or manifest that cannot be read."""
        if skill := self.workspace.skill_if_read(path):
            return skill.source
        try:
            return self.tree.read_bytes(path, MAX_SKILL_BYTES)
        except BadFile:
            return b""

    def load(self, path: str) -> Script | BadFile:
        if path not in self._scripts:
            from skillguard.features.scripts.shelf import read_script

            try:
                self._scripts[path] = read_script(self.tree, path)
            except BadFile as problem:
                self._scripts[path] = problem
        return self._scripts[path]

    def script(self, path: str) -> Script | None:
        loaded = self.load(path)
        return None if isinstance(loaded, BadFile) else loaded

    def facts(self, script: Script) -> Facts:
        assert self._shelf is not None
        return self._shelf.facts(script)
