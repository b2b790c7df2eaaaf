"""Runs one file of cases, and the bad calls that it allows, against a fresh server."""

from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.failures import failure_of
from skillguard.clients.mcp.model import CallResult, ServerFault, ServerTarget, with_text
from skillguard.core.finding import invalid_file, quoted
from skillguard.core.problems import BadFile
from skillguard.features.errors.model import ErrorMessage
from skillguard.features.errors.read.rows import sent_values
from skillguard.features.errors.rules import Judged, crowded_files, entries, error_findings, judge
from skillguard.features.errors.wording.leaks import without_secrets
from skillguard.features.servers import gate
from skillguard.features.servers.goldens import golden_of
from skillguard.features.servers.model import (
    GOLDEN_MARKER,
    SUITE_FORMAT,
    Case,
    Flaw,
    PathKind,
    Suite,
)
from skillguard.features.servers.paths import path_coverage, path_taken, tool_paths
from skillguard.features.servers.probes import derive_probes
from skillguard.features.servers.read_snapshot import Snapshot, read_golden
from skillguard.features.servers.results import first_difference, flaws_in
from skillguard.features.servers.run.snapshots import Survey
from skillguard.features.servers.saved_values import filled, names_in, value_from
from skillguard.features.servers.section import ServerCase
from skillguard.features.servers.settings import ServersSettings
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tools.entry import tool_from_entry
from skillguard.subjects.tools.model import Tool
from skillguard.text.words import nearest
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.clients.mcp.session import Connection


