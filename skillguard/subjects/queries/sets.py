"""Each skill's labelled queries, gathered from its files."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary, proxy

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.problems import BadFile
from skillguard.subjects.queries.candidates import may_hold_queries
from skillguard.subjects.queries.files import QueryFiles
from skillguard.subjects.queries.model import Query, QuerySet
from skillguard.subjects.queries.rules import check_query_file, check_repeat
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.workspace.change import Change

SMALL_CATALOGUE = 60
"""Up to this many skills, a run with a base measures them all; past it, only those affected."""

_FILES: WeakKeyDictionary[Workspace, QueryFiles] = WeakKeyDictionary()


class LoadedQueries(NamedTuple):
    sets: dict[str, QuerySet]
    """By the path of SKILL.md, for the skills that have a query file."""
    findings: list[Finding]


def query_files(workspace: Workspace) -> QueryFiles:
    """Shared between stages, so that each file is parsed once."""
    if workspace not in _FILES:
        _FILES[workspace] = QueryFiles(proxy(workspace))
    return _FILES[workspace]


def load_queries(workspace: Workspace, skills: Iterable[str] | None = None) -> LoadedQueries:
    """For `skills`, or else for those in scope."""
    files = query_files(workspace)
    loaded = LoadedQueries({}, [])
    for skill in workspace.skill_paths if skills is None else skills:
        findings: list[Finding] = []
        if found := _gather(files, skill, findings):
            loaded.sets[skill] = found
        loaded.findings.extend(finding._replace(skill=skill) for finding in findings)
    return loaded


def skills_in_play(workspace: Workspace) -> list[str]:
    """The skills in scope, and those whose query file, kept elsewhere, is in scope."""
    if "" in workspace.scope or workspace.request.queries:
        return workspace.skill_paths
    named = query_files(workspace).skills_served_by(workspace.files)
    return sorted({*workspace.skill_paths, *named})


def touched_skills(change: Change) -> set[str]:
    """The head's skills with a change in their folder, or in a query file kept elsewhere."""
    touched = set(change.changed_skills)
    data = [path for path in change.changed if may_hold_queries(path)]
    if data:
        touched |= query_files(change.head).skills_served_by(data)
        touched.update(map(change.head_path, query_files(change.base).skills_served_by(data)))
    return touched


def _gather(files: QueryFiles, skill: str, findings: list[Finding]) -> QuerySet | None:
    paths: list[str] = []
    accepted: dict[str, Query] = {}
    drafts: list[Query] = []
    for path in files.candidates(skill):
        file = files.read(path)
        if isinstance(file, BadFile):
            findings.append(invalid_file(file))
        elif file is not None:
            paths.append(path)
            findings.extend(check_query_file(file))
            for query in files.queries_for(skill, file):
                if query.draft:
                    drafts.append(query)
                elif (first := accepted.setdefault(query.key, query)) is not query:
                    # Files for two different runners may well share queries.
                    shared = first.path != query.path and first.expected == query.expected
                    if not shared:
                        findings.append(check_repeat(query, first))
    return QuerySet(skill, tuple(paths), tuple(accepted.values()), tuple(drafts)) if paths else None
