"""[tools]: the definitions of MCP tools."""

from typing import Annotated, Literal, NamedTuple, get_args

from skillguard.core.settings import Option

_Usual = Literal[
    "anthropic",
    "openai",
    "gemini",
    "claude-code",
    "claude-desktop",
    "gemini-cli",
    "vscode",
    "cursor",
    "typescript-sdk",
    "http",
]
ProfileName = Literal[_Usual, "openai-strict", "gemini-strict", "no-references"]


class ToolSettings(NamedTuple):
    min_score: Annotated[
        int, Option("A rubric component that scores less is a smell.", 1, 5, "higher")
    ] = 3
    gate_estimates: Annotated[
        bool, Option("An estimated drop into a smell blocks too.", stricter="higher")
    ] = False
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
    profiles: Annotated[
        tuple[ProfileName, ...],
        Option("The providers and clients that must accept the tools.", stricter="more"),
    ] = get_args(_Usual)
    server_name: Annotated[
        str,
        Option(
            "What users call the server. Clients put it before each tool's name.",
            stricter="unchanged",
        ),
    ] = ""