class SuiteRun(Survey):
    def __init__(self, workspace: Workspace, suite: Suite, update: bool) -> None:
        super().__init__(workspace, suite.path)
        self._suite = suite
        self._update = update
        self._tools: dict[str, Tool] = {}
        self._good: dict[str, Mapping[str, Any]] = {}
        self._flaws: list[tuple[Case, Flaw]] = []
        self._taken: list[tuple[str, PathKind, bool]] = []
        self._judged: list[Judged] = []
        self._line = 1
        self._values: dict[str, Any] = {}
        self._to_save = {name for case in suite.cases for name in case.save}

    def run(self, target: ServerTarget) -> None:
        suite, disk = self._suite, WorkTree(self.workspace.tree.root)
        try:
            files = {name: disk.writable(path) for name, path in suite.files.items()}
            env = {**suite.env, **files}
            saved = self.saved(suite.snapshot, self._update) if suite.snapshot else None
            client = target.client.overriding(suite.client)
            if saved and self.workspace.tree.exists(saved.path):
                # Another client may be shown other tools, which would look like a change.
                then = saved.client._replace(protocol=client.protocol or saved.client.protocol)
                client = client.overriding(then._replace(capabilities=()))
                if then != client:
                    with connect(target._replace(client=then), env, suite.seed) as server:
                        self.compare(saved, server, self.listing(server), self._update)
                    saved = None
            with connect(target._replace(client=client), env, suite.seed) as server:
                try:
                    self._exercise(server, saved)
                except ServerFault as fault:
                    self.note_fault(fault, self._line)
                else:
                    self._cover()
                self.note_junk(server.junk)
        except ServerFault as fault:
            self.note_fault(fault)
        except BadFile as problem:
            self.findings.append(invalid_file(problem))
        skipped = suite.cases[len(self.entry["cases"]) :]
        self.entry["cases"] += [{**_row(case, []), "status": "not-run"} for case in skipped]
        self.findings = list(dict.fromkeys(self.findings))
        self.entry["errors"] = list(entries(self._judged))
        self.findings += gate.flaw_findings(suite.path, self._flaws)
        self.findings += error_findings(
            self._judged, self.workspace.settings, crowded_files(self._judged)
        )

    def _exercise(self, server: "Connection", saved: Snapshot | None) -> None:
        suite = self._suite
        listing = self.listing(server)
        self._tools = {name: tool_from_entry(tool, suite.path) for name, tool in listing.items()}
        if saved:
            self.compare(saved, server, listing, self._update)
        for case in suite.cases:
            if lacking := sorted(names_in(case) & self._to_save - self._values.keys()):
                cause = f"needs {quoted(lacking[0])}, which an earlier case did not save"
                self.entry["cases"].append({**_row(case, [cause]), "status": "not-run"})
                continue
            ready = filled(case, self._values)
            self._values = {name: v for name, v in self._values.items() if name not in case.save}
            self._try(server, ready)
        # After the cases, so that a bad call that gets through cannot spoil them.
        for tool, line in self._allowed().items():
            for probe in derive_probes(self._tools[tool], self._good.get(tool), line):
                self._try(server, probe)

    def _allowed(self) -> dict[str, int]:
        allowed: dict[str, int] = {}
        for pattern, line in self._suite.probe.items():
            matched = [name for name in self._tools if fnmatchcase(name, pattern)]
            if not matched:
                message = f"{quoted(pattern)} is to be probed, but {self._unlisted(pattern)}"
                self.findings.append(gate.SERVER_CASE_FAILED.at(self._suite.path, line, message))
            allowed |= dict.fromkeys(matched, line)
        return allowed

    def _unlisted(self, name: str) -> str:
        close = nearest(name, self._tools)
        hint = f"it has {quoted(close)}" if close else "some tools need `capabilities:` declared"
        return f"the server lists no such tool ({hint})"

    def _try(self, server: "Connection", case: Case) -> None:
        self._line = case.line
        tool = self._tools.get(case.tool)
        # A misspelt tool is refused too, and would pass for the error that the case expects.
        if tool is None and not (case.error and case.text):
            self._record(case, [Flaw("expectation", f"was not run: {self._unlisted(case.tool)}")])
            return
        try:
            answers = [reply.answer for reply in case.replies]
            answer = server.call(case.tool, case.arguments, case.timeout, answers)
        except ServerFault as fault:
            self.entry["cases"].append(_row(case, [self.portable(str(fault))]))
            raise
        result = _cleaned(answer, self.portable)
        shown = _cleaned(result, lambda value: with_text(value, without_secrets))
        flaws = list(flaws_in(shown, case, tool))
        if not flaws:
            flaws += self._save(case, answer)
        if case.golden and not flaws:
            flaws += self._golden_flaws(case, case.golden, shown)
        self._record(case, flaws)
        if kind := path_taken(case, result, tool):
            self._taken.append((case.tool, kind, not flaws))
        if kind == "valid" and not flaws:
            self._good.setdefault(case.tool, case.arguments)
        if (failure := failure_of(result)) and failure.source == "connection":
            return  # The words are not the tool's.
        if result.is_error or any(flaw.kind == "error-as-success" for flaw in flaws):
            sent = sent_values(dict(case.arguments))
            message = ErrorMessage(
                result.text, self._suite.path, case.line, "live", case.tool, sent=sent
            )
            self._judged += judge([message])

    def _save(self, case: Case, result: CallResult) -> Iterator[Flaw]:
        for name, saving in case.save.items():
            try:
                self._values[name] = value_from(result, saving)
            except LookupError as lack:
                yield Flaw("expectation", f"cannot save {quoted(name)}: {lack}")

    def _record(self, case: Case, flaws: list[Flaw]) -> None:
        self._flaws += ((case, flaw) for flaw in flaws)
        self.entry["cases"].append(_row(case, [flaw.text for flaw in flaws]))

    def _golden_flaws(self, case: Case, path: str, result: CallResult) -> Iterator[Flaw]:
        tree = self.workspace.tree
        try:
            actual = golden_of(result, case.masks)
            # Read even when updating: a file that is no golden file is never replaced.
            saved = read_golden(tree, path) if tree.exists(path) else None
            if self._update:
                self.write(path, {GOLDEN_MARKER: SUITE_FORMAT, **actual})
            elif saved is None:
                yield Flaw("golden", f"has no golden file yet at {quoted(path)}")
            elif difference := first_difference(saved, actual, whole=True):
                yield Flaw("golden", f"differs from {quoted(path)}: {difference}")
        except TimeoutError:
            yield Flaw("golden", "has a mask whose pattern takes too long to match")
        except BadFile as problem:
            yield Flaw("golden", f"cannot use {quoted(path)}: {problem.cause}")

    def _cover(self) -> None:
        path = self._suite.path
        rows = self.entry["paths"] = tool_paths(self._tools.values(), self._taken)
        coverage = self.entry["path_coverage"] = path_coverage(rows)
        settings = self.workspace.settings.table(ServersSettings, path)
        self.findings += gate.coverage_findings(path, rows, coverage, settings)


def _cleaned(result: CallResult, clean: Callable[[Any], Any]) -> CallResult:
    return result._replace(
        content=tuple(clean(result.content)), structured=clean(result.structured)
    )


def _row(case: Case, problems: list[str]) -> ServerCase:
    return {
        "name": case.name,
        "tool": case.tool,
        "line": case.line,
        "derived": case.derived,
        "status": "failed" if problems else "passed",
        "problems": problems,
    }
