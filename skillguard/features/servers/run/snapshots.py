"""Saves a server's tool list, and compares snapshots with the server and with each other."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.model import ServerFault, ServerTarget
from skillguard.core.finding import Finding, invalid_file, quoted
from skillguard.core.measurement import Measurement
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.errors.wording.leaks import without_secrets
from skillguard.features.servers import gate
from skillguard.features.servers.drift import differences
from skillguard.features.servers.goldens import with_text
from skillguard.features.servers.model import SNAPSHOT_MARKER, SUITE_FORMAT
from skillguard.features.servers.read_snapshot import Snapshot, is_snapshot, read_snapshot
from skillguard.features.servers.section import ServerEntry, ToolChange
from skillguard.features.servers.settings import ServersSettings
from skillguard.files.storage import stable_json, write_atomically
from skillguard.files.worktree import WorkTree
from skillguard.workspace.change import Change
from skillguard.workspace.stage import Stage
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.clients.mcp.session import Connection


class Survey:
    """What has been learnt of one running server."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.findings: list[Finding] = []
        self.entry: ServerEntry = {
            "name": "",
            "path": path,
            "evidence": "measured",
            "tools": 0,
            "cases": [],
            "paths": [],
            "path_coverage": None,
            "errors": [],
            "drift": [],
        }

    def portable(self, value: Any) -> Any:
        """The same on every machine, wherever the repository lies."""
        root = self.workspace.tree.root.rstrip(os.sep)
        return with_text(value, lambda text: text.replace(root, "<root>")) if root else value

    def note_fault(self, fault: ServerFault, line: int = 1) -> None:
        fault = ServerFault(fault.kind, self.portable(fault.cause))
        self.findings.append(gate.fault_finding(fault, self.entry["path"], line))

    def note_junk(self, junk: str | None) -> None:
        if junk and all(each.rule is not gate.SERVER_STDOUT_JUNK for each in self.findings):
            self.note_fault(ServerFault("junk", f"printed {quoted(junk)} on standard output"))

    def listing(self, server: "Connection") -> dict[str, dict[str, Any]]:
        """The tools by name, in order of name. Raises ServerFault."""
        path = self.entry["path"]
        self.entry["name"] = server.name
        if not server.declares_tools:
            message = "the server does not declare the `tools` capability"
            self.findings.append(gate.SERVER_LISTING.at(path, 1, message))
        tools: dict[str, dict[str, Any]] = {}
        for tool in sorted(server.list_tools(), key=lambda tool: str(tool["name"])):
            if tools.setdefault(tool["name"], tool) is not tool or not tool["name"].strip():
                message = f"the name {quoted(tool['name'])} is empty, or is listed twice"
                self.findings.append(gate.SERVER_LISTING.at(path, 1, message))
        self.entry["tools"] = len(tools)
        return {
            name: {"name": name, **with_text(self.portable(tool), without_secrets)}
            for name, tool in tools.items()
            if name.strip()
        }

    def compare(self, path: str, tools: dict[str, dict[str, Any]], update: bool) -> None:
        """With `update`, the snapshot is made to agree."""
        saved = Snapshot(path, {}, {})
        exists = self.workspace.tree.exists(path)
        try:
            if exists or not update:
                saved = read_snapshot(self.workspace.tree, path)
        except BadFile as problem:
            absent = BadFile(path, "the snapshot does not exist", "Write it with --update.")
            self.findings.append(invalid_file(problem if exists else absent))
            return
        found = differences(saved.tools, tools) if exists else []
        settings = self.workspace.settings.table(ServersSettings, path)
        self.entry["drift"] = list(gate.change_entries(path, found, settings))
        if update:
            self.write(path, {SNAPSHOT_MARKER: SUITE_FORMAT, "tools": list(tools.values())})
        elif found:
            self.findings += gate.breaking_findings(path, saved.lines, found, settings)
            self.findings.append(gate.drift_finding(path, saved.lines, found))

    def write(self, path: str, content: object) -> None:
        if write_atomically(
            WorkTree(self.workspace.tree.root).writable(path), stable_json(content)
        ):
            self.entry.setdefault("written", []).append(path)


class SnapshotStage(Stage):
    """Writes the snapshot if there is none; otherwise compares, unless told to update."""

    def __init__(self, target: ServerTarget, path: str, update: bool) -> None:
        self._target = target
        self._path = path
        self._update = update

    def measure(self, workspace: Workspace) -> Measurement:
        if not self._path.lower().endswith(".json"):
            raise CannotRun(f"{self._path} does not end in .json", "Name a folder or a .json file.")
        survey = Survey(workspace, self._path)
        try:
            with connect(self._target) as server:
                tools = survey.listing(server)
                survey.note_junk(server.junk)
        except ServerFault as fault:
            survey.note_fault(fault)
        else:
            survey.compare(self._path, tools, self._update or not workspace.tree.exists(self._path))
        return Measurement(survey.findings, sections={"servers": [survey.entry]})

    def measure_change(self, change: Change) -> Measurement:
        return with_snapshot_changes(self.measure(change.head), change, [self._path])


def with_snapshot_changes(
    measurement: Measurement, change: Change, base_paths: Sequence[str]
) -> Measurement:
    """Adds what the head's snapshots break of the base's. No server is needed."""
    findings = list(measurement.findings)
    changes: list[ToolChange] = []
    for base_path in base_paths:
        if not (change.revision.lists(base_path) and is_snapshot(change.revision, base_path)):
            continue
        path = change.head_path(base_path)
        try:
            before = read_snapshot(change.revision, base_path)
        except BadFile:
            continue
        if not change.head.tree.exists(path):
            path = _successor(change, before) or path
        if not change.head.tree.exists(path):
            message = "the snapshot was deleted, so breaking changes now go unseen"
            findings.append(gate.SERVER_DRIFT.at(path, 1, message))
            continue
        try:
            after = read_snapshot(change.head.tree, path)
        except BadFile as problem:
            findings.append(invalid_file(problem))
            continue
        found = differences(before.tools, after.tools)
        settings = change.head.settings.table(ServersSettings, path)
        findings += gate.breaking_findings(path, after.lines, found, settings)
        changes += gate.change_entries(path, found, settings)
    sections = measurement.sections.copy()
    if changes:
        sections["tool_changes"] = changes
    return measurement._replace(findings=findings, sections=sections)


def _successor(change: Change, before: Snapshot) -> str | None:
    """The new snapshot with most of its tools. Git sees no move in a file that was re-indented."""
    tree, shared = change.head.tree, {}
    for path in sorted(change.changed):
        if path.endswith(".json") and not change.revision.lists(path) and is_snapshot(tree, path):
            with suppress(BadFile):
                shared[path] = len(before.tools.keys() & read_snapshot(tree, path).tools.keys())
    return max(filter(shared.get, shared), key=shared.__getitem__, default=None)
