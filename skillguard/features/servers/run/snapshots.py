"""Saves a server's tool list, and compares snapshots with the server and with each other."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.model import ServerFault, ServerTarget, with_text
from skillguard.core.finding import Finding, Gap, invalid_file, quoted
from skillguard.core.measurement import Measurement
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.errors.wording.leaks import without_secrets
from skillguard.features.servers import gate
from skillguard.features.servers.drift import differences
from skillguard.features.servers.model import SNAPSHOT_FORMAT, SNAPSHOT_MARKER, Difference
from skillguard.features.servers.offers import (
    INSTRUCTIONS,
    KINDS,
    Offers,
    as_saved,
    lasting,
    name_of,
    offer_differences,
    steady,
)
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

_UNLISTED_HELP = "Answer the request, or stop declaring the capability."


class Survey:
    """What has been learnt of one running server."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace = workspace
        self.findings: list[Finding] = []
        self.gaps: list[Gap] = []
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
        self.entry["name"], self.entry["protocol"] = server.name, server.protocol
        if not server.declares_tools:
            message = "the server does not declare the `tools` capability"
            self.findings.append(gate.SERVER_LISTING.at(path, 1, message))
        tools: dict[str, dict[str, Any]] = {}
        for tool in sorted(server.list_tools(), key=lambda tool: str(tool["name"])):
            if tools.setdefault(tool["name"], tool) is not tool or not tool["name"].strip():
                message = f"the name {quoted(tool['name'])} is empty, or is listed twice"
                self.findings.append(gate.SERVER_LISTING.at(path, 1, message))
        for name, tool in server.dropped_tools.items():
            message = f"clients drop the tool {quoted(name)}, for an invalid `x-mcp-header`"
            remedy = (
                "Put it only on a string, integer or boolean parameter, with a name that is a "
                "valid HTTP header and is used once."
            )
            self.findings.append(gate.SERVER_LISTING.at(path, 1, message, help=remedy))
            tools[name] = tool
        self.entry["tools"] = len(tools)
        return {
            name: {"name": name, **with_text(self.portable(tool), without_secrets)}
            for name, tool in sorted(tools.items())
            if name.strip()
        }

    def saved(self, path: str, update: bool) -> Snapshot | None:
        """An empty one if it is yet to be written. None, with a finding, if it is unusable."""
        exists = self.workspace.tree.exists(path)
        try:
            if exists or not update:
                return read_snapshot(self.workspace.tree, path)
        except BadFile as problem:
            absent = BadFile(path, "the snapshot does not exist", "Write it with --update.")
            self.findings.append(invalid_file(problem if exists else absent))
            return None
        return Snapshot(path, {}, {})

    def compare(
        self, saved: Snapshot, server: "Connection", tools: dict[str, dict[str, Any]], update: bool
    ) -> None:
        """With `update`, the snapshot is made to agree. Raises ServerFault."""
        path = saved.path
        settings = self.workspace.settings.table(ServersSettings, path)
        offers = steady(self._offers(server, saved), settings)
        found = []
        if self.workspace.tree.exists(path):
            found = _differences(saved, Snapshot(path, tools, {}, offers), settings)
        self.entry["drift"] = list(gate.change_entries(path, found, settings))
        if update:
            client = {key: value for key, value in server.profile._asdict().items() if value}
            top = {SNAPSHOT_MARKER: SNAPSHOT_FORMAT, **({"client": client} if client else {})}
            self.write(path, {**top, "tools": list(tools.values()), **as_saved(offers)})
            return
        if found:
            self.findings += gate.breaking_findings(path, saved.lines, found, settings)
            self.findings.append(gate.drift_finding(path, saved.lines, found))
        if offers and saved.offers is None:
            missing = "no record of the server's prompts, resources and instructions"
            command = "skillguard server snapshot --update"
            self.gaps.append(Gap("snapshot-format", missing, command, (path,), "snapshot", False))

    def _offers(self, server: "Connection", saved: Snapshot) -> Offers:
        said = without_secrets(self.portable(server.instructions))
        offers = {INSTRUCTIONS: {"text": said}} if said.strip() else {}
        for key, kind in KINDS.items():
            try:
                entries = with_text(self.portable(server.list_other(key)), without_secrets)
            except ServerFault as fault:
                if fault.kind not in ("protocol", "timeout"):
                    raise
                message = f"{self.portable(str(fault))}, so they were not compared"
                self.findings.append(
                    gate.SERVER_LISTING.at(
                        self.entry["path"], 1, message, severity="warning", help=_UNLISTED_HELP
                    )
                )
                entries = [e for n, e in (saved.offers or {}).items() if n.startswith(kind.prefix)]
            offers |= {name_of(key, entry): lasting(entry) for entry in entries}
        return offers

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
        update = self._update or not workspace.tree.exists(self._path)
        if saved := survey.saved(self._path, update):
            client = self._target.client.overriding(saved.client)
            try:
                with connect(self._target._replace(client=client)) as server:
                    survey.compare(saved, server, survey.listing(server), update)
                    survey.note_junk(server.junk)
            except ServerFault as fault:
                survey.note_fault(fault)
        return Measurement(survey.findings, sections={"servers": [survey.entry]}, gaps=survey.gaps)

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
        settings = change.head.settings.table(ServersSettings, path)
        found = _differences(before, after, settings)
        if before.offers and after.offers is None:
            message = "the snapshot went back to format 1, which holds tools alone"
            findings.append(gate.SERVER_DRIFT.at(path, 1, message))
        findings += gate.breaking_findings(path, after.lines, found, settings)
        changes += gate.change_entries(path, found, settings)
    sections = measurement.sections.copy()
    if changes:
        sections["tool_changes"] = changes
    return measurement._replace(findings=findings, sections=sections)


def _differences(old: Snapshot, new: Snapshot, settings: ServersSettings) -> list[Difference]:
    found = differences(old.tools, new.tools)
    if old.offers is not None and new.offers is not None:
        found += offer_differences(old.offers, new.offers, settings)
    return found


def _successor(change: Change, before: Snapshot) -> str | None:
    """The new snapshot with most of its tools. Git sees no move in a file that was re-indented."""
    tree, shared = change.head.tree, {}
    for path in sorted(change.changed):
        if path.endswith(".json") and not change.revision.lists(path) and is_snapshot(tree, path):
            with suppress(BadFile):
                shared[path] = len(before.tools.keys() & read_snapshot(tree, path).tools.keys())
    return max(filter(shared.get, shared), key=shared.__getitem__, default=None)
