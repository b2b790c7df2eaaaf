"""The shapes of other programs' files. Unlike our own formats, every mismatch is reported."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.plugins.source import Source, label


class Kind(NamedTuple):
    name: str
    accepts: Callable[[Any], object]
    mend: Callable[[Any], object] | None = None
    """What a wrong value plainly meant, or None."""


Shape = Kind | list["Shape"] | Mapping[str, "Shape"]
"""A list holds the shape of its items. A key that ends in `!` is required; `*` is any key."""


def matching(name: str, pattern: str) -> Kind:
    return Kind(name, lambda value: isinstance(value, str) and re.fullmatch(pattern, value))


def one_of(*choices: str) -> Kind:
    return Kind("one of " + ", ".join(map(quoted, choices)), lambda value: value in choices)


ANY = Kind("anything", lambda value: True)
TEXT = Kind("text", lambda value: isinstance(value, str))
FILLED = matching("text that is not empty", r"(?s).+")
SWITCH = Kind("true or false", lambda value: isinstance(value, bool))
POSITIVE = Kind("a number above 0", lambda value: type(value) in (int, float) and value > 0)
URL = matching("a full URL", r"\s*[A-Za-z][A-Za-z0-9+.-]*:.+")


def mismatches(
    source: Source,
    rule: Rule,
    value: Any,
    shape: Shape,
    address: Address = (),
    severity: Severity | None = None,
) -> Iterator[Finding]:
    if isinstance(shape, Kind):
        wanted = None if shape.accepts(value) else shape.name
    elif isinstance(shape, list):
        wanted = None if isinstance(value, list) else "a list"
    else:
        wanted = None if isinstance(value, dict) else "an object"
    if wanted:
        meant = shape.mend(value) if isinstance(shape, Kind) and shape.mend else None
        fix = source.replace(address, meant, f"Write it as {wanted}") if meant else None
        message = f"{label(address)} must be {wanted}, but is {_describe(value)}"
        yield source.at(rule, address, message, severity=severity, fix=fix)
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            yield from mismatches(source, rule, item, shape[0], (*address, index), severity)
    elif not isinstance(shape, Kind):
        for key in shape:
            if key.endswith("!") and key[:-1] not in value:
                message = f"{label((*address, key[:-1]))} is required"
                yield source.at(rule, address, message, severity=severity)
        for key, item in value.items():
            inner = shape.get(key) or shape.get(f"{key}!") or shape.get("*", ANY)
            yield from mismatches(source, rule, item, inner, (*address, key), severity)


def keys_of(shape: Mapping[str, Shape]) -> set[str]:
    return {key.removesuffix("!") for key in shape}


def _describe(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        unseen = ", with spaces around it" * (value != value.strip())
        return f"the text {quoted(value, 60)}{unseen}" if value else "empty"
    return "null" if value is None else quoted(str(value).lower())
