"""Scrubs and shrinks a trace, and proves that it still measures the same."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from skillguard.features.coverage.judge import Judge
from skillguard.features.outputs.answers import Answers
from skillguard.features.outputs.run.measure import standard_of
from skillguard.files.worktree import WorkTree
from skillguard.logger.anonymity import Anonymiser
from skillguard.logger.shrinking import LEVELS, Shrinker
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.traces.find import TraceFile
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.model import Event, TraceSummary
from skillguard.subjects.traces.native import trace_line
from skillguard.subjects.traces.reader import TraceReader
from skillguard.workspace.workspace import Workspace

_Verdicts = dict[tuple[str, int, str], object]
"""By the path and line of an instruction, and which measurement of it this is."""


class Scrubbed(NamedTuple):
    content: bytes
    original: TraceSummary
    original_size: int
    skills: list[str]
    """The repository's skills that the trace loads."""
    constraints: int
    changed: list[str]
    """Where the instructions are whose verdict is no longer the same. Empty on success."""
    names: int
    emails: int


def scrub(workspace: Workspace, trace: TraceFile, also_remove: Sequence[str] = ()) -> Scrubbed:
    """The smallest version with the original's verdicts; failing that, the fullest."""
    known, anonymiser = KnownSkills(workspace.catalogue), Anonymiser(also_remove)
    reader = TraceReader(trace.tree, trace.path, known)
    for event in reader:
        anonymiser.learn(f"{event.text}\n{event.arguments}\n{event.paths}")
    original = reader.summary
    skills = [*dict.fromkeys(load.skill for load in original.loads if load.skill in known.by_path)]
    before = _verdicts(workspace, trace, known, skills)
    with tempfile.TemporaryDirectory() as folder:
        draft = TraceFile(WorkTree(folder), "scrubbed.jsonl")
        for limits in LEVELS:
            events = Shrinker(known, anonymiser, limits).events(
                TraceReader(trace.tree, trace.path, known)
            )
            _write(os.path.join(folder, draft.path), _lines(events, original))
            after = _verdicts(workspace, draft, known, skills) if skills else before
            changed = sorted(
                {key[:2] for key in before | after if before.get(key) != after.get(key)}
            )
            if not changed:
                break
        with draft.tree.open(draft.path) as file:
            content = file.read()
    return Scrubbed(
        content,
        original,
        sum(os.path.getsize(os.path.join(trace.tree.root, path)) for path in reader.files),
        skills,
        sum(what.startswith("coverage") for _, _, what in before),
        [f"{path}:{line}" for path, line in changed],
        anonymiser.name_count,
        len(anonymiser.emails),
    )


def _lines(events: Iterator[Event], original: TraceSummary) -> Iterator[str]:
    for first in islice(events, 1):
        yield trace_line(first, original.client, original.client_version)
    yield from map(trace_line, events)


def _write(path: str, lines: Iterable[str]) -> None:
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        file.writelines(lines)


def _verdicts(
    workspace: Workspace, trace: TraceFile, known: KnownSkills, skills: Sequence[str]
) -> _Verdicts:
    if not skills:
        return {}
    extractions = {
        path: extract_constraints(workspace.tree, known.by_path[path]) for path in skills
    }
    judges = {path: Judge(extractions[path].constraints, path) for path in skills}
    answers, reader = Answers(skills), TraceReader(trace.tree, trace.path, known)
    for event in reader:
        answers.add(event)
        for judge in judges.values():
            judge.see(event)
    responses = answers.responses(reader.summary.loads)
    found: _Verdicts = {}
    for path, extraction in extractions.items():
        verdicts = judges[path].verdicts()
        for constraint in extraction.constraints:
            verdict = verdicts[constraint.id]
            key = (constraint.path, constraint.line, f"coverage of {constraint.id}")
            found[key] = (verdict.status, verdict.evidence)
        standard = standard_of(workspace, known.by_path[path], extraction)
        for response in responses.get(path, ()):
            for wanted, check in standard.check(response).checks:
                found[wanted.path, wanted.line, f"{response.label} to {wanted.id}"] = check.status
    return found


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or os.path.isdir(output)


def destination_of(workspace: Workspace, result: Scrubbed, output: str | None) -> str:
    """A file is named by its content, so scrubbing a trace again adds no second copy."""
    name = f"run-{sha256(result.content).hexdigest()[:8]}.jsonl"
    if output:
        return os.path.join(output, name) if is_folder(output) else output
    chosen = next((path for path in result.skills if path in workspace.skill_paths), None)
    path = workspace.skill(chosen or result.skills[0]).file(f"evals/traces/{name}")
    return os.path.relpath(WorkTree(workspace.tree.root).writable(path))
