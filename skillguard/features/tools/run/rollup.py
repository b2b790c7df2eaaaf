"""Nearly every tool has some smell, so only the worst few of each server warn."""

from collections.abc import Callable, Sequence

from skillguard.core.finding import Finding
from skillguard.core.rollup import spare_templates, worst_few
from skillguard.features.tools.rules import tool_set
from skillguard.features.tools.rules.description import SMELL
from skillguard.features.tools.rules.parameters import TOO_MANY, UNEXPLAINED
from skillguard.features.tools.run.survey import Survey
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.tools.model import Tool
from skillguard.workspace.workspace import Workspace

_FEW = 3
_MOST_STAKES = 6
_LIMITS = {
    TOO_MANY.id: "max_parameters",
    tool_set.TOO_MANY.id: "max_tools",
    tool_set.TOO_LONG.id: "max_tokens",
}


def roll_up(
    findings: Sequence[Finding], survey: Survey, base: Sequence[Finding] | None = None
) -> list[Finding]:
    tools = {(t.path, t.name): (t, server.path) for server in survey.servers for t in server.tools}

    def tool_of(finding: Finding) -> Tool:
        return tools[finding.path, finding.key][0]

    def server_of(finding: Finding) -> str:
        return tools[finding.path, finding.key][1]

    def need(finding: Finding) -> float:
        return finding.magnitude + _stakes(tool_of(finding))

    if survey.workspace.request.command in ("check", "lint"):
        findings = _spared(findings, survey.workspace, tool_of, findings if base is None else base)
    base = base or ()
    rolled = worst_few(findings, SMELL, _FEW, server_of, need, base, lambda f: _matters(tool_of(f)))
    rolled = worst_few(rolled, UNEXPLAINED, _FEW, server_of, base=base)
    return worst_few(rolled, TOO_MANY, 1, server_of, base=base)


def _spared(
    findings: Sequence[Finding],
    workspace: Workspace,
    tool_of: Callable[[Finding], Tool],
    old: Sequence[Finding],
) -> list[Finding]:
    """What few maintainers would mend becomes info."""
    before = {(f.rule.id, f.path, f.key) for f in old}
    unexplained = {(f.path, f.key): f.magnitude for f in findings if f.rule is UNEXPLAINED}

    def is_bare(finding: Finding) -> bool:
        """Whether most of the tool's parameters, and at least two, are left to guesswork."""
        count = unexplained.get((finding.path, finding.key), 0)
        return count >= 2 and 2 * count > len(tool_of(finding).parameters)

    def is_minor(finding: Finding) -> bool:
        if finding.rule is SMELL:
            tool = tool_of(finding)
            return bool(tool.description) and not (is_bare(finding) and _matters(tool))
        if finding.rule is UNEXPLAINED:
            return not is_bare(finding)
        if limit := _LIMITS.get(finding.rule.id):
            # A size is a design: it is questioned as it passes a limit, or one of the user's own.
            settings = workspace.settings.table(ToolSettings, finding.path)
            is_default = getattr(settings, limit) == getattr(ToolSettings(), limit)
            return is_default and (finding.rule.id, finding.path, finding.key) in before
        return False

    findings = spare_templates(findings, workspace.is_template)
    return [f._replace(severity="info") if is_minor(f) else f for f in findings]


def _matters(tool: Tool) -> bool:
    return _stakes(tool) >= _MOST_STAKES // 2


def _stakes(tool: Tool) -> int:
    """A thin description matters more where there is more to get wrong, or more to lose."""
    if not tool.description:
        return 3 * _MOST_STAKES
    destroys = tool.annotations.get("destructiveHint") is True
    return min(len(tool.parameters) + _MOST_STAKES // 2 * destroys, _MOST_STAKES)
