"""What a skill's evals/constraints.yaml demands and excuses."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from skillguard.core.measurement import SKILL, Evidence
from skillguard.core.problems import BadFile
from skillguard.subjects.checks.demands import worded
from skillguard.subjects.constraints.author_file import (
    Addition,
    Correction,
    Entry,
    Verdict,
    find_author_file,
    read_author_file,
)
from skillguard.text.digest import digest
from skillguard.workspace.workspace import Workspace


def author_terms(workspace: Workspace, skills: Iterable[str]) -> Iterator[Evidence]:
    for skill in map(workspace.skill, skills):
        path, entries = find_author_file(workspace.tree, skill), []
        with suppress(BadFile):
            entries = read_author_file(workspace.tree, path) if path else []
        yield Evidence(
            SKILL,
            path or skill.path,
            skill=skill.path,
            digest="constraints",
            demands=[_worded(entry) for entry in entries if _is_demand(entry)],
            excuses=[_worded(entry) for entry in entries if not _is_demand(entry)],
            is_test=False,
        )


def _is_demand(entry: Entry) -> bool:
    is_a_breach = isinstance(entry, Verdict) and entry.verdict == "violated"
    return is_a_breach or isinstance(entry, Addition)


def _worded(entry: Entry) -> str:
    words = f"the {type(entry).__name__.lower()} {worded(entry.id or entry.text)}"
    if not isinstance(entry, Correction):
        return words
    terms = (entry.when, entry.when_pattern, entry.forbids, entry.signals)
    return f"{words} (#{digest(repr(terms))[:6]})"
