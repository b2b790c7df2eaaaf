"""The tools of one revision: assessed, judged where there is a recording, and checked."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Gap, invalid_file
from skillguard.core.problems import BadFile
from skillguard.features.tools.model import Assessment
from skillguard.features.tools.profiles import as_shown, profiles_of
from skillguard.features.tools.rubric.assess import assess
from skillguard.features.tools.rules.checks import check_tools
from skillguard.features.tools.rules.description import not_static
from skillguard.features.tools.rules.downstream import check_length
from skillguard.features.tools.rules.honesty import check_hidden
from skillguard.features.tools.rules.output import check_output
from skillguard.features.tools.run.prompts import configured_prompts, read_prompts
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.source.files import is_left_out, language_of, read_source
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool
from skillguard.subjects.tools.servers import (
    Server,
    described_by,
    gather_servers,
    is_anonymous,
    neighbours,
    package_of,
)
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.clients.models.models import Models
    from skillguard.features.tools.run.judge import Judges

RECORDING = "evals/recordings/tools.jsonl"


class Survey:
    def __init__(
        self,
        workspace: Workspace,
        finder: ToolFinder,
        paths: Collection[str],
        named: Collection[str],
        flagged_prompts: Sequence[str],
        guessed_prompts: Sequence[str],
    ) -> None:
        """Findings are for `paths`; the other files of the same servers are read for context."""
        self.workspace = workspace
        self.paths = frozenset(paths)
        found = [tool for path in paths for tool in finder.tools_in(path)]
        everywhere = not flagged_prompts and (guessed_prompts or configured_prompts(workspace))
        context = workspace.all_files if everywhere else neighbours(workspace, found)
        self.read = read = [*paths, *context]
        self.servers = gather_servers(workspace, finder, read, named)
        self.tools = [tool for server in self.servers for tool in server.tools]
        self.assessed = [
            assess(self._shown(tool))._replace(tool=tool)
            for tool in self.tools
            if tool.path in self.paths
        ]
        self._anonymous = list(filter(is_anonymous, found))
        self._all_named = not any("name" in t.unknown for p in read for t in finder.tools_in(p))
        self.prompts, self._faults = read_prompts(
            workspace, self.tools, flagged_prompts, guessed_prompts
        )
        if not self.assessed and not flagged_prompts:
            self.prompts = [each for each in self.prompts if workspace.in_scope(each.path)]
        self._instructions = [
            each for path in sorted(set(read)) for each in finder.instructions_in(path)
        ]
        self._judged: list[Finding] = []
        self.gaps: list[Gap] = []

    def _shown(self, tool: Tool) -> Tool:
        return as_shown(tool, self.workspace.settings.table(ToolSettings, tool.path))

    def consult(self, models: Models | None) -> None:
        """Replays the judges' recording, if there is one, or makes it if `models` is live."""
        if not (self.workspace.tree.exists(RECORDING) or (models and models.live)):
            return
        from skillguard.clients.models.models import Models
        from skillguard.features.tools.run.judge import Judges

        models = models or Models()
        whole = "" in self.workspace.scope
        try:
            with models.open(self.workspace.tree, RECORDING, prune=whole) as askers:
                if askers:
                    self._hear(Judges(askers, models.runs), [asker.model for asker in askers])
        except BadFile as problem:
            self._faults.append(invalid_file(problem))

    def _hear(self, judges: Judges, names: list[str]) -> None:
        places = [
            i for i, each in enumerate(self.assessed) if "description" not in each.tool.unknown
        ]
        juries = judges.juries([self._shown(self.assessed[place].tool) for place in places])
        unheard = set()
        for place, jury in zip(places, juries, strict=True):
            self.assessed[place] = self.assessed[place]._replace(jury=jury)
            unheard |= set() if jury else {self.assessed[place].tool.path}
        for system in self.prompts:
            conflicts = judges.conflicts(system, self.tools)
            self._judged += conflicts or []
            unheard |= {system.path} if conflicts is None else set()
        command = shlex.join(["skillguard", "tools", "--record", *(f"--model={n}" for n in names)])
        missing = "tools or a prompt that the recorded judges gave no usable answer for"
        self.gaps = [Gap("tool-judges", missing, command, tuple(sorted(unheard)), "file")]

    def findings(self, assessed: Sequence[Assessment], servers: Sequence[Server]) -> list[Finding]:
        """With `self.assessed` and `self.servers`, or with copies of them moved elsewhere."""
        found = [not_static(tool, ("name", "description")) for tool in self._anonymous]
        by_tool = {id(each.tool): each for each in assessed}
        shown = {each.tool.path for each in assessed}
        for server in servers:
            if own := [by_tool[id(tool)] for tool in server.tools if id(tool) in by_tool]:
                checked = check_tools(own, server.tools, self.workspace.settings)
                found += [finding for finding in checked if finding.path in shown]
        found += self._prompt_findings(self.tools)
        found += self._output_findings()
        return found + self._instruction_findings() + self._faults

    def _output_findings(self) -> list[Finding]:
        workspace = self.workspace
        found: list[Finding] = []
        for package in {package_of(workspace, tool.path) for tool in self.tools if tool.in_source}:
            sources = []
            for path in set(self.read):
                is_ours = language_of(path) and package_of(workspace, path) == package
                with suppress(BadFile):
                    sources += (
                        [read_source(workspace.tree, path)]
                        if is_ours and not is_left_out(path)
                        else []
                    )
            found += check_output(sources, self.tools)
        return [finding for finding in found if workspace.in_scope(finding.path)]

    def _instruction_findings(self) -> list[Finding]:
        found: list[Finding] = []
        for path, line, text in self._instructions:
            tools = described_by(self.workspace, self.servers, path)
            if any(tool.path in self.paths for tool in tools):
                from skillguard.features.tools.rules.prompt import check_instructions

                found += check_instructions(path, line, text, tools, self._all_named)
                profiles = profiles_of(tools[0], self.workspace.settings.table(ToolSettings, path))
                found += check_length(path, line, "the server's instructions", text, profiles, "")
                found += check_hidden(path, line, "the server's instructions", text, "")
        return found

    def _prompt_findings(self, tools: Sequence[Tool]) -> list[Finding]:
        if not self.prompts or not tools:
            return []
        from skillguard.features.tools.rules.prompt import check_prompt

        found = [
            finding
            for system in self.prompts
            for finding in check_prompt(system.path, system.text, tools, self._all_named)
        ]
        decided = {
            (finding.path, finding.line) for finding in found if "restates" not in finding.rule.id
        }
        return found + [each for each in self._judged if (each.path, each.line) not in decided]
