"""What a skill's evals/constraints.yaml demands and excuses."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from skillguard.core.measurement import SKILL, Evidence
from skillguard.core.problems import BadFile
from skillguard.subjects.checks.demands import worded
from skillguard.subjects.constraints.author_file import Entry, find_author_file, read_author_file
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
    return entry.action == "add" or entry.verdict == "violated"


def _worded(entry: Entry) -> str:
    terms = (entry.when, entry.when_pattern, entry.forbids, entry.signals, entry.verdict)
    mark = f" (#{digest(repr(terms))[:6]})" if entry.action in ("add", "correct") else ""
    return f"the `{entry.action}` entry {worded(entry.id or entry.text)}{mark}"
