"""Validates a value against a JSON Schema that somebody else wrote."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from skillguard.core.finding import quoted

_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_NOT_SCHEMAS = ("const", "enum", "default", "examples")


def violation(schema: Any, value: Any, *, as_client: bool = False) -> str | None:
    """Where and how `value` breaks the schema. Raises ValueError for an unusable schema.

    A pattern may be Python's or JavaScript's. With `as_client` it must be JavaScript's and
    `format` is enforced, as in the official TypeScript MCP client.
    """
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for
    from referencing import Registry

    try:
        kind = _extended(validator_for(schema, Draft202012Validator), as_client)
        if isinstance(schema, Mapping):  # Or a `$ref` to the root would bring the plain class back.
            schema = {key: part for key, part in schema.items() if key != "$schema"}
        for pattern in _patterns_in(schema) if as_client else ():
            _matcher(pattern, as_client)  # The client compiles them all, used or not.
        # With no registry of its own, the validator would fetch a remote `$ref`.
        found = best_match(kind(schema, registry=Registry()).iter_errors(value))
    except Exception as fault:  # A broken schema can make the validator raise anything.
        raise ValueError(str(fault)) from None
    return None if found is None else f"at {quoted(found.json_path)}, {quoted(found.message, 120)}"


def breaks(schema: Any, value: Any) -> bool:
    try:
        return violation(schema, value) is not None
    except ValueError:
        return False


@lru_cache(maxsize=1000)
def _matcher(pattern: str, as_client: bool) -> Callable[[str], object]:
    if not as_client:
        try:
            return re.compile(pattern).search
        except re.error:
            pass
    import regress

    try:
        compiled = regress.Regex(pattern, "u")
    except regress.RegressError as fault:
        raise ValueError(f"JavaScript cannot read the pattern /{pattern}/u: {fault}") from None
    return lambda text: compiled.find(text.encode(errors="replace").decode())


def _patterns_in(schema: Any) -> Iterator[str]:
    if isinstance(schema, list):
        yield from (pattern for item in schema for pattern in _patterns_in(item))
    for key, part in schema.items() if isinstance(schema, Mapping) else ():
        if key == "pattern" and isinstance(part, str):
            yield part
        elif key in _NAMED_SCHEMAS and isinstance(part, Mapping):
            yield from part if key == "patternProperties" else ()
            yield from _patterns_in(list(part.values()))
        elif key not in _NOT_SCHEMAS:
            yield from _patterns_in(part)


@cache
def _extended(kind: Any, as_client: bool) -> Any:
    """The library gives every pattern to `re`, so the keywords that use one are replaced."""
    from jsonschema import ValidationError
    from jsonschema.validators import extend

    from skillguard.subjects.checks.formats import fits_format

    def pattern(_: Any, source: str, value: Any, schema: Any) -> Iterator[Any]:
        if isinstance(value, str) and not _matcher(source, as_client)(value):
            yield ValidationError(f"{value!r} does not match {source!r}")

    def by_pattern(validator: Any, parts: Any, value: Any, schema: Any) -> Iterator[Any]:
        for source, part in parts.items() if isinstance(value, dict) else ():
            for key in filter(_matcher(source, as_client), value):
                yield from validator.descend(value[key], part, path=key, schema_path=source)

    def others(validator: Any, part: Any, value: Any, schema: Any) -> Iterator[Any]:
        if isinstance(value, dict):
            matchers = [_matcher(one, as_client) for one in schema.get("patternProperties", ())]
            rest = {key: at for key, at in value.items() if not any(m(key) for m in matchers)}
            named = {"properties": schema.get("properties", {})}
            yield from kind.VALIDATORS["additionalProperties"](validator, part, rest, named)

    def of_format(_: Any, name: Any, value: Any, schema: Any) -> Iterator[Any]:
        if as_client and not fits_format(str(name), value):
            yield ValidationError(f"the format {name} does not allow {value!r}")

    keywords = {
        "pattern": pattern,
        "patternProperties": by_pattern,
        "additionalProperties": others,
        "format": of_format,
    }
    return extend(kind, keywords)  # type: ignore[no-untyped-call]
