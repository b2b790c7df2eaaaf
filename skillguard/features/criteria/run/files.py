"""Finds and reads a workspace's criteria files."""

import re
from collections.abc import Iterable

from skillguard.core.problems import BadFile
from skillguard.features.criteria.criterion import CriteriaFile
from skillguard.features.criteria.places import CRITERIA_NAMES, named_data_files, with_ending
from skillguard.features.criteria.read.file import criteria_from, is_marked
from skillguard.files.documents import parse_document
from skillguard.workspace.workspace import Workspace

_LOOKS_LIKE_OURS = re.compile(r'^[ {]{0,4}"?(?:criteria|scenarios)"? ?:', re.I | re.M)


def read_criteria(workspace: Workspace, path: str) -> CriteriaFile | None:
    """None for another tool's file that happens to have such a name. Raises BadFile."""
    is_named = workspace.request.command == "criteria" and path in workspace.scope
    try:
        text = workspace.tree.read_text(path)
    except BadFile:
        if is_named or _holds_marker(workspace, path):
            raise
        return None
    # Handed over by name, a file that only lacks the marker must not pass unread.
    is_claimed = is_named and (_LOOKS_LIKE_OURS.search(text) or not text.strip())
    return criteria_from(parse_document(text, path)) if is_claimed or is_marked(text) else None


def all_criteria(workspace: Workspace) -> tuple[list[CriteriaFile], list[BadFile]]:
    """In scope or not, since a file may be reached through its source."""
    files: list[CriteriaFile] = []
    problems = []
    paths = {*with_ending(workspace.all_files, CRITERIA_NAMES), *named_data_files(workspace)}
    for path in sorted(paths):
        try:
            files += filter(None, [read_criteria(workspace, path)])
        except BadFile as problem:
            problems.append(problem)
    return files, problems


def in_scope(workspace: Workspace, files: Iterable[CriteriaFile]) -> list[CriteriaFile]:
    """Naming a document, or any file of a skill, names its criteria."""
    skills = set(workspace.skill_paths)
    return [
        file
        for file in files
        if workspace.in_scope(file.path)
        or (file.source and (workspace.in_scope(file.source) or file.source in skills))
    ]


def _holds_marker(workspace: Workspace, path: str) -> bool:
    try:
        with workspace.tree.open(path) as file:
            return is_marked(file.read(16_384).decode(errors="replace"))
    except BadFile:
        return False
