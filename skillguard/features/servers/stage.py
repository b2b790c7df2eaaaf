"""A running MCP server against its cases, and its snapshots and source against the base's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Gap, invalid_file
from skillguard.core.measurement import Checked, Measurement
from skillguard.core.problems import BadFile
from skillguard.subjects.source.files import SOURCE_SUFFIXES
from skillguard.subjects.tools.finder import LISTING_SUFFIXES
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.clients.mcp.model import ServerTarget
    from skillguard.features.servers.model import Suite
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace

SUITE_NAMES = ("server-tests.yaml", "server-tests.yml", "server_tests.yaml", "server_tests.yml")


class ServersStage(Stage):
    def __init__(
        self, target: ServerTarget | None = None, probe: Sequence[str] = (), update: bool = False
    ) -> None:
        self._target = target
        self._probe = probe
        self._update = update

    def measure(self, workspace: Workspace) -> Measurement:
        suites, findings = _read_suites(workspace)
        if self._target is None:
            paths = tuple(suite.path for suite in suites)
            command = 'skillguard server test --server "COMMAND"'
            gap = Gap("servers", "cases that were not run", command, paths, "server")
            result = Measurement(findings, gaps=[gap])
        else:
            result = self._run(workspace, self._target, suites, findings)
        if not suites:
            return result
        from skillguard.features.servers.evidence import case_evidence, files_used

        return result._replace(
            evidence=case_evidence(suites, "measured" if self._target else "not-tested"),
            used=list(files_used(suites)),
            checked=[Checked({"servers"})] if self._target else [],
        )

    def measure_change(self, change: Change) -> Measurement:
        """The base's server is never started, so a live finding always counts as new."""
        head = self.measure(change.head)
        edits_cases = any(path.lower().endswith(SUITE_NAMES) for path in change.changed)
        if edits_cases or head.findings or head.evidence or any(gap.paths for gap in head.gaps):
            head = head.against(ServersStage().measure(change.base))
        paths = sorted(p for p in change.changed if p.endswith(".json") and change.base.in_scope(p))
        if paths := list(filter(change.base.includes, filter(change.revision.lists, paths))):
            from skillguard.features.servers.run.snapshots import with_snapshot_changes

            head = with_snapshot_changes(head, change, paths)
        if any(path.endswith((*SOURCE_SUFFIXES, *LISTING_SUFFIXES)) for path in change.changed):
            from skillguard.features.servers.run.source_changes import with_source_changes

            head = with_source_changes(head, change, is_live=self._target is not None)
        return head

    def _run(
        self, workspace: Workspace, target: ServerTarget, suites: list[Suite], faults: list[Finding]
    ) -> Measurement:
        from dataclasses import replace

        from skillguard.features.servers.run.cases import SuiteRun

        gaps = []
        if not suites and not faults:
            suites = [_suite_without_cases(workspace)]
            command = "skillguard server test, once the cases are in server-tests.yaml"
            gaps = [Gap("servers", "no cases", command, (suites[0].path,), "server")]
        runs = []
        for suite in suites:
            probe = {**dict.fromkeys(self._probe, 1), **suite.probe}
            runs.append(SuiteRun(workspace, replace(suite, probe=probe), self._update))
            runs[-1].run(target)
        findings = [*faults, *(finding for run in runs for finding in run.findings)]
        gaps += (gap for run in runs for gap in run.gaps)
        return Measurement(findings, sections={"servers": [run.entry for run in runs]}, gaps=gaps)


def _read_suites(workspace: Workspace) -> tuple[list[Suite], list[Finding]]:
    named = workspace.scope if workspace.request.command == "server" else ()
    suites, findings = [], []
    for path in workspace.files:
        if path.lower().endswith((".yaml", ".yml") if path in named else SUITE_NAMES):
            from skillguard.features.servers.read_suite import read_suite

            try:
                suites.append(read_suite(workspace.tree, path))
            except BadFile as problem:
                findings.append(invalid_file(problem))
    return suites, findings


def _suite_without_cases(workspace: Workspace) -> Suite:
    """The listing can still be checked, against the snapshot if there is just one."""
    from skillguard.features.servers.model import Suite
    from skillguard.features.servers.read_snapshot import is_snapshot

    snapshots = [path for path in workspace.files if is_snapshot(workspace.tree, path)]
    return Suite(snapshots[0], snapshots[0]) if len(snapshots) == 1 else Suite(".")


STAGE = ServersStage()
