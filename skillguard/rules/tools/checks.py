"""Every static check of one server's tools."""

from collections.abc import Iterator, Sequence

from skillguard.model.finding import Finding
from skillguard.model.rubric import Assessment
from skillguard.model.settings import Settings
from skillguard.model.settings.tools import ToolSettings
from skillguard.model.tool import Tool
from skillguard.rules.tools.description import check_description
from skillguard.rules.tools.parameters import check_parameters
from skillguard.rules.tools.responses import check_responses
from skillguard.rules.tools.schemas import check_schemas
from skillguard.rules.tools.tool_set import check_tool_set


def check_tools(
    assessed: Sequence[Assessment], server: Sequence[Tool], settings: Settings
) -> Iterator[Finding]:
    """`assessed` are the tools to check one by one; `server` has their neighbours too."""
    for assessment in assessed:
        limits = settings.table(ToolSettings, assessment.tool.path)
        yield from check_description(assessment, limits.min_score)
        yield from check_parameters(assessment.tool, limits)
    yield from check_schemas([assessment.tool for assessment in assessed])
    yield from check_tool_set(server, settings.table(ToolSettings, server[0].path))
    yield from check_responses(server)
