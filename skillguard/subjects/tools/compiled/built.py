"""Tools that code builds: the SDKs' structs, constructors, options and builders."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from skillguard.subjects.source.compiled import syntax
from skillguard.subjects.source.compiled.objects import DOUBT, Foreign, Frame, Record, Typed
from skillguard.subjects.source.compiled.syntax import Declared
from skillguard.subjects.source.files import children, field, field_text, line_of, text_of
from skillguard.subjects.source.values import (
    UNKNOWN,
    Call,
    Definition,
    Generated,
    Partial,
    Unknown,
    is_text,
    member,
)
from skillguard.subjects.tools.compiled.types import Property, TypeSchemas, object_of, recased
from skillguard.subjects.tools.draft import Draft
from skillguard.subjects.tools.model import Location

SCHEMA_KEYS = ("rawinputschema", "inputschema", "inputtype", "parameters", "schema")
_HANDLER_KEYS = ("handle", "execute", "call", "run", "invoke")
_HINTS = ("readOnly", "destructive", "idempotent", "openWorld")
_TOOL_KIND = re.compile(
    r"(?i)\w*tool(?:def\w*|info|spec\w*|metadata|descriptor|config|schema"
    r"|impl|entry|wrapper|adapter)?"
)
# The parts that each constructor takes by position. A `*` stands for options.
_SIGNATURES = {
    "NewTool": "name *",
    "NewToolWithRawSchema": "name description inputschema",
    "NewServerTool": "name description handler *",
    "RegisterTool": "name description handler",
    "Tool.new": "name description inputschema",
    "Tool.new_with_raw": "name description inputschema",
    "ToolBuilder.new": "name",
    "Tool.builder": "name inputschema",
    "Tool": "name description inputschema annotations",
    "FunctionToolCallback.builder": "name handler",
    "newTool": "name",
}
_LONG_SIGNATURE = "name title description inputschema outputschema annotations"
_PROPERTY_TYPES = ("string", "number", "integer", "boolean", "array", "object", "any")
_KEYWORDS = {
    **{key.lower(): key for key in ("description", "title", "pattern", "items", "properties")},
    **{key.lower(): key for key in ("minLength", "maxLength", "minItems", "maxItems")},
    **{key.lower(): key for key in ("additionalProperties", "uniqueItems", "multipleOf")},
    **{f"default{kind}": "default" for kind in ("string", "number", "bool", "array")},
    "min": "minimum",
    "max": "maximum",
}
_LISTED_KEYWORDS = {*_KEYWORDS.values(), "type", "enum", UNKNOWN}
_MAX_NESTING = 20


class BuiltTools:
    def __init__(self, types: TypeSchemas) -> None:
        self.types = types
        self._evaluator = types.evaluator

    def parts(self, value: Any) -> dict[str, Any] | None:
        """A tool's parts under `key_of` their names, or None if the value is no tool."""
        if isinstance(value, Record):
            parts = {key if key == UNKNOWN else key_of(key): value[key] for key in value}
            is_called_one = _TOOL_KIND.fullmatch(value.kind) and (
                is_from_sdk(value) or "description" in parts
            )
            if "name" not in parts or not (is_called_one or "inputschema" in parts):
                return None
            return self._with_options(parts, value.changes)
        owner = getattr(value.owner, "name", "")
        signature = _SIGNATURES.get(f"{owner}.{value.name}") or _SIGNATURES.get(value.name)
        given = list(value.arguments)
        if (owner, value.name) == ("McpServerTool", "Create") and given:
            told = given[1] if given[1:] and isinstance(given[1], dict) else {}
            return {key_of(k): v for k, v in told.items()} | {"handler": given[0], UNKNOWN: True}
        if signature is None or (
            given and isinstance(given[0], dict | Foreign) and value.name == "RegisterTool"
        ):
            return None
        if value.name == "Tool" and len(given) > 4:
            signature = _LONG_SIGNATURE
        elif value.name == "NewTool" and given[1:] and isinstance(given[1], str):
            signature = "name description inputschema"
        keys = signature.removesuffix(" *").split()
        options = given[len(keys) :] if signature.endswith("*") else []
        return self._with_options(dict(zip(keys, given, strict=False)), [*options, *value.changes])

    def draft(self, parts: dict[str, Any], handler: Any, is_certain: bool) -> Draft:
        """Unless it `is_certain` to be the SDK's own tool, more may be added to it on the way."""
        handler = parts.get("handler") or handler
        absent = Unknown() if UNKNOWN in parts or not is_certain else None
        spelled = [parts[key] for key in SCHEMA_KEYS if parts.get(key) is not None]
        if UNKNOWN in parts:  # A wrapper that may rewrite the schema leaves most of it as it was.
            readable = [each for each in spelled if self._is_read(each)]
            spelled = readable if readable or "options" in parts else spelled
        given = next(iter(spelled), None)
        schema = self.schema(given)
        output = self.schema(parts.get("rawoutputschema") or parts.get("outputschema"))
        if "options" in parts and schema is None:
            schema = Generated(parts["options"])
        elif not isinstance(schema, dict) or _says_nothing(schema):
            taken, returned = self._signature(handler)
            output = output or (returned if given is None else None)
            schema = taken or (Unknown() if schema is None else schema)
        if UNKNOWN in parts and isinstance(schema, dict):
            schema = Generated(schema | {UNKNOWN: True})
        hints = hints_in(parts.get("annotations", absent)) | hints_in(parts)
        description = member(parts, "description")
        return Draft(
            parts.get("name"), description, schema, output or absent, hints, location_of(handler)
        )

    def schema(self, value: Any) -> Any:
        """From JSON text, maps, the SDKs' schema structs, or a type. None stays None."""
        if isinstance(value, str):
            try:
                return Unknown() if isinstance(value, Partial) else json.loads(value)
            except (ValueError, RecursionError):
                return Unknown()
        if isinstance(value, list) and any(isinstance(each, Record) for each in value):
            return Generated(object_of(map(self._listed_parameter, value)))
        converted = self._plain(value, _MAX_NESTING)
        is_schema = converted is None or isinstance(converted, dict)
        return converted if is_schema else Unknown()

    def _listed_parameter(self, value: Any) -> Property:
        """An author's own record of one: a name beside its schema, or beside the keywords."""
        if not isinstance(value, Record):
            return Property(None, {}, False)
        told = self._plain(value, _MAX_NESTING)
        name, inner = told.pop("name", None), told.pop("schema", {})
        schema = told | (inner if isinstance(inner, dict) else {UNKNOWN: True})
        required = schema.pop("required", False)
        # Code that was not followed gives the other fields their meaning.
        known = {key: schema[key] for key in schema if key in _LISTED_KEYWORDS}
        if known.get("type") not in _PROPERTY_TYPES[:-1]:
            known.pop("type", None)
        is_whole = len(known) == len(schema) and "type" in known and isinstance(required, bool)
        return Property(
            name or None, known | ({} if is_whole else {UNKNOWN: True}), required is True
        )

    def _plain(self, value: Any, depth: int) -> Any:
        if not depth:
            return Unknown()
        if isinstance(value, list):
            return [self._plain(item, depth - 1) for item in value]
        if isinstance(value, dict):
            found = {key: self._plain(value[key], depth - 1) for key in value}
            return _keywords_of(found) if getattr(value, "kind", "") else found
        if isinstance(value, Typed):
            return Generated(self.types.of(value))
        if not isinstance(value, Foreign):
            return value
        if value.name == "JsonSchema" and value.arguments:
            keys = ("type", "properties", "required", "additionalProperties")
            given = zip(keys, self._plain(list(value.arguments), depth), strict=False)
            found = {key: item for key, item in given if item is not None}
            if isinstance(found.get(keys[-1]), Unknown):  # It casts no doubt on the properties.
                del found[keys[-1]]
            return found
        kinds = [*value.types, *(each for each in value.arguments if isinstance(each, Typed))]
        if kinds and re.search("(?i)schema|^For$|^Reflect", value.name):
            changed = {UNKNOWN: True} if any(map(_is_edit, value.changes)) else {}
            return Generated(self.types.of(kinds[0]) | changed)
        return value

    def _with_options(self, parts: dict[str, Any], options: Sequence[Any]) -> dict[str, Any]:
        for option in self._flattened(options):
            key = key_of(option.name).removeprefix("with").removeprefix("set")
            key, given = key.removesuffix("annotation"), option.arguments
            if option is DOUBT:
                parts[UNKNOWN] = True
            elif "handler" in key and given and isinstance(given[-1], Definition):
                parts["handler"] = given[-1]
            elif key.startswith("readonly") and not given:
                parts["readonly"] = True
            elif key in _PROPERTY_TYPES and given:
                self._add(parts, given[0], self._property(key, given[1:]))
            elif key == "addargument" and len(given) > 3:
                inner = self._plain(given[3], 1)
                inner = inner if isinstance(inner, dict) else {UNKNOWN: True}
                self._add(parts, given[0], inner | {"description": given[1], "required": given[2]})
            elif types := getattr(option, "types", ()):
                parts[key] = types[0]
            elif given and key in parts and key.endswith("schema") and not self._is_read(given[-1]):
                parts[UNKNOWN] = True
            elif given:
                parts["annotations" if key in ("annotate", "tool") else key] = given[-1]
        return parts

    def _is_read(self, schema: Any) -> bool:
        return isinstance(self.schema(schema), dict)

    def _flattened(self, options: Sequence[Any], depth: int = 200) -> Iterator[Call]:
        """With the calls chained to each, and what the repository's own options do."""
        for option in options:
            if isinstance(option, Definition) and depth:
                target = Foreign(None, "")
                self._evaluator.safely(self._evaluator.invoke, option, [target])
                yield from self._flattened(target.changes, depth - 1)
            elif isinstance(option, Call) and depth:
                yield option
                yield from self._flattened(getattr(option, "changes", ()), depth - 1)
            else:
                yield DOUBT

    def _property(self, kind: str, options: Sequence[Any]) -> dict[str, Any]:
        schema: dict[str, Any] = {} if kind == "any" else {"type": kind}
        for option in self._flattened(options):
            key, given = key_of(option.name), self._plain(list(option.arguments), _MAX_NESTING)
            if key in ("required", "enum"):
                schema[key] = given if key == "enum" else True
            elif key in _KEYWORDS and given:
                schema[_KEYWORDS[key]] = given[0]
            elif key == "withstringenumitems" and given:
                schema["items"] = {"type": "string", "enum": given[0]}
            elif key.endswith("items") and key[4:-5] in _PROPERTY_TYPES:
                schema["items"] = self._property(key[4:-5], option.arguments)
            else:
                schema[UNKNOWN] = True
        return schema

    def _add(self, parts: dict[str, Any], name: Any, schema: dict[str, Any]) -> None:
        whole = parts.setdefault("options", {"type": "object", "properties": {}, "required": []})
        required = schema.pop("required", False)
        if is_text(name):
            whole["properties"][name] = schema
            whole["required"] += [name] if required is True else []
        if not is_text(name) or isinstance(required, Unknown):
            whole[UNKNOWN] = True

    def _signature(self, handler: Any) -> tuple[Any, Any]:
        """The schemas that an SDK derives from a handler, or from the one that it wraps."""
        if isinstance(handler, Definition) and handler.node.type == "closure_expression":
            last = children(field(handler.node, "parameters"))[-1:]
            kind = "".join(field_text(each, "type") for each in last)
            assert isinstance(handler.scope, Frame)
            taken = self.types.of_text(re.sub(r"^Json<(.*)>$", r"\1", kind), handler.scope)
            return Generated(taken) if "properties" in taken else None, None
        if not isinstance(handler, Definition) or self._evaluator.project.language != "go":
            return None, None
        frames = (handler.scope, getattr(handler.scope, "outer", None))
        held = [
            v for frame in frames if isinstance(frame, Frame) for v, _ in frame.variables.values()
        ]
        for function in (handler, *(each for each in held if isinstance(each, Definition))):
            slots, frame = syntax.parameters(function.node), function.scope
            assert isinstance(frame, Frame)
            if not slots or not slots[-1].type:
                continue
            wrapped = re.search(r"For\[(.+)\]", text_of(slots[-1].type))
            taken = self.types.of_node(slots[-1].type, frame)
            taken = self.types.of_text(wrapped[1], frame) if wrapped else taken
            if "properties" in taken or (len(slots) == 3 and UNKNOWN not in taken):
                results = children(field(function.node, "result"))
                output = self.types.of_node(field(results[1], "type"), frame) if results[2:] else {}
                return Generated({"type": "object", "properties": {}} | taken), Generated(
                    output
                ) or None
        return None, None


