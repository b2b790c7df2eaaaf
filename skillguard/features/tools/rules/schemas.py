"""Whether a tool's schemas are valid."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.tools.rules import named
from skillguard.subjects.tools.model import UNKNOWN, Tool, dereferenced

INVALID = Rule(
    "tool-schema-invalid",
    "error",
    "tools",
    "A tool's input or output schema is not valid JSON Schema",
    "Clients refuse the tool, and some refuse the whole server.",
    "Correct the schema at the place that the message names.",
    bad='{"type": "object", "properties": {"id": {"type": "text"}}}',
    good='{"type": "object", "properties": {"id": {"type": "string"}}}',
)
UNDECLARED = Rule(
    "parameter-required-undeclared",
    "warning",
    "tools",
    "A schema requires a parameter that it does not declare",
    "A model sends only what is declared, so its calls fail validation.",
    "Declare it under `properties`, or correct its name in `required`.",
    bad='{"properties": {"order_id": {"type": "string"}}, "required": ["id"]}',
    good='{"properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}',
    minutes=2,
)
_ADD_ONE = 'With no parameters, add: {"type": "object", "additionalProperties": false}'
_TYPES = "string, number, integer, boolean, object, array or null"
_PLAIN_KEYWORDS = {
    **dict.fromkeys(("description", "title", "format", "pattern"), (str,)),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum"), (int, float)),
    **dict.fromkeys(("uniqueItems", "deprecated"), (bool,)),
}
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_KINDS = ("string", "number", "integer", "boolean", "array", "object", "null")
_COMBINERS = ("allOf", "anyOf", "oneOf", "patternProperties", "$ref", UNKNOWN)
_DEFINITION = re.compile(r"#/(?:\$defs|definitions)/[^/%]+")
_DATA_KEYS = ("default", "const", "enum", "examples")


def check_schemas(tools: Sequence[Tool]) -> Iterator[Finding]:
    # A file in which no tool has a schema lists descriptions, and is not what a client gets.
    complete = {tool.path for tool in tools if tool.input_schema is not None}
    warned = set()
    for tool in tools:
        if tool.input_schema is None and tool.origin != "openai" and not tool.unknown:
            if tool.path in complete:
                message, key = f"{quoted(tool.name)} has no input schema", f"{tool.name} input"
                yield INVALID.at(tool.path, tool.line, message, help=_ADD_ONE, key=key)
            elif tool.path not in warned:
                warned.add(tool.path)
                message = "no tool in the file has an input schema"
                yield INVALID.at(
                    tool.path, tool.line, message, help=_ADD_ONE, severity="warning", key="input"
                )
        for part, schema in (("input", tool.input_schema), ("output", tool.output_schema)):
            if schema is not None and f"{part}_schema" not in tool.generated:
                yield from _check_schema(tool, part, schema)


def _check_schema(tool: Tool, part: str, schema: Any) -> Iterator[Finding]:
    subject, key = f"the {part} schema of {quoted(tool.name)}", f"{tool.name} {part}"
    if fault := _fault(schema, part == "input", tool.origin == "openai"):
        yield INVALID.at(tool.path, tool.line, f"{subject} {fault}", key=key)
    elif not any(combiner in schema for combiner in _COMBINERS):
        declared = schema.get("properties", {})
        if absent := [name for name in schema.get("required", ()) if name not in declared]:
            message = f"{subject} requires {named(absent)}, which it does not declare"
            yield UNDECLARED.at(tool.path, tool.line, message, key=key)


def _is_plainly_valid(schema: Any) -> bool:
    """Most schemas use only these keywords, and the validator takes 8 ms for each."""
    if not isinstance(schema, Mapping):
        return False
    for key, value in schema.items():
        if key == "properties":
            holds = isinstance(value, Mapping) and all(map(_is_plainly_valid, value.values()))
        elif key in ("items", "additionalProperties", "not"):
            holds = type(value) is bool or _is_plainly_valid(value)
        elif key in ("required", "enum"):
            is_words = type(value) is list and all(type(each) is str for each in value)
            holds = is_words and len(set(value)) == len(value)
        elif key == "type":
            kinds = value if type(value) is list and value else [value]
            holds = all(kind in _KINDS for kind in kinds) and len(set(kinds)) == len(kinds)
        elif key in ("anyOf", "oneOf", "allOf"):
            holds = type(value) is list and bool(value) and all(map(_is_plainly_valid, value))
        elif key in _COUNTS:
            holds = type(value) is int and value >= 0
        else:
            holds = key in ("default", "const", "x-mcp-header", UNKNOWN) or type(
                value
            ) in _PLAIN_KEYWORDS.get(key, ())
        if not holds:
            return False
    return True


def _fault(schema: Any, is_input: bool, is_function: bool) -> str | None:
    if not isinstance(schema, Mapping):
        return "is not an object"
    if is_function and schema.get("type") == "OBJECT":
        return None  # Gemini's own dialect, under the same key as OpenAI's.
    typed = "type" in schema or not (is_function or UNKNOWN in schema)
    if is_input and typed and schema.get("type") != "object":
        return 'does not have `"type": "object"` at its top'
    if pointer := next(_dangling(schema), None):
        return f"refers to {quoted(pointer)}, which it does not define"
    if _is_plainly_valid(schema):
        return None
    dialect = schema.get("$schema")
    errors = _validator(dialect if isinstance(dialect, str) else "").iter_errors(schema)
    error = min(errors, key=lambda error: [*map(str, error.absolute_path)], default=None)
    if error is None:
        return None
    place = ".".join(map(str, error.absolute_path))
    cause = quoted(error.message, 100)
    if place.rpartition(".")[2] == "type" and isinstance(error.instance, str):
        cause = f"{quoted(error.instance)} is not {_TYPES}"
    return f"is invalid at {quoted(place)}: {cause}"


def _dangling(root: Mapping[str, Any]) -> Iterator[str]:
    pending: list[Any] = [] if UNKNOWN in root else [root]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, Mapping) and ("$id" not in node or node is root):
            pending += [value for key, value in node.items() if key not in _DATA_KEYS]
            pointer = node.get("$ref")
            is_local = isinstance(pointer, str) and _DEFINITION.fullmatch(pointer)
            if is_local and dereferenced(node, root) is node:
                yield str(pointer)


@cache
def _validator(dialect: str) -> Any:
    """Checks no formats: a pattern is the client's kind of regular expression, not Python's."""
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for

    try:
        kind = validator_for({"$schema": dialect}, default=Draft202012Validator)
    except ValueError:
        kind = Draft202012Validator
    return kind(kind.META_SCHEMA)
