"""The static checks of query files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.measurement import Measurement
from skillguard.core.problems import BadFile
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.subjects.queries.rules import QUERY_FILE_ORPHANED, check_query_set
from skillguard.subjects.queries.sets import (
    SMALL_CATALOGUE,
    load_queries,
    query_files,
    skills_in_play,
    touched_skills,
)

if TYPE_CHECKING:
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


def check_queries(workspace: Workspace) -> Measurement:
    skills = filter(workspace.in_shard, skills_in_play(workspace))
    return Measurement([*_check_skills(workspace, skills), *_check_orphans(workspace)])


def check_changed_queries(change: Change) -> Measurement:
    head, base = change.head, change.base
    skills = list(filter(head.in_shard, skills_in_play(head)))
    everything = head.settings.text != base.settings.text or head.request.queries
    touched = set(skills) if everything else touched_skills(change).intersection(skills)
    small = len(head.all_skill_paths) <= SMALL_CATALOGUE
    old = list(_check_skills(head, (path for path in skills if small and path not in touched)))
    origins = {change.base_path(path) for path in touched}
    before = [path for path in base.all_skill_paths if path in origins]
    orphans = list(_check_orphans(head))
    return Measurement(
        [*old, *_check_skills(head, sorted(touched)), *orphans],
        base_findings=[
            *old,
            *_check_skills(base, before),
            *(_check_orphans(base) if orphans else ()),
        ],
    )


def _check_skills(workspace: Workspace, paths: Iterable[str]) -> Iterator[Finding]:
    for path in paths:
        loaded = load_queries(workspace, [path])
        yield from loaded.findings
        if path in loaded.sets:
            least = workspace.settings.table(TriggersSettings, path).min_queries
            for finding in check_query_set(workspace.skill(path), loaded.sets[path], least):
                yield finding._replace(skill=path)


def _check_orphans(workspace: Workspace) -> Iterator[Finding]:
    files = query_files(workspace)
    for path in files.orphans():
        if (workspace.in_scope(path) or workspace.request.queries) and workspace.in_shard(path):
            file = files.read(path)
            if isinstance(file, BadFile):
                yield invalid_file(file)
            elif file and file.queries:
                yield QUERY_FILE_ORPHANED.at(path, 1, "no skill matches this file of queries")
