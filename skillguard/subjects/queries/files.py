"""Finds the files of labelled queries, and works out which skill each belongs to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.skill import ancestry, folder_prefix
from skillguard.files.worktree import WorkTree
from skillguard.subjects.queries.candidates import (
    fixtures_worth_a_look,
    is_worth_a_look,
    may_hold_queries,
)
from skillguard.subjects.queries.model import QUERY_FILE, Query, QueryFile
from skillguard.subjects.queries.read import (
    is_named_for_queries,
    looks_like_queries,
    read_queries,
    recognise_queries,
)
from skillguard.workspace.scope import named_file
from skillguard.workspace.skills import peek_name
from skillguard.workspace.workspace import Workspace

# What a skill ships here is for its users, such as a sample query file, and is not its own test.
_BUNDLED = ("assets/", "references/", "templates/")
_GENERIC = re.compile(
    r"(?:(?:(?:trigger|eval|quer|test|fixture|case|prompt)[a-z]*|sets?|data|skill)[-_./]+)+[a-z]+",
    re.I,
)


class QueryFiles:
    """Files in a skill's folder are opened only when that skill is asked about."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._read: dict[str, QueryFile | BadFile | None] = {}
        self._named_in: dict[str, dict[str, str | None]] = {}
        self._inside: defaultdict[str, list[str]] = defaultdict(list)
        self._outside: list[str] = []
        self._bundled: list[str] = []
        if not workspace.request.queries and workspace.all_skill_paths:
            for path in filter(may_hold_queries, workspace.all_files):
                owner = workspace.owner(path)
                if owner and path.removeprefix(folder_prefix(owner)).startswith(_BUNDLED):
                    self._bundled.append(path)
                    continue
                # A skill at the root holds every file, those of other skills too.
                (self._inside[owner] if owner and "/" in owner else self._outside).append(path)

    def candidates(self, skill: str) -> list[str]:
        """The files that may hold this skill's queries."""
        return [*self._inside.get(skill, ()), *self._elsewhere.get(skill, ())]

    def skills_served_by(self, paths: Iterable[str]) -> set[str]:
        """The skills whose queries, kept outside their folders, are in one of `paths`."""
        wanted = set(paths)
        return {
            skill
            for skill, files in self._elsewhere.items()
            if skill and not wanted.isdisjoint(files)
        }

    def orphans(self) -> list[str]:
        return self._elsewhere.get(None, [])

    def in_use(self) -> list[str]:
        """The files that are read as queries, or that have the look of their results."""
        tree = self._workspace.tree
        inside = (path for paths in self._inside.values() for path in paths)
        elsewhere = (path for paths in self._elsewhere.values() for path in paths)
        named = (p for p in inside if not is_named_for_queries(p) or self._is_read(p))
        return [*(path for path in named if looks_like_queries(tree, path)), *elsewhere]

    def passed_over(self) -> list[str]:
        """Files of queries that are taken for a skill's samples, or for another test's input."""
        used = {path for paths in self._elsewhere.values() for path in paths}
        paths = (path for path in (*self._bundled, *self._fixtures) if path not in used)
        return [p for p in paths if isinstance(file := self.read(p), QueryFile) and file.queries]

    def _is_read(self, path: str) -> bool:
        """One that no stage has opened, in a skill that a change left alone, is taken on trust."""
        return self._read.get(path, True) is not None

    def read(self, path: str) -> QueryFile | BadFile | None:
        """None for a file of another kind."""
        if path not in self._read:
            self._read[path] = self._parse(path)
        return self._read[path]

    def queries_for(self, skill: str, file: QueryFile) -> list[Query]:
        named = self._skills_named_in(file)
        return [q for q in file.queries if not (named and q.skill) or named[q.skill] == skill]

    def _parse(self, path: str) -> QueryFile | BadFile | None:
        tree = self._workspace.tree
        if not looks_like_queries(tree, path):
            return None
        try:
            if path.endswith(QUERY_FILE):
                return read_queries(tree, path)
            return recognise_queries(tree, path, is_named_for_queries(path))
        except BadFile as problem:
            return problem

    @cached_property
    def _elsewhere(self) -> dict[str | None, list[str]]:
        if self._workspace.request.queries:
            return self._from_flag(self._workspace.request.queries)
        found: defaultdict[str | None, list[str]] = defaultdict(list)
        for path in self._outside:
            if is_worth_a_look(self._workspace, path) and (file := self.read(path)):
                skills = self._skills_of(file)
                for skill in skills:
                    found[skill].append(path)
                if not skills and (isinstance(file, QueryFile) or is_named_for_queries(path)):
                    found[None].append(path)
        for path in self._fixtures:
            for skill in self._skills_of_fixture(path):
                found[skill].append(path)
        return found

    @cached_property
    def _fixtures(self) -> list[str]:
        """But for those of a skill that is itself a fixture."""
        workspace = self._workspace
        if workspace.request.queries or not workspace.all_skill_paths:
            return []
        return [
            path
            for path in fixtures_worth_a_look(workspace)
            if not any(
                workspace.tree.lists(skill := f"{folder}/SKILL.md") and workspace.is_fixture(skill)
                for folder in ancestry(path)
            )
        ]

    def _skills_of_fixture(self, path: str) -> list[str]:
        """A fixture may be broken on purpose, or be a script's input: it must be plainly a test."""
        file = self.read(path)
        if not (isinstance(file, QueryFile) and file.queries):
            return []
        owner = self._workspace.owner(path)
        if owner and "/" in owner:
            return [owner] if path.startswith(folder_prefix(owner) + "eval") else []
        skills = self._skills_of(file)
        return [] if skills == [owner] and not re.search("eval|trigger", path) else skills

    def _from_flag(self, name: str) -> dict[str | None, list[str]]:
        tree, path = named_file(self._workspace.tree, name)
        in_scope = self._workspace.skill_paths
        file: QueryFile | BadFile
        try:
            file = read_queries(tree, path)
        except BadFile as problem:
            file = problem
        self._read[path] = file
        alone = len(in_scope) == 1 and not self._skills_named_in(file)
        skills = in_scope if alone else self._skills_of(file)
        if not skills and isinstance(file, BadFile):
            return {None: [path]}
        if not skills and isinstance(self._workspace.tree, WorkTree):
            raise CannotRun(
                f"{name} does not say which of the {len(in_scope)} skills it is for",
                "Give that skill's folder as PATH, or add a `skill` key to the file.",
            )
        return {skill: [path] for skill in skills}

    def _skills_of(self, file: QueryFile | BadFile) -> list[str]:
        if named := self._skills_named_in(file):
            return sorted(set(filter(None, named.values())))
        hints = file.skill_hints if isinstance(file, QueryFile) else ()
        found = self._nearest([*hints, *_names_in(file.path)], file.path)
        skill = found or self._workspace.owner(file.path)
        # With one skill to choose from, a file that names none is for that one.
        every = self._workspace.all_skill_paths
        if not (skill or hints) and len(every) == 1 and _GENERIC.fullmatch(file.path):
            return every
        return [skill] if skill else []

    def _skills_named_in(self, file: QueryFile | BadFile) -> dict[str, str | None]:
        """Empty unless every positive names its skill. An unnamed negative is then for all."""
        if isinstance(file, BadFile):
            return {}
        if file.path not in self._named_in:
            shared = all(query.skill for query in file.queries if query.expected)
            names = {query.skill for query in file.queries if shared and query.skill}
            found = {name: self._nearest([name], file.path) for name in names}
            self._named_in[file.path] = found if any(found.values()) else {}
        return self._named_in[file.path]

    def _nearest(self, names: Iterable[str], path: str) -> str | None:
        """Of the skills with the first of `names` that any has, the closest to `path`."""
        for name in names:
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            plain = posixpath.normpath(name.rpartition(":")[2])
            if skills := self._by_name.get(plain.lower()) or self._by_name.get(beside.lower()):
                return max(skills, key=lambda skill: len(posixpath.commonpath([skill, path])))
        return None

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        skills: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._workspace.all_skill_paths:
            folder = posixpath.dirname(path)
            declared = peek_name(self._workspace.tree, path)
            for name in {path, folder, posixpath.basename(folder), declared}:
                if name:
                    skills[name.lower()].append(path)
        return skills


def _names_in(path: str) -> list[str]:
    """What a path may call its skill: evals/pdf.eval.yaml, pdf-triggers.json, evals/pdf/x.json."""
    *folders, file = path.split("/")
    stem = file.partition(".")[0]
    shortened = []
    parts = stem.replace("_", "-").split("-")
    while len(parts) > 1 and parts[-1].lower().startswith(("trigger", "eval", "quer", "test")):
        parts.pop()
        shortened.append("-".join(parts))
    return [stem, *shortened, *reversed(folders[-2:])]
