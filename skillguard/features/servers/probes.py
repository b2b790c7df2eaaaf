"""Bad calls, made from a tool's schema by spoiling one argument of a good call."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from typing import Any

from skillguard.features.servers.model import Case
from skillguard.features.servers.schemas import (
    Schema,
    bound,
    choices_of,
    listed,
    main_branch,
    mapping,
    types_of,
)
from skillguard.subjects.checks.validation import breaks
from skillguard.subjects.tools.model import Parameter, Tool

MAX_PROBES = 20
ABSENT = "skillguard-no-such-thing"
_MAX_SIZE = 1000
_IDENTIFIERS = ("id", "ids", "key", "path", "name", "file", "filename", "slug", "uuid", "ref")
_READING_VERBS = ("get", "read", "list", "show", "describe", "find", "lookup", "view")
_MAKING_VERBS = ("create", "write", "make", "new", "save", "init", "search", "list")
# Reserved names, so that a server which acts on a made-up value reaches nobody.
_BY_FORMAT = {
    "uri": "https://example.invalid/",
    "email": "nobody@example.invalid",
    "hostname": "example.invalid",
    "ipv4": "192.0.2.1",
    "date": "2000-01-01",
    "date-time": "2000-01-01T00:00:00Z",
    "time": "00:00:00Z",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


def derive_probes(tool: Tool, good: Mapping[str, Any] | None, line: int) -> list[Case]:
    """`good` are arguments known to work. Without them, some are made up from the schema."""
    root = tool.input_schema
    base = dict(good) if good is not None else sample_arguments(tool)
    per_parameter = [list(_spoilt(parameter, base, root)) for parameter in tool.parameters]
    # In turns, so that the limit leaves out no parameter altogether.
    spoilt = (each for turn in zip_longest(*per_parameter) for each in turn if each)
    refused = (each for each in spoilt if breaks(root, each[1]))
    probes = [
        Case(name, tool.name, arguments, line, error="invalid", derived=True)
        for name, arguments in islice(refused, MAX_PROBES)
    ]
    # This call is well formed, so it runs: a tool that writes could create the thing.
    reads = tool.annotations.get("readOnlyHint", _words(tool.name)[0] in _READING_VERBS) is True
    if reads and (key := identifier_of(tool)):
        arguments = {**base, key.name: _absent(main_branch(key.schema, root), base.get(key.name))}
        if not breaks(root, arguments):
            name = f"{key.name} that does not exist"
            probes.append(Case(name, tool.name, arguments, line, "not-found", derived=True))
    return probes


def sample_arguments(tool: Tool) -> dict[str, Any]:
    """Made up from the schema: the required ones only."""
    return dict(mapping(_sample(tool.input_schema, tool.input_schema)))


def identifier_of(tool: Tool) -> Parameter | None:
    """The required parameter that picks out something which has to exist."""
    named = [p for p in tool.parameters if p.required and _words(p.name)[-1] in _IDENTIFIERS]
    if not set(_MAKING_VERBS).isdisjoint(_words(tool.name)[:2]):
        named = [p for p in named if _words(p.name)[-1] in ("id", "uuid")]
    free = (p for p in named if choices_of(main_branch(p.schema, tool.input_schema)) is None)
    return next(free, None)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)] or [name]


def _absent(schema: Schema, known: object) -> object:
    kinds = types_of(schema)
    if "integer" in kinds or "number" in kinds:
        return 987_654_321
    if "array" in kinds:
        return [ABSENT]
    if isinstance(known, str) and "/" in known and "://" not in known:
        return f"{known.rpartition('/')[0]}/{ABSENT}"
    return _BY_FORMAT.get(str(schema.get("format")), ABSENT)


def _spoilt(
    parameter: Parameter, base: Mapping[str, Any], root: object
) -> Iterator[tuple[str, dict[str, Any]]]:
    name = parameter.name
    if parameter.required:
        yield f"without {name}", {key: value for key, value in base.items() if key != name}
    alone = {**mapping(root), "properties": {name: parameter.schema}, "required": []}
    for fault, value in _bad_values(main_branch(parameter.schema, root), root):
        if breaks(alone, {name: value}):
            yield f"{name} {fault}", {**base, name: value}


def _bad_values(schema: Schema, root: object) -> Iterator[tuple[str, Any]]:
    kinds = types_of(schema)
    # Values that no lenient validator could turn into the right type.
    yield "of the wrong type", {"wrong": "type"} if "string" in kinds else "wrong-type"
    if choices_of(schema) is not None:
        yield "outside its choices", "not-a-choice" if "integer" not in kinds else 987_654_321
    for key, step in (
        ("minimum", -1),
        ("exclusiveMinimum", 0),
        ("maximum", 1),
        ("exclusiveMaximum", 0),
    ):
        if (limit := bound(schema, key)) is not None and abs(limit) < 2**31:
            yield f"beyond its {key}", limit + step
    for key, step in (("minLength", -1), ("maxLength", 1), ("minItems", -1), ("maxItems", 1)):
        if (limit := bound(schema, key)) is not None and 0 <= limit + step <= _MAX_SIZE:
            unit = "x" if key.endswith("Length") else [_sample(schema.get("items"), root)]
            yield f"beyond its {key}", unit * int(limit + step)
    if "pattern" in schema:
        yield "against its pattern", "no match ?"
    if listed(main_branch(schema.get("items"), root).get("required")):
        yield "with an empty item", [{}]
    if listed(schema.get("required")):
        yield "with no fields", {}


def _sample(given: object, root: object, depth: int = 0) -> Any:
    schema = main_branch(given, root)
    if offered := choices_of(schema) or listed(schema.get("examples")):
        return offered[0]
    kinds = types_of(schema)
    if "object" in kinds or "properties" in schema:
        fields, required = mapping(schema.get("properties")), listed(schema.get("required"))
        needed = [name for name in fields if name in required] if depth < 4 else []
        return {name: _sample(fields[name], root, depth + 1) for name in needed}
    if "array" in kinds:
        count = min(int(bound(schema, "minItems") or 0), 10) if depth < 4 else 0
        return [_sample(schema.get("items"), root, depth + 1)] * count
    if "integer" in kinds or "number" in kinds:
        floor = max(bound(schema, "minimum") or 1, (bound(schema, "exclusiveMinimum") or 0) + 1)
        ceiling = bound(schema, "maximum")
        return floor if ceiling is None else min(floor, ceiling)
    if "boolean" in kinds:
        return False
    shortest = min(int(bound(schema, "minLength") or 0), _MAX_SIZE)
    text = ABSENT.ljust(shortest, "x")[: int(bound(schema, "maxLength") or _MAX_SIZE)]
    return _BY_FORMAT.get(str(schema.get("format")), text)
