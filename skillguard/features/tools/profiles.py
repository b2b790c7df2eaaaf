"""What each model provider and client accepts of a tool."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from skillguard.features.tools.settings import ProfileName, ToolSettings
from skillguard.subjects.tools.model import Tool

Refusal = Literal[
    "root-union",
    "root-keyword",
    "no-properties",
    "parameter-name",
    "old-draft",
    "no-items",
    "odd-choices",
    "exclusive-bound",
    "type-list",
    "reference",
    "reference-siblings",
    "not-strict",
    "hint-type",
    "output-root",
    "header",
]
_PLAIN = "A-Za-z0-9_-"


class Profile(NamedTuple):
    title: str
    refuses: tuple[Refusal, ...] = ()
    name_characters: str | None = None
    longest_name: int | None = None
    prefix: str = ""
    """What it puts before a name, with `{}` for the server's. It counts towards the length."""
    longest_text: int | None = None
    """Descriptions and a server's instructions are cut there."""
    most_tools: int | None = None


PROFILES: Mapping[ProfileName, Profile] = {
    "anthropic": Profile(
        "the Anthropic API", ("root-union", "parameter-name", "old-draft"), _PLAIN, 128
    ),
    "openai": Profile(
        "the OpenAI API", ("root-union", "root-keyword", "no-items", "no-properties"), _PLAIN, 64
    ),
    "gemini": Profile("the Gemini API", ("odd-choices",)),
    "claude-code": Profile(
        "Claude Code", ("root-union", "parameter-name"), None, 64, "mcp__{}__", longest_text=2048
    ),
    "claude-desktop": Profile("Claude Desktop", (), _PLAIN, 64),
    "gemini-cli": Profile("Gemini CLI", (), None, 63, "mcp_{}_"),
    "vscode": Profile("VS Code", ("no-items",), most_tools=128),
    "cursor": Profile("Cursor", (), None, 60, "{}"),
    "typescript-sdk": Profile("clients on the TypeScript SDK", ("hint-type", "output-root")),
    "http": Profile("clients over HTTP", ("header",)),
    "openai-strict": Profile("OpenAI's strict mode", ("not-strict",)),
    "gemini-strict": Profile(
        "Gemini through many clients", ("exclusive-bound", "type-list", "reference-siblings")
    ),
    "no-references": Profile("clients that do not follow references", ("reference",)),
}


def profiles_of(tool: Tool, settings: ToolSettings) -> list[Profile]:
    """A list in a provider's own format goes to that provider alone."""
    family = tool.origin if tool.origin in ("openai", "anthropic") else ""
    return [PROFILES[name] for name in PROFILES if name in settings.profiles and family in name]


def cutter_among(profiles: Sequence[Profile]) -> tuple[str, int] | None:
    """Who shows a model the least of a text, and how much."""
    limits = ((each.title, each.longest_text) for each in profiles if each.longest_text)
    return min(limits, key=lambda limit: limit[1], default=None)


def as_shown(tool: Tool, settings: ToolSettings) -> Tool:
    """With only as much of its description as reaches the model in every profile."""
    cutter = cutter_among(profiles_of(tool, settings))
    return tool._replace(description=tool.description[: cutter[1]]) if cutter else tool


def titles(profiles: Sequence[Profile]) -> str:
    *others, last = (profile.title for profile in profiles)
    return f"{', '.join(others)} and {last}" if others else last
