"""Reads every response of the skills that have any, and holds it to their requirements."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.measurement import Evidence
from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.skill import Skill
from skillguard.features.coverage.gate import TRACE_INCOMPLETE
from skillguard.features.lint.settings import LintSettings
from skillguard.features.outputs.answers import Answers
from skillguard.features.outputs.compliance import Standard
from skillguard.features.outputs.gate import STALE, output_findings
from skillguard.features.outputs.model import Response
from skillguard.features.outputs.read import is_response_file, read_responses, read_workspace_run
from skillguard.features.outputs.run.places import RECORDING
from skillguard.features.outputs.section import OutputsSection
from skillguard.features.outputs.settings import OutputsSettings
from skillguard.features.outputs.summary import summarise
from skillguard.files.worktree import WorkTree
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.constraints.model import Extraction
from skillguard.subjects.tasks.as_traces import RunTrace
from skillguard.subjects.traces.find import TraceFile
from skillguard.text.digest import digest
from skillguard.text.words import plural
from skillguard.workspace.scope import named_file
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.clients.models.models import Models


def standard_of(workspace: Workspace, skill: Skill, extraction: Extraction) -> Standard:
    table = workspace.settings.table
    return Standard(
        skill, extraction, table(OutputsSettings, skill.path), table(LintSettings, skill.path)
    )


def _evidence(skill: Skill, response: Response) -> Evidence:
    first = response.parts[0]
    return Evidence(
        "response",
        first.path,
        grade="replayed" if response.origin == "recording" else "measured",
        skill=skill.path,
        line=first.line_of(1),
        digest=digest(*(part.text for part in response.parts)),
        told_by=(STALE.id,) if response.origin == "recording" else (),
    )


class Inspection:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.findings: list[Finding] = []
        self.evidence: list[Evidence] = []
        self.responses: dict[str, list[Response]] = {}
        # In `check`, coverage reads the same traces and constraints, and reports their faults.
        self._alone = workspace.request.command == "outputs"

    def add_files(self, skill: str, paths: Sequence[str]) -> None:
        for path in filter(is_response_file, paths):
            with self._reporting(skill):
                self._add(skill, read_responses(self.workspace.tree, path))

    def add_named(self, names: Sequence[str]) -> None:
        skills = self.workspace.skill_paths
        if len(skills) != 1:
            raise CannotRun(
                f"--responses needs one skill, and PATH holds {len(skills)}",
                "Give that skill's folder as PATH.",
            )
        for name in names:
            tree, path = named_file(WorkTree(self.workspace.tree.root), name)
            for file in [path] if tree.lists(path) else filter(is_response_file, tree.under(path)):
                with self._reporting(skills[0]):
                    self._add(skills[0], read_responses(tree, file))

    def add_runs(self, runs: Mapping[str, Sequence[Sequence[str]]]) -> None:
        for skill, folders in runs.items():
            for paths in folders:
                with self._reporting(skill):
                    self._add(skill, read_workspace_run(self.workspace.tree, paths))

    def add_traces(self, traces: Sequence[TraceFile]) -> None:
        from skillguard.subjects.traces.known_skills import KnownSkills
        from skillguard.subjects.traces.reader import TraceReader

        known, table = (
            KnownSkills(self.workspace.catalogue, self.workspace.former_names),
            self.workspace.settings.table,
        )
        wanted = {p for p in self.workspace.skill_paths if table(OutputsSettings, p).from_traces}
        for trace in traces if wanted else ():
            answers, reader = Answers(wanted), TraceReader(trace.tree, trace.path, known)
            with self._reporting(None, self._alone and not trace.optional):
                for event in reader:
                    answers.add(event)
                summary = reader.summary
                for skill, responses in answers.responses(summary.loads).items():
                    self._add(skill, responses)
                self.findings += [
                    TRACE_INCOMPLETE.at(fault.source, fault.line, fault.message, key=fault.kind)
                    for fault in (summary.faults if self._alone else ())
                ]

    def add_task_runs(self, traces: Sequence[RunTrace]) -> None:
        table = self.workspace.settings.table
        wanted = {p for p in self.workspace.skill_paths if table(OutputsSettings, p).from_traces}
        # A run that was ended at a limit has no final answer to hold to a template.
        for trace in (trace for trace in traces if not trace.run.limit):
            answers, run = Answers(wanted), trace.run
            for event in trace:
                answers.add(event)
            for skill, responses in answers.responses(()).items():
                for one in responses[:1]:
                    label = f"run {run.number}"
                    self._add(
                        skill, [one._replace(origin="task", label=label, scripted=run.scripted)]
                    )

    def check(
        self, skill: Skill, models: Models | None, prompts: Sequence[str]
    ) -> OutputsSection | None:
        """None if the skill has no response."""
        workspace, results = self.workspace, []
        recorded = workspace.tree.lists(skill.file(RECORDING)) or bool(models and models.live)
        section = None
        if recorded or self.responses.get(skill.path):
            extraction = extract_constraints(workspace.tree, skill)
            if self._alone:
                self.findings += [invalid_file(bad, skill.path) for bad in extraction.problems]
            if recorded:
                with self._reporting(skill.path):
                    self._add_recorded(skill, extraction, models, prompts)
            standard = standard_of(workspace, skill, extraction)
            results = [standard.check(one) for one in self.responses.get(skill.path, ())]
            results = [one for one in results if not one.is_void]
            # A task is evidence itself, however many runs it has.
            own = (one.response for one in results if not one.empty)
            self.evidence += (_evidence(skill, one) for one in own if one.origin != "task")
            section = summarise(standard.requirements, results) if results else None
        settings = workspace.settings.table(OutputsSettings, skill.path)
        self.findings += output_findings(skill.path, results, settings)
        return section

    def _add_recorded(
        self, skill: Skill, extraction: Extraction, models: Models | None, prompts: Sequence[str]
    ) -> None:
        from skillguard.clients.models.models import Models
        from skillguard.features.outputs.run.recording import recorded_responses

        models = models or Models()
        replayed = recorded_responses(self.workspace, skill, extraction, models, prompts)
        self._add(skill.path, replayed.responses)
        if replayed.stale and not models.live:
            message = (
                f"the skill has changed since {plural(replayed.stale, 'reply', 'replies')} to it"
            )
            self.findings.append(STALE.at(skill.file(RECORDING), 1, message, key=""))
        if replayed.unfinished:
            count = plural(replayed.unfinished, "recorded reply", "recorded replies")
            message = f"{count} cut off or refused, and so not checked"
            self.findings.append(STALE.at(skill.file(RECORDING), 1, message, key="unfinished"))

    def _add(self, skill: str, responses: Sequence[Response]) -> None:
        self.responses.setdefault(skill, []).extend(responses)

    @contextmanager
    def _reporting(self, skill: str | None, report: bool = True) -> Iterator[None]:
        try:
            yield
        except BadFile as problem:
            if report:
                self.findings.append(invalid_file(problem, skill))
