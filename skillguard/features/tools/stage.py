"""Tool definitions. The hooks run this, so every import waits for a file that needs it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Gap, invalid_file
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.core.problems import CannotRun
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.clients.models.models import Models
    from skillguard.engine.report_shape import SuiteSections
    from skillguard.features.tools.run.survey import Survey
    from skillguard.subjects.tools.finder import Found
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace

_SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
_CANDIDATES = (".json", ".yaml", ".yml", ".snap", ".py", *_SCRIPTS, ".go", ".rs", ".cs", ".java")
_PROMPT_NAMES = ("system-prompt", "system_prompt", "systemprompt", "system.prompt")


class ToolsStage(Stage):
    def __init__(
        self, system_prompts: Sequence[str] = (), models: Models | None = None, asked: bool = False
    ) -> None:
        """When tools were `asked` for, a file that is named is read whatever it looks like."""
        self._prompts = system_prompts
        self._models = models
        self._asked = asked

    def measure(self, workspace: Workspace) -> Measurement:
        survey, faults = self._survey(workspace, workspace.files, self._named(workspace))
        result = Measurement()
        if survey is not None:
            from skillguard.features.tools.run.measure import measure_survey

            result = measure_survey(survey)
        result = result._replace(gaps=[*result.gaps, *_unread(workspace, survey)])
        return self._finish(workspace, result, faults)

    def measure_change(self, change: Change) -> Measurement:
        named = self._named(change.head)
        head, faults = self._survey(change.head, change.head.files, named)
        unread = _unread(change.head, head)
        # Only what blocks is compared with the base's.
        before = _unread(change.base, None) if any(g.blocks_when_strict for g in unread) else []
        if head is None and not faults:
            result = _all_removed(change)._replace(gaps=unread, base_gaps=before)
            return self._finish(change.head, result, faults)
        from skillguard.features.tools.run.measure import measure_both

        # A tool may have come from any file, in scope or not.
        paths = sorted(change.changed.union(head.read if head else change.head.files))
        known = [p for p in paths if change.revision.lists(p) and change.base.includes(p)]
        base, base_faults = self._survey(change.base, known, named, always=True)
        result = measure_both(head, base, change.head_path) if head and base else Measurement()
        result = result._replace(
            base_findings=[*result.base_findings, *base_faults],
            gaps=[*result.gaps, *unread],
            base_gaps=[*result.base_gaps, *before],
        )
        return self._finish(change.head, result, faults)

    def _named(self, workspace: Workspace) -> set[str]:
        named = workspace.scope.intersection(workspace.files) if self._asked else ()
        return {path for path in named if not _is_prompt(path)}

    def _survey(
        self, workspace: Workspace, files: Sequence[str], named: set[str], always: bool = False
    ) -> tuple[Survey | None, list[Finding]]:
        paths = [path for path in files if path.lower().endswith(_CANDIDATES) or path in named]
        prompted = self._prompts or any(map(_is_prompt, files)) or _lists_prompt(workspace)
        if not (paths or prompted or always):
            return None, []
        from skillguard.subjects.tools.finder import ToolFinder

        finder = ToolFinder(workspace.tree)
        found = {path: finder.read(path, path in named) for path in paths}
        faults = [f for path in found for f in _faults(path, found[path], path in named)]
        holders = [path for path, each in found.items() if each.tools]
        if not (holders or prompted or always):
            return None, faults
        from skillguard.features.tools.run.survey import Survey

        guessed = list(filter(_is_prompt, workspace.all_files))
        survey = Survey(workspace, finder, holders, named, self._prompts, guessed)
        survey.consult(self._models)
        return survey, faults

    def _finish(
        self, workspace: Workspace, result: Measurement, faults: list[Finding]
    ) -> Measurement:
        findings = [*faults, *result.findings]
        # Some rules compare a server's files, so a run on a few of them proves nothing.
        if "" in workspace.scope or workspace.request.command == "check":
            result = result._replace(checked=[Checked({"tools"})])
        if not self._asked or "tools" in result.sections:
            return result._replace(findings=findings)
        empty = [f for f in faults if f.rule.id == "tool-definitions-not-found"]
        if empty and len(empty) == len(findings) == len(workspace.scope):
            paths = ", ".join(finding.path for finding in empty[:5])
            raise CannotRun(f"no tool definitions were found in {paths}", empty[0].help)
        return result._replace(findings=findings, sections={"tools": [], **result.sections})


def _unread(workspace: Workspace, survey: Survey | None) -> list[Gap]:
    if workspace.request.command not in ("check", "tools"):
        return []
    from skillguard.features.tools.run.unread import unread_servers

    servers = (
        [s for s in survey.servers if any(t.path in survey.paths for t in s.tools)]
        if survey
        else []
    )
    return unread_servers(workspace, servers)


def _all_removed(change: Change) -> Measurement:
    """With no tool left, those of the changed files are gone."""
    changed = (path for path in change.changed if path.lower().endswith(_CANDIDATES))
    paths = [p for p in changed if change.revision.lists(p)]
    if not paths or "" not in change.head.scope:
        return Measurement()
    from skillguard.subjects.tools.finder import ToolFinder

    finder = ToolFinder(change.revision)
    tools = (tool for path in paths if change.base.includes(path) for tool in finder.tools_in(path))
    gone = [
        Evidence("tool", t.path, t.name, is_test=False) for t in tools if "name" not in t.unknown
    ]
    names = sorted({item.key for item in gone})
    sections: SuiteSections = {"tools": [], "removed_tools": names} if names else {}
    return Measurement(sections=sections, base_evidence=gone)


def _faults(path: str, found: Found, named: bool) -> list[Finding]:
    if named and not any(found):
        from skillguard.features.tools.rules.description import NO_TOOLS

        return [NO_TOOLS.at(path, 1, "the file holds no tool definitions")]
    # Source that this Python or grammar cannot parse may be fine for a newer one.
    is_source = not path.lower().endswith((".json", ".yaml", ".yml", ".snap"))
    lenient = is_source and (not named or bool(found.tools))
    findings = map(invalid_file, found.problems)
    return [each._replace(severity="warning") if lenient else each for each in findings]


def _is_prompt(path: str) -> bool:
    if "rompt" not in path and "ROMPT" not in path:
        return False
    name = path.rpartition("/")[2].lower()
    return name.endswith((".md", ".txt")) and name.rpartition(".")[0].endswith(_PROMPT_NAMES)


def _lists_prompt(workspace: Workspace) -> bool:
    if "prompts" not in workspace.settings.text:
        return False
    from skillguard.features.tools.run.prompts import configured_prompts

    return any(map(workspace.in_scope, configured_prompts(workspace)))


STAGE = ToolsStage()
