"""What `criteria generate` has to do: which documents, and which of their requirements."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skillguard.clients.models.models import Models
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.criteria.criterion import CriteriaFile
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.run.files import all_criteria, in_scope
from skillguard.features.criteria.run.sources import (
    is_skill,
    likely_documents,
    named_documents,
    read_requirements,
    require_source,
    states_nothing,
)
from skillguard.features.criteria.selection import Selection, cosine, search, searched_text
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.features.criteria.tagging import GROUPS, Vocabulary
from skillguard.features.criteria.tracing import Row, link
from skillguard.workspace.workspace import Workspace


@dataclass(frozen=True)
class Job:
    source: str
    path: str
    """Its criteria file, which may not exist yet."""
    settings: CriteriaSettings
    vocabulary: Vocabulary
    requirements: Sequence[Requirement]
    selected: Sequence[Row]

    def recording(self, kind: str = "") -> str:
        folder, name = posixpath.split(self.path)
        return posixpath.join(folder, "recordings", f"{posixpath.splitext(name)[0]}{kind}.jsonl")


def plan(
    workspace: Workspace, selection: Selection, only_traced: bool = False
) -> tuple[list[Job], list[BadFile]]:
    files, broken = all_criteria(workspace)
    by_source = {file.source: file for file in reversed(files) if file.source}
    named = named_documents(workspace, [one.path for one in files] + [one.path for one in broken])
    sources = {file.source for file in in_scope(workspace, files) if file.source}
    if not only_traced:
        skills = filter(workspace.in_scope, workspace.skill_paths)
        sources.update(named, skills, likely_documents(workspace))
    problems = [one for one in broken if workspace.in_scope(one.path)]
    if not (sources or problems):
        raise CannotRun(
            "no requirements document or skill was found",
            "Name a Markdown, text or OpenAPI file, or a SKILL.md.",
        )
    taken = {file.path for file in files}
    jobs = []
    for source in sorted(sources):
        try:
            file = by_source.get(source) or _new_file(workspace, source, taken, broken)
            taken.add(file.path)
            job = _job(workspace, source, file, selection)
            if source in named and not job.requirements:
                raise states_nothing(source)
            jobs.append(job)
        except BadFile as problem:
            problems += [] if problem in problems else [problem]
    return jobs, problems


def searched(
    workspace: Workspace, jobs: Sequence[Job], selection: Selection, embedder: Models | None
) -> list[Job]:
    """The jobs, left with the best matches among them all."""
    texts: list[str] = []
    similarities: list[float] = []
    for job in jobs:
        own = [searched_text(row.requirement) for row in job.selected]
        texts += own
        if embedder and own:
            with embedder.open(workspace.tree, job.recording(".embeddings")) as askers:
                query, *vectors = askers[0].embed([selection.search, *own])
            similarities += [cosine(query, vector) for vector in vectors]
    rows = [row for job in jobs for row in job.selected]
    best = {
        id(rows[index]) for index in search(selection.search, texts, similarities)[: selection.top]
    }
    return [replace(job, selected=[row for row in job.selected if id(row) in best]) for job in jobs]


def _new_file(
    workspace: Workspace, source: str, taken: set[str], broken: Sequence[BadFile]
) -> CriteriaFile:
    if is_skill(workspace, source):
        path = workspace.skill(source).file("evals/criteria.yaml")
    else:
        path = f"{posixpath.splitext(source)[0]}.criteria.yaml"
        path = f"{source}.criteria.yaml" if path in taken else path
    for problem in (one for one in broken if one.path == path):
        raise problem
    if path in taken or workspace.tree.exists(path):
        raise BadFile(
            path,
            f"the file is in the way: it does not hold the criteria of {source}",
            "Correct its `source`, or rename it.",
        )
    return CriteriaFile(path)


def _job(workspace: Workspace, source: str, file: CriteriaFile, selection: Selection) -> Job:
    settings = workspace.settings.table(CriteriaSettings, file.path)
    vocabulary = Vocabulary(settings)
    require_source(workspace, file)
    requirements = read_requirements(workspace, source)
    rows = link(requirements, file.criteria).rows
    rows = [row for row in rows if selection.admits(row.requirement, vocabulary)]
    if selection.uncovered:
        covered = _covered_constraints(workspace, source)
        rows = [
            row for row in rows if row.requirement.constraint and row.requirement.id not in covered
        ]
    rows.sort(key=lambda row: GROUPS.index(vocabulary.group_of(row.requirement)))
    return Job(source, file.path, settings, vocabulary, requirements, rows)


def _covered_constraints(workspace: Workspace, source: str) -> set[str]:
    from skillguard.features.coverage.stage import STAGE

    if not is_skill(workspace, source):
        return set()
    alone = Workspace(workspace.tree, workspace.settings, workspace.request, [source])
    coverage = STAGE.measure(alone).skills.get(source, {}).get("coverage")
    return {one["id"] for one in coverage["constraints"] if one["covered"]} if coverage else set()
