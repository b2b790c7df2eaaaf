"""The parts of a definition that are valid in MCP, and that someone downstream refuses."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.tools.profiles import Refusal
from skillguard.subjects.tools.model import UNKNOWN, Tool

_ONE = ("items", "additionalProperties", "not", "if", "then", "else", "contains")
_MANY = ("anyOf", "oneOf", "allOf", "prefixItems", "items")
_NAMED = ("properties", "$defs", "definitions", "patternProperties")
_HINTS = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
_HEADER = "x-mcp-header"
_STRICT_LIMITS = {"properties": 5000, "enum": 1000}
_STRICT_DEPTH = 10


class Part(NamedTuple):
    """A schema somewhere in an input schema."""

    schema: Mapping[str, Any]
    names: tuple[str, ...] = ()
    is_direct: bool = True
    """Whether `properties` alone leads to it."""

    @property
    def subject(self) -> str:
        return f"parameter {quoted('.'.join(self.names))}" if self.names else "its input schema"


_Found = Iterator[tuple[Refusal, str]]


def parts_of(root: object) -> Iterator[Part]:
    pending = [Part(root)] if isinstance(root, Mapping) else []
    for part in pending:
        yield part
        for key, value in part.schema.items():
            inner: list[tuple[tuple[str, ...], object]] = []
            if key in _NAMED and isinstance(value, Mapping):
                inner = [((*part.names, str(name)), each) for name, each in value.items()]
            elif key in _MANY and isinstance(value, list):
                inner = [(part.names, each) for each in value]
            elif key in _ONE:
                inner = [(part.names, value)]
            is_direct = part.is_direct and key == "properties"
            pending += (Part(s, names, is_direct) for names, s in inner if isinstance(s, Mapping))


def refusals(tool: Tool) -> _Found:
    """Each with what exactly is at fault."""
    yield from _of_entry(tool)
    if not (parts := list(parts_of(tool.input_schema))):
        return
    # Of a schema that a framework derives, only names and choices are read exactly.
    is_written = "input_schema" not in tool.generated
    yield from _of_root(parts[0].schema, is_written)
    yield from _of_headers(parts)
    for part in parts:
        yield from _of_part(part, is_written, knows_items=is_written or tool.origin == "go")
    yield from (("not-strict", fault) for fault in _not_strict(parts))


def _of_entry(tool: Tool) -> _Found:
    if tool.origin == "typescript" or not tool.in_source:  # The other SDKs convert or refuse it.
        for key, value in tool.annotations.items():
            if key in _HINTS and not isinstance(value, bool) and not (tool.in_source and not value):
                shown = quoted(json.dumps(value, default=str))
                yield "hint-type", f"the annotation `{key}` is {shown}, and not true or false"
    output = tool.output_schema
    is_written = isinstance(output, Mapping) and "output_schema" not in tool.generated
    if is_written and output.get("type") != "object" and UNKNOWN not in output:
        yield "output-root", 'its output schema does not have `"type": "object"` at its top'


def _of_root(root: Mapping[str, Any], is_written: bool) -> _Found:
    if is_written:
        for key in filter(root.__contains__, ("anyOf", "oneOf", "allOf", "enum", "not")):
            kind: Refusal = "root-union" if key.endswith("Of") else "root-keyword"
            yield kind, f"its input schema has `{key}` at its top"
        if root.keys().isdisjoint(("properties", "$ref", "anyOf", "oneOf", "allOf", UNKNOWN)):
            yield "no-properties", "its input schema has no `properties`"
    for name in _mapping(root.get("properties")):
        if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", str(name)):
            rule = "1 to 64 letters, digits, underscores, dots and hyphens"
            yield "parameter-name", f"the parameter name {quoted(name)} is not {rule}"


def _of_part(part: Part, is_written: bool, knows_items: bool) -> _Found:
    schema, subject = part.schema, part.subject
    kind, choices = schema.get("type"), schema.get("enum")
    is_array = kind == "array" or (isinstance(kind, list) and "array" in kind)
    if knows_items and is_array and schema.keys().isdisjoint(("items", "$ref", UNKNOWN)):
        yield "no-items", f"{subject} is an array without `items`"
    if isinstance(choices, list) and not unreachable_choices(schema):
        if "" in choices:
            yield "odd-choices", f"the `enum` of {subject} has an empty choice"
        elif any(not isinstance(choice, str | None) for choice in choices):
            yield "odd-choices", f"the `enum` of {subject} has choices that are not text"
    bounds = [key for key in ("exclusiveMinimum", "exclusiveMaximum") if key in schema]
    for key in bounds:
        yield "exclusive-bound", f"{subject} has `{key}`"
    if isinstance(kind, list):
        yield "type-list", f"{subject} has a list of types"
    if "$ref" in schema:
        yield "reference", f"{subject} has `$ref`"
        if len(schema) > 1:
            yield "reference-siblings", f"{subject} has other keywords beside `$ref`"
    old = [key for key in bounds if isinstance(schema[key], bool)]
    for key in old + ["items"] * isinstance(schema.get("items"), list) if is_written else ():
        yield "old-draft", f"{subject} has `{key}` in a form from before draft 2020-12"


def unreachable_choices(schema: Mapping[str, Any]) -> bool:
    """Whether no value is both of its type and among its choices."""
    kinds = {"string": (str,), "integer": (int, float), "number": (int, float), "boolean": (bool,)}
    kind, choices = schema.get("type"), schema.get("enum")
    if not isinstance(choices, list) or not isinstance(kind, str) or kind not in kinds:
        return False
    return UNKNOWN not in schema and not any(type(choice) in kinds[kind] for choice in choices)


def _of_headers(parts: list[Part]) -> _Found:
    taken = set()
    for part in (each for each in parts if _HEADER in each.schema):
        header, kind = part.schema[_HEADER], part.schema.get("type")
        if not (part.is_direct and part.names):
            fault = "is not reached through `properties` alone"
        elif not isinstance(header, str) or not re.fullmatch(r"(?a)[\w!#$%&'*+.^`|~-]+", header):
            fault = "is not the name of an HTTP header"
        elif kind not in ("string", "integer", "boolean") and UNKNOWN not in part.schema:
            fault = "is on something other than a string, an integer or a boolean"
        elif header.lower() in taken:
            fault = "is also that of another parameter"
        else:
            taken.add(header.lower())
            continue
        yield "header", f"the `{_HEADER}` of {part.subject} {fault}"


def _not_strict(parts: list[Part]) -> Iterator[str]:
    for part in (each for each in parts if UNKNOWN not in each.schema):
        schema, required = part.schema, part.schema.get("required")
        for key in filter(schema.__contains__, ("allOf", "not", "if")):
            yield f"{part.subject} has `{key}`"
        for name, field in _mapping(schema.get("properties")).items():
            is_listed = isinstance(required, list) and name in required
            if not is_listed and UNKNOWN not in _mapping(field):
                yield f"parameter {quoted('.'.join((*part.names, str(name))))} is not required"
        if schema.get("type") == "object" and schema.get("additionalProperties") is not False:
            yield f"{part.subject} does not set `additionalProperties` to false"
    if any(len(part.names) > _STRICT_DEPTH for part in parts):
        yield f"its input schema is more than {_STRICT_DEPTH} levels deep"
    for key, most in _STRICT_LIMITS.items():
        given = (part.schema.get(key) for part in parts)
        if sum(len(each) for each in given if isinstance(each, list | Mapping)) > most:
            yield f"its input schema has more than {most:,} entries under `{key}`"


def _mapping(value: object) -> Mapping[Any, Any]:
    return value if isinstance(value, Mapping) else {}
