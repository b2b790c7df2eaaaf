"""[tools]: the definitions of MCP tools."""

from typing import Annotated, NamedTuple

from skillguard.core.settings import Option


class ToolSettings(NamedTuple):
    min_score: Annotated[
        int, Option("A rubric component that scores less is a smell.", 1, 5, "higher")
    ] = 3
    max_parameters: Annotated[
        int, Option("Most parameters of one tool.", minimum=1, stricter="lower")
    ] = 20
    max_tools: Annotated[int, Option("Most tools of one server.", minimum=1, stricter="lower")] = (
        100
    )
    max_tokens: Annotated[
        int, Option("Estimated tokens for one server's tool list.", minimum=1, stricter="lower")
    ] = 25_000
    system_prompts: Annotated[
        tuple[str, ...],
        Option("More system prompts to compare with the tools, from the root.", stricter="more"),
    ] = ()
