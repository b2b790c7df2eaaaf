"""What a scenario draws from the repository: its skill, attached files and tool definitions."""

import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress

from skillguard.clients.models.chat import ToolSpec
from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile
from skillguard.features.evals import staleness
from skillguard.features.evals.harness import Briefing
from skillguard.features.evals.reach import Reach
from skillguard.features.evals.run import Call, Run
from skillguard.features.evals.settings import EvalsSettings
from skillguard.features.evals.variants import with_variants
from skillguard.subjects.tasks.evals_json import read_evals_json
from skillguard.subjects.tasks.files import ScenarioFile
from skillguard.subjects.tasks.model import SKILL_FILE_TOOL, Scenario
from skillguard.subjects.tasks.yaml_file import read_scenario_file
from skillguard.subjects.tools.model import Tool
from skillguard.text.templating import render_template
from skillguard.workspace.workspace import Workspace

READ_SKILL_FILE = ToolSpec(
    SKILL_FILE_TOOL,
    "Read one of the skill's own files, such as a reference that its instructions link to.",
    {
        "type": "object",
        "properties": {"path": {"type": "string", "description": "From the skill's folder."}},
        "required": ["path"],
    },
)
_MAX_SHOWN_BYTES = 200_000


class Materials:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tree = workspace.tree
        self._tools: dict[str, list[Tool]] = {}
        self._digests: dict[str, str] = {}

    def scenarios(self, file: ScenarioFile) -> list[Scenario]:
        """With their variants. Raises BadFile."""
        if file.is_foreign and file.skill:
            return read_evals_json(self._tree, file.path, file.skill)
        found: dict[str, Scenario] = {}
        for written in read_scenario_file(self._tree, file.path, file.skill):
            self.declared_tools(written)
            for scenario in with_variants(written):
                if found.setdefault(scenario.name, scenario) is not scenario:
                    cause = f"a scenario and a variant are both named {quoted(scenario.name)}"
                    raise BadFile(file.path, cause, "Rename the scenario.", scenario.line)
        return list(found.values())

    def declared_tools(self, scenario: Scenario) -> list[Tool]:
        path = scenario.tools
        if path and path not in self._tools:
            from skillguard.subjects.tools.finder import ToolFinder

            self._tools[path] = ToolFinder(self._tree).tools_in(path)
        if path and not self._tools[path]:
            cause = f"`tools` names {quoted(path)}, which holds no tool definitions"
            remedy = "Name the server's snapshot, which `skillguard server` writes."
            raise BadFile(scenario.path, cause, remedy, scenario.line)
        return self._tools[path] if path else []

    def inputs(self, scenario: Scenario, without_skill: bool) -> dict[str, str]:
        inputs = staleness.scenario_inputs(scenario)
        if scenario.skill and not without_skill:
            inputs["the skill"] = staleness.fingerprint(self._workspace.skill(scenario.skill).body)
        for path in scenario.attachments:
            if path not in self._digests:
                self._digests[path] = staleness.fingerprint(self._shown(path))
            name = f"the file {quoted(posixpath.basename(path))}"
            inputs[name] = inputs.get(name, "") + self._digests[path]
        return inputs

    def changes(
        self, scenario: Scenario, runs: Sequence[Run], live_tools: Sequence[ToolSpec] | None = None
    ) -> list[list[str]]:
        """For each run, what has changed since it was recorded."""
        declared = self.declared_tools(scenario)
        # Definitions read from source code are close to what the server sends, but not the same.
        exact = declared and (scenario.tools or "").lower().endswith((".json", ".yaml", ".yml"))
        tools = live_tools if live_tools is not None else specs_of(declared) if exact else None
        inputs = {arm: self.inputs(scenario, arm) for arm in {run.without_skill for run in runs}}
        narrow = not self._workspace.settings.table(EvalsSettings, scenario.path).stale_on_any_tool
        edited = tools is not None and any(run.tools != tuple(tools) for run in runs)
        reach = Reach(scenario, runs) if narrow and edited else None
        return [
            staleness.changes(run, inputs[run.without_skill], tools, reach)
            or self._changed_references(scenario, run)
            or _misfit(scenario, run)
            for run in runs
        ]

    def briefing(
        self, scenario: Scenario, without_skill: bool, tools: Iterable[ToolSpec]
    ) -> Briefing:
        system = scenario.system
        offered = tuple(tools)
        if scenario.skill and not without_skill:
            skill = self._workspace.skill(scenario.skill)
            files = self._skill_files(scenario.skill)
            system = render_template(
                "prompts/eval_skill.j2", system=system, skill=skill, files=files
            )
            offered += (READ_SKILL_FILE,) if files else ()
        attached = (
            f'<file name="{posixpath.basename(path)}">\n{self._shown(path)}\n</file>'
            for path in scenario.attachments
        )
        return Briefing(system.strip(), "\n".join(attached), offered)

    def read_skill_file(self, skill: str, call: Call) -> Call:
        name = posixpath.normpath(str(call.arguments.get("path")))
        if name not in self._skill_files(skill):
            return call._replace(result="The skill has no such file.", is_error=True)
        text = self._shown(posixpath.join(posixpath.dirname(skill), name))
        return call._replace(result=text, is_error=False)

    def _skill_files(self, skill: str) -> list[str]:
        """Not its tests, which hold the answers."""
        folder = posixpath.dirname(skill)
        names = (
            path[len(folder) :].lstrip("/") for path in self._tree.under(folder) if path != skill
        )
        return [
            name
            for name in names
            if not name.lower().startswith(("evals/", "evals.json", "."))
            and "recordings/" not in name
            and "scenario" not in name.lower()
        ]

    def _changed_references(self, scenario: Scenario, run: Run) -> list[str]:
        from skillguard.clients.redaction import redact

        return [
            f"the skill's file {quoted(call.arguments.get('path'))} changed"
            for call in run.calls
            if scenario.skill and call.tool == READ_SKILL_FILE.name
            if not call.injected and call.malformed is None and not run.without_skill
            if redact(self.read_skill_file(scenario.skill, call).result) != call.result
        ]

    def _shown(self, path: str) -> str:
        with suppress(BadFile):
            if self._tree.lists(path):
                return self._tree.read_text(path, _MAX_SHOWN_BYTES)
        return "(This file is missing, too large, or not text.)"


def specs_of(tools: Iterable[Tool]) -> tuple[ToolSpec, ...]:
    return tuple(ToolSpec(tool.name, tool.description, tool.input_schema or {}) for tool in tools)


def _misfit(scenario: Scenario, run: Run) -> list[str]:
    asked = sum(turn.canned_reply is None for turn in scenario.turns)
    whole = len(run.exchanges) == asked and len(run.final_state) == len(scenario.final_state)
    return [] if whole else ["the recording was edited"]
