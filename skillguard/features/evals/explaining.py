"""Follows a broken link on to the description or error message that may lie behind it."""

from collections.abc import Iterator

from skillguard.clients.models.chat import ToolSpec
from skillguard.core.finding import Finding
from skillguard.core.settings import Settings
from skillguard.features.errors.model import ErrorMessage
from skillguard.features.evals.grade import Link, Mark
from skillguard.features.evals.run import Call, Run
from skillguard.subjects.tools.model import Tool

_MOST_EXPLANATIONS = 3
# The starts of the ids of the rules that bear on each link.
_BEARING: dict[Link, tuple[str, ...]] = {
    "tool": ("tool-overlap", "tool-description-smell", "tool-count"),
    "arguments": ("parameter-", "tool-schema-invalid", "tool-description-smell"),
    "result": (),
    "synthesis": (),
}


class Explainer:
    """It checks the definitions that the model was given, as they were recorded."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._checked: dict[tuple[int, tuple[str, ...]], list[Finding]] = {}

    def explain(self, run: Run, mark: Mark) -> list[str]:
        findings = [*self._descriptions(run, mark), *self._errors(run, mark)]
        texts = (f"{finding.message} ({finding.rule.id})" for finding in findings)
        return list(dict.fromkeys(texts))[:_MOST_EXPLANATIONS]

    def _descriptions(self, run: Run, mark: Mark) -> Iterator[Finding]:
        if not (_BEARING[mark.link] and mark.tools and run.tools):
            return
        # The runs of one file share their definitions, and outlive this object.
        key = (id(run.tools), mark.tools)
        if key not in self._checked:
            self._checked[key] = self._check(run.tools, mark.tools)
        for start in _BEARING[mark.link]:
            yield from (each for each in self._checked[key] if each.rule.id.startswith(start))

    def _check(self, specs: tuple[ToolSpec, ...], involved: tuple[str, ...]) -> list[Finding]:
        from skillguard.features.tools.rubric.assess import assess
        from skillguard.features.tools.rules.checks import check_tools

        tools = {s.name: Tool(s.name, s.description, "", 1, s.input_schema) for s in specs}
        assessed = [assess(tools[name]) for name in involved if name in tools]
        return [
            finding
            for finding in check_tools(assessed, list(tools.values()), self._settings)
            if not finding.key or any(f"`{name}`" in finding.message for name in involved)
        ]

    def _errors(self, run: Run, mark: Mark) -> list[Finding]:
        """A model that met a poor error message had little to recover with."""
        messages = [
            ErrorMessage(call.result, "", 1, "live", tool=call.tool, sent=_sent(call))
            for call in run.calls
            if call.is_error and not call.injected and call.malformed is None
            if call.tool in mark.tools or not mark.tools
            if any(tool.name == call.tool for tool in run.tools)
        ]
        if not messages:
            return []
        from skillguard.features.errors.rules import error_findings, judge

        return error_findings(judge(messages), self._settings)


def _sent(call: Call) -> tuple[str, ...]:
    return (*call.arguments, *map(str, call.arguments.values()))