def key_of(name: object) -> str:
    return str(name).lower().replace("_", "")


def may_be_tool(value: Any) -> bool:
    if isinstance(value, Record):
        return "ool" in value.kind or any(key_of(key) == "inputschema" for key in value)
    return "Tool" in value.name or "Tool" in getattr(value.owner, "name", "")


def is_from_sdk(value: Any) -> bool:
    return isinstance(value, Foreign) or (value.kind == "Tool" and not value.declared)


def hints_in(value: Any) -> dict[str, Any]:
    """Annotations under MCP's names, from a struct, a constructor, a builder or attributes."""
    if value is None:
        return {}
    if isinstance(value, Foreign):
        given: dict[Any, Any] = dict(value.keywords)
        given |= dict(zip(("title", *_HINTS), value.arguments, strict=False))
        pending = list(value.changes)
        for option in pending:
            pending += getattr(option, "changes", ())
            given[option.name] = next(iter(option.arguments), True)
        is_known = "ToolAnnotations" in (value.name, getattr(value.owner, "name", ""))
        value = given if is_known or value.name.endswith("Annotations") else Unknown()
    if not isinstance(value, dict):
        return {UNKNOWN: True}
    by_key = {key_of(key).removesuffix("hint"): item for key, item in value.items()}
    hints = {f"{hint}Hint": by_key.get(hint.lower()) for hint in _HINTS}
    hints |= {"title": by_key.get("title"), UNKNOWN: value.get(UNKNOWN)}
    return {key: item for key, item in hints.items() if item is not None}


