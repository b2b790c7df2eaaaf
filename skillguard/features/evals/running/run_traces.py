"""Saves the runs of a skill's scenarios as traces, for coverage and output compliance."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from skillguard.core.skill import Skill
from skillguard.features.evals.run import Run
from skillguard.features.evals.running.materials import READ_SKILL_FILE
from skillguard.features.evals.staleness import fingerprint
from skillguard.files.storage import write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tasks.files import ScenarioFile
from skillguard.subjects.tasks.model import Scenario
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.native import trace_line
from skillguard.text.words import words
from skillguard.workspace.workspace import Workspace


def save_traces(
    workspace: Workspace,
    file: ScenarioFile,
    scenarios: Sequence[Scenario],
    runs: Mapping[str, Sequence[Run]],
) -> None:
    """Each scenario file has its own folder of traces, which is kept in step with its runs."""
    tree = WorkTree(workspace.tree.root)
    folders, written = set(), set()
    for scenario in scenarios:
        if scenario.skill is None:
            continue
        skill = workspace.skill(scenario.skill)
        relative = posixpath.relpath(file.path, skill.file("evals"))
        folder = skill.file(f"evals/traces/recorded-{_slug(relative.removesuffix('.yaml'))}")
        folders.add(folder)
        for run in runs.get(scenario.name, ()):
            if not run.without_skill:
                path = f"{folder}/{_slug(scenario.name)}.run-{run.number}.jsonl"
                lines = map(trace_line, _events(scenario, skill, run))
                write_atomically(tree.writable(path), "".join(lines))
                written.add(path)
    for path in (path for folder in folders for path in workspace.tree.under(folder)):
        if path not in written and ".run-" in posixpath.basename(path):
            with suppress(OSError):
                os.remove(tree.absolute(path))


def _slug(name: str) -> str:
    """A name that is safe on every file system, and differs whenever `name` does."""
    slug = "-".join(word for word in words(name) if word.isascii())[:60]
    return slug if slug == name else f"{slug}-{fingerprint(name)[:6]}".lstrip("-")


def _events(scenario: Scenario, skill: Skill, run: Run) -> Iterator[Event]:
    origin = "a scripted model" if run.scripted else "the model"
    yield Event("context", text=f"Run {run.number} of {scenario.name}, by {origin} {run.model}.")
    yield Event("load", skill=skill.name)
    asked = [turn for turn in scenario.turns if turn.canned_reply is None]
    count = 0
    for turn, exchange in zip(asked, run.exchanges, strict=False):
        yield Event("user", text=turn.query)
        for step in exchange.steps:
            if step.text:
                yield Event("assistant", text=step.text)
            for call in step.calls:
                count += 1
                request = Event(
                    "call", tool=call.tool, arguments=call.arguments, call_id=str(count)
                )
                if call.tool == READ_SKILL_FILE.name:
                    path = skill.file(str(call.arguments.get("path")))
                    request = request._replace(tool="Read", arguments={"file_path": path})
                yield request
                result = Event("result", text=call.result, call_id=str(count))
                yield result._replace(status="error") if call.is_error else result
        if not exchange.cut_off:
            yield Event("assistant", text=exchange.answer, final=True)
