"""Writes draft queries beside their skills, and accepts them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from skillguard.clients.models.chat import NotRecorded
from skillguard.clients.models.models import Models
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.features.triggers.drafting.suggest import Draft, draft_queries
from skillguard.features.triggers.drafting.suggest_file import accepted, has_content, with_drafts
from skillguard.features.triggers.drafting.suggest_model import MODEL_TAG, draft_with_model
from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.listing import listing
from skillguard.files.documents import parse_document
from skillguard.files.encoding import saved_like
from skillguard.files.storage import write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.subjects.queries.model import QUERY_FILE, QuerySet, query_key
from skillguard.subjects.queries.read import recognise_queries
from skillguard.subjects.queries.sets import load_queries, skills_in_play
from skillguard.subjects.queries.shapes import queries_in
from skillguard.workspace.workspace import Workspace

_NEIGHBOURS = 4


class Edit(NamedTuple):
    path: str
    queries: int
    """How many were added or accepted."""
    remark: str = ""
    failed: bool = False


def draft_text(workspace: Workspace, skill: Skill) -> str | None:
    """The whole text of a new evals/triggers.yaml, or None if there is nothing to draft."""
    drafts = draft_queries(skill, _neighbours(workspace, skill)) if _is_routed(skill) else []
    return with_drafts(None, skill.file(QUERY_FILE), _new(drafts, [])) if drafts else None


def suggest(workspace: Workspace, models: Models, dry_run: bool = False) -> list[Edit]:
    """Add drafts for each skill in scope, from the models if they are live."""
    skills = [s for s in workspace.skills if _is_routed(s) and workspace.in_shard(s.path)]
    sets = load_queries(workspace, [skill.path for skill in skills]).sets
    neighbours = {skill.path: _neighbours(workspace, skill) for skill in skills}

    def for_skill(skill: Skill) -> Edit:
        path = skill.file(QUERY_FILE)
        try:
            found = sets.get(skill.path, QuerySet(skill.path, (), ()))
            return _suggest_for(workspace, models, skill, neighbours[skill.path], found, dry_run)
        except NotRecorded:
            return Edit(path, 0, "would ask the model")
        except BadFile as problem:
            return Edit(path, 0, f"{problem.cause}. {problem.remedy}", failed=True)

    return models.map(for_skill, skills)


def _suggest_for(
    workspace: Workspace,
    models: Models,
    skill: Skill,
    neighbours: Sequence[Skill],
    found: QuerySet,
    dry_run: bool,
) -> Edit:
    path = skill.file(QUERY_FILE)
    before = workspace.tree.read_text(path) if workspace.tree.exists(path) else None
    file = recognise_queries(workspace.tree, path, expected=True) if has_content(before) else None
    present = file.queries if file else ()
    known = [query.text for query in (*found.queries, *found.drafts, *present)]
    # This is also what lets an interrupted run go on where it stopped.
    if models.live and any(MODEL_TAG in query.tags for query in found.drafts):
        return Edit(path, 0, "a model's drafts are still waiting for review")
    drafts = [
        draft
        for asker in models.unsaved()
        for draft in draft_with_model(asker, skill, neighbours, list(dict.fromkeys(known)))
    ]
    unusable = models.live and not drafts
    remark = "from the description, since the model's reply was unusable" if unusable else ""
    drafts = drafts or draft_queries(skill, neighbours)
    if not (new := _new(drafts, known)):
        return Edit(path, 0, "nothing new to suggest" if drafts else "no description to draft from")

    def add(text: str | None) -> str:
        edited = with_drafts(text, path, new)
        if len(_drafts_in(edited, path)) != sum(query.draft for query in present) + len(new):
            raise BadFile(path, "drafts cannot be added to its layout", "Keep a `queries:` list.")
        return edited

    if not dry_run:
        _rewrite(workspace, path, add)
    return Edit(path, len(new), remark)


def accept(workspace: Workspace, dry_run: bool = False) -> list[Edit]:
    """Make the drafts of the skills in scope count."""
    skills = [path for path in skills_in_play(workspace) if workspace.in_shard(path)]
    loaded = load_queries(workspace, skills)
    lines: defaultdict[str, set[int]] = defaultdict(set)
    counts: defaultdict[str, int] = defaultdict(int)
    for query in (query for found in loaded.sets.values() for query in found.drafts):
        lines[query.path].add(query.line)
        counts[query.path] += 1
    edits = [
        Edit(finding.path, 0, f"{finding.message}. {finding.help}", failed=True)
        for finding in loaded.findings
        if finding.rule.id == "file-invalid"
    ]
    for path in sorted(lines):
        try:
            if not dry_run:
                _accept_in(workspace, path, lines[path], counts[path])
            edits.append(Edit(path, counts[path]))
        except BadFile as problem:
            edits.append(Edit(path, 0, f"{problem.cause}. {problem.remedy}", failed=True))
    return edits


def _accept_in(workspace: Workspace, path: str, lines: set[int], count: int) -> None:
    def edit(text: str | None) -> str:
        edited = accepted(text or "", path, lines)
        if text is None or len(_drafts_in(text, path)) - len(_drafts_in(edited, path)) < count:
            raise BadFile(path, "its draft marks cannot be removed safely", "Remove them by hand.")
        return edited

    _rewrite(workspace, path, edit)


def _rewrite(workspace: Workspace, path: str, edit: Callable[[str | None], str]) -> None:
    """Keeps the file's encoding and line ends."""
    tree = WorkTree(workspace.tree.root)
    if not tree.exists(path):
        write_atomically(tree.writable(path), edit(None))
        return
    text = edit(tree.read_text(path))
    write_atomically(tree.writable(path), saved_like(tree.read_bytes(path), text))


def _drafts_in(text: str, path: str) -> list[str]:
    found = queries_in(parse_document(text, path), expected=True)
    return [query.text for query in found.queries if query.draft] if found else []


def _new(drafts: Sequence[Draft], known: Sequence[str]) -> list[Draft]:
    """Those not there yet. A text drafted with both labels has neither."""
    labels: defaultdict[str, set[bool]] = defaultdict(set)
    for draft in drafts:
        labels[query_key(draft.text)].add(draft.expected)
    fresh = {query_key(draft.text): draft for draft in drafts}
    taken = set(map(query_key, known))
    return [draft for key, draft in fresh.items() if key not in taken and len(labels[key]) == 1]


def _is_routed(skill: Skill) -> bool:
    return skill.model_invocable or bool(skill.triggers)


def _neighbours(workspace: Workspace, skill: Skill) -> list[Skill]:
    rivals = _index(workspace).rivals(skill.path, _NEIGHBOURS)
    return [workspace.skill(path) for path, _ in rivals]


@lru_cache(maxsize=1)
def _index(workspace: Workspace) -> LexicalIndex:
    return LexicalIndex(listing(workspace.catalogue))
