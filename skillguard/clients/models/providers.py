"""Every provider, by the name that --provider takes. A module is loaded only when it is used."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from skillguard.clients.agents.known import CLIENTS
from skillguard.core.problems import CannotRun

if TYPE_CHECKING:
    from skillguard.clients.models.provider import Provider


class Options(NamedTuple):
    """What the command line says about one model."""

    kind: str
    model: str
    base_url: str | None
    command: str | None
    timeout: float
    parameters: Mapping[str, Any]
    """Added to each request as it is sent. They are no part of a recording's key."""


class Kind(NamedTuple):
    factory: str
    """MODULE:FUNCTION in this package. The function takes Options and gives a Provider."""
    help: str
    key_variables: tuple[str, ...] = ()
    """Their values are kept out of recordings and messages; the first is named in advice."""
    is_api: bool = False


def _api(factory: str, help: str, *key_variables: str) -> Kind:
    return Kind(factory, help, key_variables, is_api=True)


_AGENT_KEYS = ("CLAUDE_CODE_OAUTH_TOKEN", "CODEX_API_KEY", "GEMINI_API_KEY", "COPILOT_GITHUB_TOKEN")
_CLOUD = "Claude in that cloud"
PROVIDERS = {
    "openai": _api("openai_provider:OpenAIProvider.create", "OpenAI or alike", "OPENAI_API_KEY"),
    "openai-responses": _api(
        "openai_provider:ResponsesProvider.create", "its Responses API", "OPENAI_API_KEY"
    ),
    "anthropic": _api(
        "anthropic_provider:AnthropicProvider.create",
        "Anthropic's API",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_AUTH_TOKEN",
    ),
    "bedrock": _api(
        "anthropic_clouds:BedrockProvider.create",
        _CLOUD,
        "AWS_BEARER_TOKEN_BEDROCK",
        "AWS_SECRET_ACCESS_KEY",
        "AWS_SESSION_TOKEN",
    ),
    "vertex": _api("anthropic_clouds:VertexProvider.create", _CLOUD, "CLOUDSDK_AUTH_ACCESS_TOKEN"),
    "foundry": _api("anthropic_clouds:FoundryProvider.create", _CLOUD, "ANTHROPIC_FOUNDRY_API_KEY"),
    **dict.fromkeys(CLIENTS, Kind("agent_provider:AgentProvider", "that agent's CLI", _AGENT_KEYS)),
    "command": Kind("command_provider:CommandProvider", "the program in --command"),
}
KEY_VARIABLES = tuple({name: None for kind in PROVIDERS.values() for name in kind.key_variables})


def create(options: Options) -> Provider:
    """Nothing is contacted or started until the first call."""
    kind = PROVIDERS[options.kind]
    if kind.is_api and not options.model:
        raise CannotRun(
            "no model is named",
            "Give --model NAME (with --base-url for a local server), "
            f"or an agent's own CLI as --provider: {', '.join(CLIENTS)}.",
        )
    if options.parameters and not kind.is_api:
        raise CannotRun(
            f"--parameter and --reasoning-effort are for an API, and {options.kind} is a program",
            "Leave them out, and give the program's own flags in --command.",
        )
    module, _, function = kind.factory.partition(":")
    provider: Provider = attrgetter(function)(import_module(f"{__package__}.{module}"))(options)
    return provider


def summary() -> str:
    """For --help. Providers that are described alike are listed together."""
    names: dict[str, list[str]] = {}
    for name, kind in PROVIDERS.items():
        names.setdefault(kind.help, []).append(name)
    return "; ".join(f"{', '.join(alike)}: {help}" for help, alike in names.items())
