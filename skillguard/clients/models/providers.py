"""Every provider, by the name that --provider takes. A module is loaded only when it is used."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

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
    needs_model: bool = False


def _api(factory: str, help: str, *key_variables: str) -> Kind:
    return Kind(factory, help, key_variables, needs_model=True)


PROVIDERS = {
    "openai": _api("openai_provider:create", "OpenAI or a compatible host", "OPENAI_API_KEY"),
    "anthropic": _api(
        "anthropic_provider:create", "Anthropic's API", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"
    ),
    "claude-code": Kind("command_provider:create", "that agent's CLI"),
    "codex": Kind("command_provider:create", "that agent's CLI"),
    "command": Kind("command_provider:create", "the program in --command"),
}
KEY_VARIABLES = tuple({name: None for kind in PROVIDERS.values() for name in kind.key_variables})


def create(options: Options) -> Provider:
    """Nothing is contacted or started until the first call."""
    kind = PROVIDERS[options.kind]
    if kind.needs_model and not options.model:
        raise CannotRun(
            "no model is named",
            "Give --model NAME (with --base-url for a local server), "
            "or --provider claude-code or codex to use that agent's own CLI.",
        )
    module, _, function = kind.factory.partition(":")
    provider: Provider = getattr(import_module(f"{__package__}.{module}"), function)(options)
    return provider


def summary() -> str:
    """For --help. Providers that are described alike are listed together."""
    names: dict[str, list[str]] = {}
    for name, kind in PROVIDERS.items():
        names.setdefault(kind.help, []).append(name)
    return "; ".join(f"{', '.join(alike)}: {help}" for help, alike in names.items())
