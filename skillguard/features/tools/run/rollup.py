"""Nearly every tool has some smell, so only the worst few of each server warn."""

from collections.abc import Sequence

from skillguard.core.finding import Finding
from skillguard.core.rollup import worst_few
from skillguard.features.tools.rules.description import SMELL
from skillguard.features.tools.rules.parameters import TOO_MANY, UNEXPLAINED
from skillguard.subjects.tools.model import Tool
from skillguard.subjects.tools.servers import Server

_FEW = 3
_MOST_STAKES = 6


def roll_up(
    findings: Sequence[Finding], servers: Sequence[Server], base: Sequence[Finding] = ()
) -> list[Finding]:
    tools = {(t.path, t.name): (t, server.path) for server in servers for t in server.tools}

    def server_of(finding: Finding) -> str:
        return tools[finding.path, finding.key][1]

    def need(finding: Finding) -> float:
        return finding.magnitude + _stakes(tools[finding.path, finding.key][0])

    def matters(finding: Finding) -> bool:
        return _stakes(tools[finding.path, finding.key][0]) >= _MOST_STAKES // 2

    rolled = worst_few(findings, SMELL, _FEW, server_of, need, base, matters)
    rolled = worst_few(rolled, UNEXPLAINED, _FEW, server_of, base=base)
    return worst_few(rolled, TOO_MANY, 1, server_of, base=base)


def _stakes(tool: Tool) -> int:
    """A thin description matters more where there is more to get wrong, or more to lose."""
    if not tool.description:
        return 3 * _MOST_STAKES
    destroys = tool.annotations.get("destructiveHint") is True
    return min(len(tool.parameters) + _MOST_STAKES // 2 * destroys, _MOST_STAKES)
