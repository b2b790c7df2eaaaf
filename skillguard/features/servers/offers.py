"""What a server offers besides tools: prompts, resources and instructions, and how they change."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.servers.model import Difference
from skillguard.features.servers.schemas import listed, mapping
from skillguard.features.servers.settings import ServersSettings

INSTRUCTIONS = "server:instructions"
Offers = Mapping[str, Mapping[str, Any]]
"""By the name that `accept_breaking` takes, such as "prompt:plan_trip"."""


class Kind(NamedTuple):
    prefix: str
    identifier: str


KINDS = {
    "prompts": Kind("prompt:", "name"),
    "resources": Kind("resource:", "uri"),
    "resourceTemplates": Kind("template:", "uriTemplate"),
}
_FLEETING = ("_meta", "size", "lastModified")


def name_of(key: str, entry: Mapping[str, Any]) -> str:
    return f"{KINDS[key].prefix}{entry[KINDS[key].identifier]}"


def lasting(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Without what changes whenever a resource's content does."""
    return {
        key: lasting(value) if isinstance(value, Mapping) else value
        for key, value in entry.items()
        if key not in _FLEETING
    }


def steady(offers: Offers, settings: ServersSettings) -> Offers:
    patterns = [KINDS["resources"].prefix + each for each in settings.varying_resources]
    return {
        name: entry
        for name, entry in offers.items()
        if not any(fnmatchcase(name, pattern) for pattern in patterns)
    }


def as_saved(offers: Offers) -> dict[str, Any]:
    """Under the protocol's own keys. A kind that the server has none of is left out."""
    saved = {
        "instructions": offers.get(INSTRUCTIONS, {}).get("text"),
        **{
            key: [offers[name] for name in sorted(offers) if name.startswith(kind.prefix)]
            for key, kind in KINDS.items()
        },
    }
    return {key: value for key, value in saved.items() if value}


def offer_differences(old: Offers, new: Offers, settings: ServersSettings) -> list[Difference]:
    old, new = steady(old, settings), steady(new, settings)
    found: list[Difference] = []
    for name in sorted({*old, *new}):
        noun = "the text" if name == INSTRUCTIONS else f"the {name.partition(':')[0]}"
        if name not in new:
            found.append(Difference(name, "", f"{noun} was removed", breaking=True))
        elif name not in old:
            found.append(Difference(name, "", f"{noun} was added", breaking=False))
        else:
            found += _changes(name, old[name], new[name])
    return found


def _changes(name: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Difference]:
    for key in sorted({*old, *new}):
        before, after = old.get(key), new.get(key)
        if before == after or str(before).split() == str(after).split():
            continue
        changes = list(_arguments(name, before, after)) if key == "arguments" else []
        if key == "mimeType" and before and after:
            text = f"its type changed from {quoted(before)} to {quoted(after)}"
            changes = [Difference(name, "", text, breaking=True)]
        yield from changes or [Difference(name, "", f"its {quoted(key)} changed", False)]


def _arguments(name: str, old: object, new: object) -> Iterator[Difference]:
    before, after = (
        {str(one.get("name")): one.get("required") is True for one in map(mapping, listed(side))}
        for side in (old, new)
    )
    for argument in sorted({*before, *after}):
        if argument not in after:
            text, breaking = "was removed", True
        elif argument not in before:
            breaking = after[argument]
            text = "was added" + ", and is required" * breaking
        elif (breaking := after[argument]) != before[argument]:
            text = "is now required" if breaking else "is now optional"
        else:
            continue
        yield Difference(name, argument, f"argument {quoted(argument)} {text}", breaking)
