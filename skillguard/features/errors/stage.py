"""Error messages in handlers, scripts and traces. The hooks run this, so imports wait for a hit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.measurement import Checked, Measurement
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.core.finding import Finding
    from skillguard.features.errors.rules import Judged
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace

_SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_CODE = (".py", *_SCRIPTS, ".go", ".rs", ".cs", ".java", ".sh", ".bash", ".zsh")
_PROSE = (".md", ".rst", ".txt")


class ErrorsStage(Stage):
    def __init__(self, traces: Sequence[str] = ()) -> None:
        """`traces` are read in place of those beside the skills."""
        self._traces = traces

    def measure(self, workspace: Workspace) -> Measurement:
        judged, faults = self._judged(workspace)
        return _rolled_up(workspace, _measurement(workspace, judged, faults, judged))

    def measure_change(self, change: Change) -> Measurement:
        head, faults = self._judged(change.head)
        if not head and not faults:
            return _measurement(change.head, [], [], [])
        is_same = not change.touches_skills and all(
            p.lower().endswith(_PROSE) for p in change.changed
        )
        base, base_faults = (head, faults) if is_same else self._judged(change.base)
        known = {(change.head_path(item.message.path), item.message.text) for item in base}
        head = [i._replace(new=(i.message.path, i.message.text) not in known) for i in head]
        # Both sides are grouped alike, or a regrouped old fault would count as new.
        both = [*head, *base]
        before = _measurement(change.base, base, base_faults, both)
        after = _measurement(change.head, head, faults, both)
        return _rolled_up(change.head, after.against(before))

    def _judged(self, workspace: Workspace) -> tuple[list[Judged], list[Finding]]:
        command = workspace.request.command
        named = workspace.scope if command == "errors" else ()
        paths = [path for path in workspace.files if _may_be_code(path) or path in named]
        reads_traces = command in ("check", "errors") and (
            self._traces or any("evals/traces/" in path for path in workspace.files)
        )
        if not paths and not reads_traces:
            return [], []
        from skillguard.features.errors.gather import Gathering

        gathering = Gathering(workspace)
        gathering.read_sources(paths)
        gathering.read_named_data()
        if reads_traces:
            gathering.read_traces(self._traces)
        if not gathering.messages:
            return [], gathering.findings
        from skillguard.features.errors.rules import judge

        return judge(gathering.messages), gathering.findings


def _may_be_code(path: str) -> bool:
    if path.endswith(_CODE):
        return True
    folder, _, name = path.rpartition("/")
    return "." not in name and folder.endswith(("scripts", "bin"))


def _measurement(
    workspace: Workspace, judged: list[Judged], faults: list[Finding], grouped_as: list[Judged]
) -> Measurement:
    is_whole = "" in workspace.scope or workspace.request.command == "check"
    checked = [Checked({"errors"})] if is_whole else []
    if not judged:
        asked = workspace.request.command == "errors"
        return Measurement(faults, sections={"errors": []} if asked else {}, checked=checked)
    from skillguard.features.errors.rules import crowded_files, entries, error_findings

    crowded = crowded_files(grouped_as)
    findings = error_findings(judged, workspace.settings, crowded, _shows_all(workspace))
    return Measurement(
        [*faults, *findings], sections={"errors": list(entries(judged))}, checked=checked
    )


def _shows_all(workspace: Workspace) -> bool:
    return workspace.request.command in ("errors", "hook")


def _rolled_up(workspace: Workspace, result: Measurement) -> Measurement:
    if _shows_all(workspace) or not result.findings:
        return result
    from skillguard.features.errors.rollup import roll_up

    return result._replace(findings=roll_up(workspace, result.findings, result.base_findings))


STAGE = ErrorsStage()
