"""Coverage of one revision: reads each trace once, for all the skills that it loads."""

import hashlib
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from skillguard.core.finding import Finding, invalid_file, quoted
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.coverage import gate
from skillguard.features.coverage.judge import combine, unseen
from skillguard.features.coverage.options import CoverageOptions, missing_traces, not_tested
from skillguard.features.coverage.run.models import SecondTier
from skillguard.features.coverage.section import CoverageSection, FileEntry
from skillguard.features.coverage.settings import CoverageSettings
from skillguard.features.coverage.summary import (
    JudgedTrace,
    skill_section,
    suite_section,
    with_human_verdicts,
)
from skillguard.features.coverage.trace_judge import TraceJudge
from skillguard.files.tree import Tree
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.constraints.model import Extraction, Verdict
from skillguard.subjects.tasks.as_traces import RunTrace, task_traces, tried_skills
from skillguard.subjects.traces.find import TraceFile, find_traces
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.reader import TraceReader
from skillguard.text.words import plural
from skillguard.workspace.workspace import Workspace

_LOST = (gate.COVERAGE_LOST.id, gate.COVERAGE_LOW.id)


class CoverageRun:
    def __init__(self, workspace: Workspace, options: CoverageOptions) -> None:
        self.workspace = workspace
        self.options = options
        self.findings: list[Finding] = []
        self.sections: dict[str, CoverageSection] = {}
        self._extractions: dict[str, Extraction] = {}
        self._tier = SecondTier(workspace, options.models, self.findings, not options.traces)
        self._in_scope = frozenset(workspace.skill_paths)

    def measurement(self) -> Measurement:
        files = find_traces(self.workspace, self.options.traces)
        with self._tier:
            traces = [judged for file in files if (judged := self._judge(file))]
            of_files = {trace.summary.path for trace in traces}
            traces += map(
                self._judge_run, () if self.options.traces else task_traces(self.workspace)
            )
            by_skill: dict[str, list[JudgedTrace]] = {}
            for trace in traces:
                for path in trace.verdicts:
                    by_skill.setdefault(path, []).append(trace)
            for path in self.workspace.skill_paths:
                listed = path in by_skill or self.options.list_untested
                runs = by_skill.get(path, [])
                self.sections[path] = self.section(path, runs) if listed else not_tested()
        if not by_skill:
            self.findings += self._nothing_loaded(traces)
        untraced = [path for path in self.sections if path not in by_skill]
        return Measurement(
            self.findings,
            {path: {"coverage": section} for path, section in self.sections.items()},
            {"coverage": suite_section(self.sections.values(), traces)},
            missing_traces(untraced, tried_skills(self.workspace)),
            evidence=[
                Evidence(
                    "trace", t.summary.path, skill=path, digest=t.summary.sha256, told_by=_LOST
                )
                for path, runs in by_skill.items()
                for t in runs
                if t.summary.path in of_files
            ],
            used=self._used(files),
            checked=[Checked({"coverage"})],
        )

    def _used(self, files: Sequence[TraceFile]) -> list[str]:
        """With each trace, the folder of its subagents."""
        used = [path for file in files for path in (file.path, posixpath.splitext(file.path)[0])]
        used += (f"{posixpath.dirname(file.path)}/subagents" for file in files)
        return used + [path for each in self._extractions.values() for path in each.sources]

    def extraction(self, path: str) -> Extraction:
        if path not in self._extractions:
            skill = self.workspace.skill(path)
            found = extract_constraints(self.workspace.tree, skill)
            self._extractions[path] = self._tier.extended(skill, found)
        return self._extractions[path]

    def settings(self, path: str) -> CoverageSettings:
        settings = self.workspace.settings.table(CoverageSettings, path)
        asked = self.options.fail_under
        return settings if asked is None else settings._replace(fail_under=asked)

    def section(self, path: str, traces: Sequence[JudgedTrace]) -> CoverageSection:
        extraction = self.extraction(path)
        verdicts = combine([unseen(extraction.constraints), *(t.verdicts[path] for t in traces)])
        usable = list(self._usable_verdicts(path, traces)) if traces else []
        verdicts = with_human_verdicts(verdicts, extraction, usable)
        section = skill_section(path, extraction, verdicts, traces)
        sources = [*extraction.sources, *filter(None, [extraction.author_file])]
        section["files"] = _hashes(self.workspace.tree, sources)
        if models := self._tier.models_used(path):
            section["models"] = models
        self.findings += (invalid_file(problem, path) for problem in extraction.problems)
        for line, name in extraction.stale:
            self._stale_entry(path, line, f"{quoted(name)} names no single constraint")
        if traces:
            settings = self.settings(path)
            self.findings += gate.gate_coverage(
                path, section, settings, self.workspace.request.strict
            )
            if settings.fail_under:
                section["threshold"] = settings.fail_under
        return section

    @cached_property
    def _known(self) -> KnownSkills:
        return KnownSkills(self.workspace.catalogue, self.workspace.former_names)

    @cached_property
    def _assumed(self) -> list[str]:
        paths = {name: self._known.resolve(name) for name in self.options.assume_loaded}
        for name in (name for name, path in paths.items() if path is None):
            raise CannotRun(f"--assume-loaded: no skill is named '{name}'", "Give a skill's name.")
        return [path for path in paths.values() if path]

    def _judge(self, file: TraceFile) -> JudgedTrace | None:
        self._known.by_former_name.clear()
        reader = TraceReader(file.tree, file.path, self._known, self._assumed)
        judge = TraceJudge(self._in_scope, lambda path: self.extraction(path).constraints)
        try:
            for event in reader:
                for path, seen in judge.see(event):
                    self._tier.see(file.path, path, seen, self.extraction(path).constraints)
            summary = reader.summary
        except BadFile as problem:
            if not file.optional:
                self.findings.append(invalid_file(problem))
            return None
        verdicts = judge.verdicts(summary.loads)
        for path in verdicts:
            constraints = self.extraction(path).constraints
            verdicts[path].update(self._tier.verdicts(file.path, path, constraints, verdicts[path]))
        for fault in summary.faults:
            found = gate.TRACE_INCOMPLETE.at(
                fault.source, fault.line, fault.message, key=fault.kind
            )
            self.findings.append(found)
        for path, missed in judge.unseen_by_agent(summary.loads).items():
            count = plural(len(missed), "constraint")
            message = f"{quoted(file.path)} was recorded without {count} that the skill now has"
            self.findings.append(
                gate.TRACE_OUTDATED.at(path, missed[0].line, message, key=file.path)
            )
        for name, path in sorted(self._known.by_former_name.items()):
            message = f"the trace calls the skill {quoted(name)}, so once merged it will not count"
            remedy = f"Write {quoted(self.workspace.skill(path).name)} there, or record it again."
            self.findings.append(
                gate.TRACE_OUTDATED.at(file.path, 1, message, help=remedy, skill=path)
            )
        owner = None if file.named else self.workspace.owner(file.path)
        if owner and owner not in verdicts:
            message = f"the trace never loads {quoted(self.workspace.skill(owner).name)}"
            self.findings.append(gate.TRACE_WITHOUT_SKILL.at(file.path, 1, message, key=""))
        return JudgedTrace(summary, verdicts, judge.chains, _hashes(file.tree, reader.files[1:]))

    def _judge_run(self, trace: RunTrace) -> JudgedTrace:
        judge = TraceJudge(self._in_scope, lambda path: self.extraction(path).constraints)
        for event in trace:
            judge.see(event)
        verdicts = judge.verdicts(())
        for own in verdicts.values():
            own.update({id: one for id, one in trace.judged().items() if _is_a_guess(own.get(id))})
        return JudgedTrace(trace.summary, verdicts, judge.chains)

    def _nothing_loaded(self, traces: Sequence[JudgedTrace]) -> Iterator[Finding]:
        """What was asked for by a flag must not pass for want of evidence."""
        paths = self.workspace.skill_paths
        if self.options.traces and traces:
            message = (
                f"no skill being checked is loaded in the {plural(len(traces), 'trace')} given"
            )
            yield gate.TRACE_WITHOUT_SKILL.at(traces[0].summary.path, 1, message, key="")
        if self.options.fail_under:
            message = "--fail-under is given, and no trace loads a skill"
            yield gate.COVERAGE_LOW.at(paths[0] if paths else ".", 1, message, key="", magnitude=1)

    def _usable_verdicts(self, path: str, traces: Sequence[JudgedTrace]) -> Iterator[str]:
        read = {f"/{trace.summary.path}" for trace in traces}
        for identifier, verdict in self.extraction(path).verdicts.items():
            if not verdict.trace or any(name.endswith(f"/{verdict.trace}") for name in read):
                yield identifier
            elif not self.options.traces:
                message = (
                    f"the verdict rests on {quoted(verdict.trace)}, which is not among the traces"
                )
                self._stale_entry(path, verdict.line, message)

    def _stale_entry(self, path: str, line: int, message: str) -> None:
        author_file = self.extraction(path).author_file or path
        self.findings.append(gate.CONSTRAINT_ENTRY_STALE.at(author_file, line, message))


def _is_a_guess(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.evidence == "estimated"


def _hashes(tree: Tree, paths: Sequence[str]) -> list[FileEntry]:
    entries: list[FileEntry] = []
    for path in paths:
        with suppress(BadFile), tree.open(path) as file:
            digest = hashlib.sha256()
            while chunk := file.read(1 << 20):
                digest.update(chunk)
            entries.append({"path": path, "sha256": digest.hexdigest()})
    return entries
