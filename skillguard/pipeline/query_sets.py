"""Each skill's labelled queries, gathered from its files."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from skillguard.model.finding import Finding, invalid_file
from skillguard.model.problems import BadFile
from skillguard.model.queries import Query, QuerySet
from skillguard.pipeline.query_files import QueryFiles
from skillguard.pipeline.workspace import Workspace
from skillguard.rules.queries import check_query_file, check_repeat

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
                    if first.path == query.path or first.expected != query.expected:
                        findings.append(check_repeat(query, first))
    return QuerySet(skill, tuple(paths), tuple(accepted.values()), tuple(drafts)) if paths else None
