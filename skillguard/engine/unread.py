"""Names what looks as if it should count towards the verdict, and did not."""

from __future__ import annotations

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Gap, quoted
from skillguard.core.problems import BadFile
from skillguard.core.settings import SETTINGS_FILE
from skillguard.core.skill import ancestry, folder_prefix

if TYPE_CHECKING:
    from skillguard.engine.run import Outcome
    from skillguard.workspace.workspace import Workspace

_DATA = (
    *(".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".csv", ".tsv", ".xlsx", ".xls", ".ods"),
    *(".md", ".txt", ".log", ".gz", ".bz2", ".xz", ".zst", ".zip"),
)
_TEST_FOLDER = re.compile(r"(?:^|/)(?:evals?/|recordings/[^/]+\.jsonl$)", re.I)
# In a folder, a YAML file of that name is a job for CI, such as the workflow that `init` writes.
_SETTINGS_NAME = re.compile(
    r"(?:^|/)\.?skill[-_]?guard(?:rc|\.toml.*|\.ini|\.cfg)$|^\.?skill[-_]?guard\.ya?ml$", re.I
)
_SUBMODULE = re.compile(r"^[ \t]*path[ \t]*=[ \t]*\"?(.+?)\"?[ \t]*$", re.M)
_OWN_TABLE = re.compile(r"^\[+tool\.skillguard\b", re.M)
_NAMED_IN_A_FOLDER = 3


def unread(workspace: Workspace, outcome: Outcome) -> Iterator[Gap]:
    claims = {finding.path for finding in outcome.findings}
    for each in outcome.measurements:
        claims.update(each.used, (item.path for item in each.evidence))
        claims.update(path for gap in each.gaps for path in gap.paths)
    claims.discard("")

    def unclaimed(paths: Iterable[str]) -> list[str]:
        data = (p for p in paths if _is_test_data(workspace, p) and claims.isdisjoint(ancestry(p)))
        return _shortened(data)

    yield _gap(
        "unused-data",
        "test data that no check used",
        unclaimed(_in_play(workspace)),
        "Queries go in a skill's evals/triggers.yaml, traces in evals/traces/ and responses in "
        "evals/outputs/. List what serves another tool under `exclude`.",
    )
    yield _gap(
        "ignored-data",
        "test data that git ignores, so it was not read",
        unclaimed(_ignored(workspace)),
        "Add it with `git add -f`, or list it under `exclude`.",
    )
    yield _gap(
        "unused-settings",
        "settings that were not applied",
        _other_settings(workspace),
        f"Only the root's {SETTINGS_FILE} applies. Move them there, give `--config`, or check "
        "that folder as PATH.",
    )
    yield _gap(
        "fixtures",
        "a skill that was taken for a fixture",
        _shortened(_fixture_skills(workspace)),
        "Give its folder as PATH to check it, or list it under `exclude`.",
    )
    yield _gap(
        "submodules",
        "a repository of its own, which was not entered",
        _wanted(workspace, {*_submodules(workspace), *workspace.tree.nested_repositories}),
        "Check out the submodule and give it as PATH, or list it under `exclude`.",
    )
    yield _gap(
        "unreadable",
        "files that could not be listed",
        _wanted(workspace, workspace.tree.unreadable_folders),
        "Check the folder's permissions.",
    )
    yield from _idle_patterns(workspace)


def _gap(kind: str, missing: str, paths: Iterable[str], advice: str) -> Gap:
    return Gap(kind, missing, "", tuple(paths), "path", blocks_when_strict=False, advice=advice)


def _wanted(workspace: Workspace, folders: Iterable[str]) -> list[str]:
    return [f for f in folders if workspace.in_scope(f) and workspace.includes(f + "/")]


def _is_excluded(workspace: Workspace, path: str) -> bool:
    return bool(workspace.settings.excludes and workspace.settings.excludes(path))


def _in_play(workspace: Workspace) -> Iterator[str]:
    """Fixtures too, which `workspace.files` leaves out."""
    skills = set(workspace.skill_paths)
    for path in filter(_TEST_FOLDER.search, workspace.tree.files):
        if workspace.in_scope(path) or workspace.owner(path) in skills:
            yield path


def _is_test_data(workspace: Workspace, path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_data = name.endswith(_DATA) and not name.startswith((".", "readme.", "skill.md"))
    return is_data and not _is_excluded(workspace, path)


def _ignored(workspace: Workspace) -> Iterator[str]:
    tree = workspace.tree
    for folder in (folder_prefix(path) + "evals" for path in workspace.skill_paths):
        for here, folders, names in os.walk(os.path.join(tree.root, folder)):
            folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
            prefix = os.path.relpath(here, tree.root).replace(os.sep, "/")
            yield from (path for name in names if not tree.lists(path := f"{prefix}/{name}"))


def _shortened(paths: Iterable[str]) -> list[str]:
    """Many files in one folder are named as that folder, with `/**` for "some files under"."""
    names = sorted(paths)
    for depth in range(max((name.count("/") for name in names), default=0), 0, -1):
        homes = {name: "/".join(name.split("/")[:depth]) for name in names}
        crowd = Counter(home for name, home in homes.items() if home != name)
        crowded = {
            home
            for home, count in crowd.items()
            if count > _NAMED_IN_A_FOLDER and re.search("evals?/|fixtures|testdata", home + "/")
        }
        names = sorted({f"{home}/**" if home in crowded else n for n, home in homes.items()})
    return names


def _other_settings(workspace: Workspace) -> Iterator[str]:
    for path in workspace.files:
        if path == workspace.settings.path:
            continue
        if _SETTINGS_NAME.search(path):
            yield path
        elif posixpath.basename(path) == "pyproject.toml":
            with suppress(BadFile):
                if _OWN_TABLE.search(workspace.tree.read_text(path)):
                    yield path


def _fixture_skills(workspace: Workspace) -> Iterator[str]:
    for path in workspace.tree.files:
        is_hidden = path.endswith("/SKILL.md") and not workspace.includes(path)
        if is_hidden and workspace.in_scope(path) and not _is_excluded(workspace, path):
            yield path


def _submodules(workspace: Workspace) -> list[str]:
    with suppress(BadFile):
        declared = _SUBMODULE.findall(workspace.tree.read_text(".gitmodules"))
        return list(filter(workspace.tree.lists, declared))
    return []


def _idle_patterns(workspace: Workspace) -> Iterator[Gap]:
    settings, tree = workspace.settings, workspace.tree
    for key, pattern, matches in settings.patterns():
        # A folder that git ignores is not listed, and a submodule is listed as a file.
        is_literal = tree.exists(pattern.strip("/*")) and ".." not in pattern
        if not (is_literal or any(map(matches, tree.files))):
            yield _gap(
                "idle-pattern",
                f"a pattern in `{key}` that matches no file, {quoted(pattern)}",
                [settings.path or SETTINGS_FILE],
                "Correct it or delete it. Patterns have .gitignore's syntax, from the root.",
            )
