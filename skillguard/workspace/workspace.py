"""One revision of the checked repository, as the stages see it."""

from collections.abc import Sequence
from functools import cached_property

from skillguard.core.settings import Settings
from skillguard.core.skill import Skill, ancestry, is_template
from skillguard.files.tree import Tree
from skillguard.workspace.request import Request
from skillguard.workspace.skills import find_skills, read_skill

# Tests keep deliberately broken files in these, so they are checked only when named.
_FIXTURE_FOLDERS = frozenset({"fixtures", "__fixtures__", "testdata", "test-fixtures"})


class Workspace:
    def __init__(
        self, tree: Tree, settings: Settings, request: Request, scope: Sequence[str]
    ) -> None:
        self.tree = tree
        self.settings = settings
        self.request = request
        self.scope = frozenset(scope)
        """The caller's paths from the root; "" is the whole root."""
        self.identities: dict[str, tuple[str, str]] = {}
        """Name and profile by path, for skills that the cache saved us from parsing."""
        self.former_names: dict[str, str] = {}
        """Against a base, the SKILL.md of each renamed skill, by the name that it had."""
        self._skills: dict[str, Skill] = {}

    @cached_property
    def all_files(self) -> list[str]:
        """Every file that is not excluded, in scope or not."""
        return list(filter(self.includes, self.tree.files))

    @cached_property
    def plugins(self) -> set[str]:
        """The folders that are Claude Code plugins."""
        manifest = ".claude-plugin/plugin.json"
        return {p[: -len(manifest)].rstrip("/") for p in self.tree.files if p.endswith(manifest)}

    @cached_property
    def files(self) -> list[str]:
        """The files in scope."""
        return self.all_files if "" in self.scope else list(filter(self.in_scope, self.all_files))

    @cached_property
    def all_skill_paths(self) -> list[str]:
        return find_skills(self.tree, self.all_files)

    @cached_property
    def skill_paths(self) -> list[str]:
        """The skills in scope. Naming any file of a skill names the skill."""
        named = {self.owner(path) for path in self.scope if path}
        return [path for path in self.all_skill_paths if path in named or self.in_scope(path)]

    @property
    def skills(self) -> list[Skill]:
        return [self.skill(path) for path in self.skill_paths]

    @property
    def catalogue(self) -> list[Skill]:
        """Every skill under the root: those out of scope still compete."""
        return [self.skill(path) for path in self.all_skill_paths]

    def skill(self, path: str) -> Skill:
        if path not in self._skills:
            asked = self.request.profile
            profile = asked if asked and asked != "auto" else self.settings.profile(path)
            self._skills[path] = read_skill(self.tree, path, profile)
        return self._skills[path]

    def skill_if_read(self, path: str) -> Skill | None:
        return self._skills.get(path)

    def owner(self, path: str) -> str | None:
        """The SKILL.md of the nearest skill whose folder holds `path`."""
        return next(filter(None, map(self._skill_by_folder.get, ancestry(path))), None)

    def is_template(self, path: str) -> bool:
        """A skill at the root may share its folder with a real project."""
        folder = (self.owner(path) or "").rpartition("/")[0]
        return bool(folder) and is_template(path.removeprefix(folder))

    def includes(self, path: str) -> bool:
        excludes = self.settings.excludes
        return not (excludes and excludes(path)) and not self.is_fixture(path)

    def in_scope(self, path: str) -> bool:
        return "" in self.scope or not self.scope.isdisjoint(ancestry(path))

    def in_shard(self, key: str) -> bool:
        """Whether this run of a --shard matrix does the work for `key`, usually a path."""
        from zlib import crc32

        index, count = self.request.shard or (1, 1)
        return crc32(key.encode(errors="surrogateescape")) % count == index - 1

    @property
    def is_first_shard(self) -> bool:
        return self.request.shard is None or self.request.shard[0] == 1

    @cached_property
    def _skill_by_folder(self) -> dict[str, str]:
        return {path.rpartition("/")[0]: path for path in self.all_skill_paths}

    def is_fixture(self, path: str) -> bool:
        if "fixtures" not in path and "testdata" not in path:
            return False
        for folder in ancestry(path):
            if folder in self.scope:
                return False
            if folder.rpartition("/")[2] in _FIXTURE_FOLDERS:
                return not self.tree.lists(folder + "/SKILL.md")
        return False