def handler_among(members: Sequence[Declared]) -> Declared | None:
    functions = (each for each in members if each.kind == "function")
    return next((each for each in functions if key_of(each.name).startswith(_HANDLER_KEYS)), None)


def location_of(function: object) -> Location | None:
    if not isinstance(function, Definition):
        return None
    return Location(function.scope.path, line_of(function.node), function.node.end_point[0] + 1)


def _says_nothing(schema: dict[str, Any]) -> bool:
    """As when a wrapper fills it in by reflection."""
    properties = schema.get("properties")
    return list(properties) == [UNKNOWN] if isinstance(properties, dict) else bool(properties)


def _is_edit(change: Call) -> bool:
    """As against a call that only converts the schema."""
    return not isinstance(change, Foreign) or change.name.startswith(
        ("insert", "remove", "get_mut")
    )


def _keywords_of(struct: dict[str, Any]) -> dict[str, Any]:
    """A struct's fields under JSON Schema's spelling."""
    found = {}
    for name, value in struct.items():
        key = name if name == UNKNOWN else recased(name, "camelCase")
        if key == "default" and is_text(value):
            value = _decoded(value)
        is_cleared = value == "" and key in ("type", "format", "pattern")  # Go omits a zero.
        if value is not None and not is_cleared:
            found["type" if key in ("types", "schemaType", "rType") else key] = value
    return found


def _decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
