"""Every static check of one server's tools."""

from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding
from skillguard.core.settings import Settings
from skillguard.features.tools.model import Assessment
from skillguard.features.tools.rules.description import check_description
from skillguard.features.tools.rules.downstream import check_downstream
from skillguard.features.tools.rules.honesty import check_honesty
from skillguard.features.tools.rules.parameters import check_parameters
from skillguard.features.tools.rules.responses import check_responses
from skillguard.features.tools.rules.schemas import check_schemas
from skillguard.features.tools.rules.tool_set import check_tool_set
from skillguard.features.tools.settings import ToolSettings
from skillguard.subjects.tools.model import Tool


def check_tools(
    assessed: Sequence[Assessment], server: Sequence[Tool], settings: Settings
) -> Iterator[Finding]:
    """`assessed` are the tools to check one by one; `server` has their neighbours too."""
    for assessment in assessed:
        limits = settings.table(ToolSettings, assessment.tool.path)
        yield from check_description(assessment, limits.min_score)
        yield from check_parameters(assessment.tool, limits)
        yield from check_downstream(assessment.tool, limits)
        yield from check_honesty(assessment.tool)
    yield from check_schemas([assessment.tool for assessment in assessed])
    yield from check_tool_set(server, settings.table(ToolSettings, server[0].path))
    yield from check_responses(server)
