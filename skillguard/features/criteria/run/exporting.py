"""`criteria export`: writes each file's approved criteria as tests."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.criteria.criterion import CriteriaFile, Criterion
from skillguard.features.criteria.export import (
    NOTICE,
    as_gherkin,
    as_scenarios,
    as_server_cases,
    as_tasks,
    is_server_case,
)
from skillguard.features.criteria.run.files import all_criteria, in_scope
from skillguard.features.criteria.run.sources import is_skill, read_requirements, require_source
from skillguard.features.criteria.tracing import link
from skillguard.files.encoding import detect_encoding
from skillguard.files.worktree import WorkTree
from skillguard.workspace.workspace import Workspace

Target = Literal["gherkin", "eval", "tasks", "server"]
_SUFFIXES = {
    "gherkin": ".feature",
    "eval": ".scenarios.yaml",
    "tasks": ".evals.json",
    "server": ".server-tests.yaml",
}


class Export(NamedTuple):
    place: str
    text: str
    scenarios: int
    left_out: Sequence[str]
    """The ids of those that are incomplete, orphaned, written for another wording, or no call."""


def plan_exports(
    workspace: Workspace, to: Target, drafts: bool, output: str | None
) -> list[Export]:
    """Raises BadFile before anything is written."""
    files, problems = all_criteria(workspace)
    for problem in (one for one in problems if workspace.in_scope(one.path)):
        raise problem
    exports = list(_exports(workspace, in_scope(workspace, files), to, drafts, output))
    if not exports and to == "server":
        raise CannotRun(
            f"no {'' if drafts else 'approved '}criterion that is fit to export describes a call",
            'Write `when` as: it calls `get_order` with {"order_id": "A-1"}. Write each `then` '
            'as: the result has isError true, or: the result contains "words".',
        )
    if not exports:
        raise CannotRun(
            f"no {'' if drafts else 'approved '}criterion is fit to export",
            "Run `skillguard criteria trace` to see why. Review the drafts and set "
            "`status: approved`, or pass --drafts.",
        )
    if output and len(exports) > 1:
        raise CannotRun("--output takes the criteria of one file", "Name that file.")
    for export in exports if output != "-" else ():
        _refuse_to_overwrite(export.place)
    return exports


def _exports(
    workspace: Workspace,
    files: Sequence[CriteriaFile],
    to: Target,
    drafts: bool,
    output: str | None,
) -> Iterator[Export]:
    tree = WorkTree(workspace.tree.root)
    statuses = ("approved", "draft") if drafts else ("approved",)
    for file in files:
        chosen = [one for one in file.criteria if one.status in statuses]
        unfit = _unfit(workspace, file) if chosen else set()
        if to == "server":
            unfit |= {one.id for one in chosen if not is_server_case(one)}
        if not (fit := [one for one in chosen if one.id not in unfit]):
            continue
        beside = tree.writable(posixpath.splitext(file.path)[0] + _SUFFIXES[to])
        place = output if output and output != "-" else beside
        text = _text(workspace, file, fit, to, place)
        yield Export(place, text, len(fit), [one.id for one in chosen if one.id in unfit])


def _unfit(workspace: Workspace, file: CriteriaFile) -> set[str]:
    unfit = [one for one in file.criteria if not (one.when and one.then)]
    if file.source:
        require_source(workspace, file)
        matrix = link(read_requirements(workspace, file.source), file.criteria)
        unfit += [*matrix.orphans, *(one for row in matrix.rows for one in row.changed)]
    return {one.id for one in unfit}


def _text(
    workspace: Workspace, file: CriteriaFile, criteria: Sequence[Criterion], to: Target, place: str
) -> str:
    source = file.source or file.path
    skill = workspace.skill(source) if is_skill(workspace, source) else None
    if to == "gherkin":
        return as_gherkin(skill.name if skill else posixpath.basename(source), criteria)
    if to == "tasks":
        if skill is None:
            cause = "a task tests a skill, and these criteria are not a skill's"
            raise BadFile(file.path, cause, "Name a skill as PATH, or export them --to eval.")
        return as_tasks(skill.name, criteria)
    if to == "server":
        return as_server_cases(criteria)
    subject = {"skill": skill.folder} if skill else {}
    if file.source and not skill and any(r.tool for r in read_requirements(workspace, source)):
        subject = {"tools": source}
    start = os.path.dirname(os.path.realpath(place))
    for key, path in subject.items():
        relative = os.path.relpath(os.path.join(workspace.tree.root, path), start)
        subject[key] = relative.replace(os.sep, "/")
    return as_scenarios(subject, criteria)


def _refuse_to_overwrite(place: str) -> None:
    folder, name = os.path.split(os.path.realpath(place))
    if os.path.isfile(place):
        with WorkTree(folder).open(name) as file:
            start = file.read(1024)
        if start and NOTICE not in start.decode(detect_encoding(start[:4]), errors="replace"):
            raise BadFile(
                os.path.relpath(place),
                "the file was not written by an export, so it was left as it is",
                "Move it, or choose another place with --output.",
            )
