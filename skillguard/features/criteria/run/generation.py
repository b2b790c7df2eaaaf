"""`criteria generate`: proposes, scores and saves the criteria of each document."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from skillguard.clients.models.chat import NotRecorded
from skillguard.clients.models.models import Asker, Models
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.criteria.asking import ask_for_scenarios
from skillguard.features.criteria.drafts import draft
from skillguard.features.criteria.merging import Update, merge, new_file
from skillguard.features.criteria.proposal import BY_STRUCTURE, Proposal
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.run.jobs import Job
from skillguard.features.criteria.scoring import finish
from skillguard.features.criteria.section import GenerationEntry
from skillguard.features.criteria.tracing import Row
from skillguard.files.encoding import decode, saved_like
from skillguard.files.storage import write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.text.templating import render_template, render_user_template
from skillguard.workspace.scope import named_file
from skillguard.workspace.workspace import Workspace


class Options(NamedTuple):
    regenerate: bool = False
    changed: bool = False
    again: bool = False
    dry_run: bool = False
    prompt: str | None = None
    max_tokens: int = 2000


def generate(workspace: Workspace, job: Job, models: Models, options: Options) -> GenerationEntry:
    """What was finished is saved even if the run is interrupted. Raises BadFile."""
    rows = [row for row in job.selected if _is_due(row, options)]
    tree = WorkTree(workspace.tree.root)
    _save(tree, job, [], write=False)  # Before any call is paid for.
    prompt_for = _prompter(workspace, job, options)
    done: dict[str, Update] = {}

    def work(row: Row, askers: Sequence[Asker]) -> None:
        proposal = _propose(row.requirement, askers, prompt_for, options)
        if proposal or not (models.live or _has_a_models_criteria(row)):
            proposal = proposal or draft(row.requirement)
            criteria = finish(row.requirement, proposal, job.vocabulary, job.settings)
            done[row.requirement.id] = Update([one.id for one in row.criteria], criteria)

    try:
        with models.open(tree, job.recording()) as askers:
            models.map(lambda row: work(row, askers), rows)
    finally:
        updates = [done[row.requirement.id] for row in rows if row.requirement.id in done]
        kept, written = _save(tree, job, updates, write=bool(updates) and not options.dry_run)
    statuses = [one.status for update in updates for one in update.criteria]
    return GenerationEntry(
        source=job.source,
        path=job.path,
        requirements=len(job.requirements),
        selected=len(job.selected),
        skipped=len(job.selected) - (len(rows) if models.live else len(updates)),
        approved=statuses.count("approved"),
        draft=statuses.count("draft"),
        manual=statuses.count("manual"),
        kept=kept,
        written=written,
    )


def _is_due(row: Row, options: Options) -> bool:
    if options.changed:
        return bool(row.changed)
    return options.regenerate or options.again or all(one.is_flag for one in row.criteria)


def _has_a_models_criteria(row: Row) -> bool:
    """Drafts from structure are no replacement for those, as long as they are up to date."""
    current = (one for one in row.counted if one not in row.changed)
    return any(one.generated_by not in ("", BY_STRUCTURE) for one in current)


def _propose(
    requirement: Requirement,
    askers: Sequence[Asker],
    prompt_for: Callable[[Requirement], str],
    options: Options,
) -> Proposal | None:
    for asker in askers:
        with suppress(NotRecorded):
            text = prompt_for(requirement)
            return ask_for_scenarios(asker, requirement, text, options.max_tokens, options.again)
    return None


def _prompter(workspace: Workspace, job: Job, options: Options) -> Callable[[Requirement], str]:
    kinds = ("personas", "non_functional", "environments", "areas")
    vocabulary: Mapping[str, Sequence[str]] = {
        kind: getattr(job.vocabulary, kind).names for kind in kinds
    }
    if not (options.prompt or job.settings.prompt):
        return lambda one: render_template(
            "prompts/criteria.j2", requirement=one, vocabulary=vocabulary
        )
    tree, path = workspace.tree, job.settings.prompt
    if options.prompt:
        tree, path = named_file(tree, options.prompt)
    try:
        source = tree.read_text(path)
    except BadFile as problem:
        raise CannotRun(f"the prompt {path}: {problem.cause}", problem.remedy) from None
    return lambda one: render_user_template(path, source, requirement=one, vocabulary=vocabulary)


def _save(tree: WorkTree, job: Job, updates: Sequence[Update], write: bool) -> tuple[int, bool]:
    """Reads the file afresh, since someone may have edited it while a model was answering."""
    place = tree.writable(job.path)
    source = posixpath.relpath(job.source, posixpath.dirname(job.path) or ".")
    saved = tree.read_bytes(job.path) if tree.exists(job.path) else new_file(source).encode()
    merged = merge(decode(saved, job.path), job.path, updates)
    return merged.kept, write and write_atomically(place, saved_like(saved, merged.text))
