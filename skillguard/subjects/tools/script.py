"""Tools in TypeScript and JavaScript source: registration calls, and objects shaped like a tool."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skillguard.files.tree import Tree
from skillguard.subjects.source import zod
from skillguard.subjects.source.files import (
    Source,
    children,
    descendants,
    field,
    field_text,
    line_of,
    text_of,
)
from skillguard.subjects.source.script_values import ScriptValues
from skillguard.subjects.source.values import Definition, Scope, Unknown, is_text, member
from skillguard.subjects.tools.draft import Draft
from skillguard.subjects.tools.model import UNKNOWN, Location, ServerInstructions, Tool
from skillguard.subjects.tools.script_keys import SCHEMA_WORD, Keys, handed_over

if TYPE_CHECKING:
    from collections.abc import Iterator

    from tree_sitter import Node

_MCP_KEYS = ("inputSchema", "input_schema")
_SCHEMA_KEYS = (
    *(*_MCP_KEYS, "parameters", "schema", "parametersSchema", "paramsSchema", "argsShape"),
    *("inputParams", "zodSchema", "parameterSchema", "inputShape"),
)
_NAME_KEYS = ("name", "toolName")
_HANDLER_KEYS = ("handler", "execute", "handle", "callback", "cb", "run", "invoke")
_SDK_CALLS = ("tool", "registerTool", "registerToolTask", "registerAppTool")
_HELPER = re.compile(r"(?!call|use|get|run|exec|invoke|remove|find|handle)\w*Tool")
_MAY_HELP = re.compile(r"(?i)tool|^reg|^add|^def")
_MAY_MAKE = re.compile(r"[Tt]ool|^(?:create|make|build|define)")
_CALLS = ("call_expression", "new_expression")
_HOLDERS = ("array", "as_expression", "satisfies_expression", "parenthesized_expression")
_NO_ARGUMENTS = {"type": "object", "properties": {}}


class ScriptTools:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._values = ScriptValues(tree)

    def read(self, source: Source) -> list[Tool]:
        module = self._values.module(source.path)
        assert module is not None
        drafts: dict[Node, list[Draft]] = {}
        explained: set[Node] = set()
        for node in descendants(source.root, *_CALLS, "object", "class_body"):
            if node.type not in _CALLS:
                read = self._from_class if node.type == "class_body" else self._from_object
                draft = self._from_own_record(node, module) or read(node, module)
                drafts[node] = [draft] if draft else []
            elif helped := self._through_helper(node, module):
                drafts[node] = list(helped.values())
                explained.update(helped)
            elif made := self._through_factory(node, module):
                drafts[node] = [made]
            elif _may_register(node):
                scope = self._values.scope_at(node, module)
                scopes = self._values.rounds_at(node, module) or [scope]
                drafts[node] = list(filter(None, (self._from_call(node, s) for s in scopes)))
        return [
            (draft.doubted() if node.has_error else draft).finish(
                "typescript", source.path, line_of(node)
            )
            for node, found in drafts.items()
            for draft in found
            if node not in explained or is_text(draft.name)
        ]

    def _through_helper(self, call: Node, module: Scope) -> dict[Node, Draft]:
        """What the repository's own function registers when it is given these arguments."""
        if not _MAY_HELP.search(_callee_name(call)) or len(children(field(call, "arguments"))) < 2:
            return {}
        scope = self._values.scope_at(call, module)
        helper = self._values.evaluate(field(call, "function"), scope)
        if not isinstance(helper, Definition):
            return {}
        inner = descendants(helper.node, "call_expression")
        registrations = [each for each in inner if _callee_name(each) in _SDK_CALLS]
        if len(registrations) != 1:
            return {}
        arguments = self._values.items(field(call, "arguments"), scope)
        entered = self._values.entered(helper, arguments)
        within = self._values.scope_within(registrations[0], helper.node, entered)
        draft = self._from_call(registrations[0], within)
        if not draft or not any(is_text(each) and each in str(draft.name) for each in arguments):
            return {}
        handler = _location(arguments[-1]) or draft.handler
        return {registrations[0]: draft._replace(handler=handler)}

    def _through_factory(self, call: Node, module: Scope) -> Draft | None:
        """The definition that the repository's own function returns for a name that it is given."""
        given = field(call, "arguments")
        if not _MAY_MAKE.search(_callee_name(call)) or not children(given):
            return None
        scope = self._values.scope_at(call, module)
        factory = self._values.evaluate(field(call, "function"), scope)
        if not isinstance(factory, Definition) or "inputSchema" not in text_of(factory.node):
            return None
        made = self._values.evaluate(call, scope)
        inner = made.values() if isinstance(made, dict) else ()
        tool = next((e for e in (made, *inner) if isinstance(e, dict) and "inputSchema" in e), {})
        told = self._values.items(given, scope)
        told += [value for each in told if isinstance(each, dict) for value in each.values()]
        name = tool.get("name", "")
        if not is_text(name) or not any(is_text(each) and each and each in name for each in told):
            return None
        return _from_fields(tool, _location(member(tool, *_HANDLER_KEYS)))

    def instructions(self, source: Source) -> Iterator[ServerInstructions]:
        module = self._values.module(source.path)
        for call in descendants(source.root, "new_expression"):
            if module and _callee_name(call).endswith(("MCP", "Server")):
                scope = self._values.scope_at(call, module)
                for options in self._values.items(field(call, "arguments"), scope):
                    text = options.get("instructions") if isinstance(options, dict) else None
                    if isinstance(text, str):
                        yield ServerInstructions(source.path, line_of(call), str(text))

    def _from_call(self, call: Node, scope: Scope) -> Draft | None:
        method = _callee_name(call)
        arguments = self._values.items(field(call, "arguments"), scope)
        if len(arguments) > 2 and isinstance(arguments[0], Unknown) and method != "tool":
            # Helpers often take the server first.
            arguments = arguments[1:] if isinstance(arguments[1], str) else arguments
        if len(arguments) < 2 or isinstance(arguments[0], dict | list | Definition):
            return None
        name, second, handler = arguments[0], arguments[1], _location(arguments[-1])
        if isinstance(second, dict) and (method != "tool" or _is_configuration(second)):
            if method in _SDK_CALLS or (is_text(name) and _is_configuration(second)):
                return _from_fields(second | {"name": name}, handler)
            return None
        if method == "tool" or (is_text(name) and isinstance(second, str) and handler):
            return _from_positions(name, arguments[1:-1], handler)
        if is_text(name) and isinstance(second, str) and any(map(zod.is_shape, arguments[2:3])):
            return _from_positions(name, arguments[1:3], handler)._replace(annotations=Unknown())
        if method in _SDK_CALLS and len(arguments) > 2:
            return Draft(name, Unknown(), Unknown(), Unknown(), Unknown(), handler)
        return None

    def _from_object(self, node: Node, module: Scope) -> Draft | None:
        keys = {_key(entry) for entry in children(node)}
        if keys.isdisjoint(_NAME_KEYS):
            return self._from_keyed_object(node, keys, module)
        if keys.isdisjoint((*_SCHEMA_KEYS, "description")):
            return None
        has_schema, has_handler = (not keys.isdisjoint(k) for k in (_SCHEMA_KEYS, _HANDLER_KEYS))
        certain = not keys.isdisjoint(_MCP_KEYS)
        is_whole = has_schema and "description" in keys and "tool" in module.path.lower()
        called_a_tool = "tool" in _context(node).lower() and (has_schema or has_handler)
        called_a_tool = called_a_tool or (is_whole and has_handler)
        if not has_schema and "ToolMetadata" in _context(node) and module.defines("schema"):
            # In xmcp a file is a tool, and exports its parts.
            told = self._values.evaluate(node, module)
            parts = {"name": None, "schema": module.lookup("schema")}
            return _from_fields(parts | told, None) if isinstance(told, dict) else None
        if not (certain or called_a_tool or {"description", "parameters"} <= keys):
            return None
        fields = self._values.evaluate(node, self._values.scope_at(node, module))
        name = member(fields, *_NAME_KEYS) if isinstance(fields, dict) else None
        if not is_text(name) or not name:
            return None
        schema = fields.get("parameters")
        is_function = isinstance(schema, dict) and schema.get("type") == "object"
        if not (certain or called_a_tool or is_function):
            return None
        if not certain and "description" not in keys and not (has_schema and has_handler):
            return None
        if not has_schema and any(map(SCHEMA_WORD.fullmatch, keys)):
            fields = fields | {"schema": _shape_among(fields)}
        return _from_fields(fields | {"name": name}, _location(member(fields, *_HANDLER_KEYS)))

    def _from_class(self, body: Node, module: Scope) -> Draft | None:
        """From its fields and getters, and from what it gives to `super`."""
        keys = {_key(entry) for entry in children(body)}
        if keys.isdisjoint(_MCP_KEYS) and "tool" not in _context(body).lower():
            return None
        fields = self._values.members_of(body, self._values.scope_at(body, module))
        name = member(fields, *_NAME_KEYS)
        has_schema, has_handler = (bool(fields.keys() & k) for k in (_SCHEMA_KEYS, _HANDLER_KEYS))
        is_whole = "description" in fields and (has_schema or has_handler)
        if not is_text(name) or not name or not (is_whole or (has_schema and has_handler)):
            return None
        # What a class does not say, it may inherit.
        inherited = dict.fromkeys(("annotations", "outputSchema"), Unknown())
        fields = inherited | fields | ({} if has_schema else {"schema": _shape_among(fields)})
        return _from_fields(fields | {"name": name}, _location(member(fields, *_HANDLER_KEYS)))

    def _from_own_record(self, node: Node, module: Scope) -> Draft | None:
        """One with the keys that the server's own loop hands to the SDK."""
        keys = {_key(entry) for entry in children(node)}
        if "description" not in keys or not any(map(SCHEMA_WORD.fullmatch, keys)):
            return None
        is_usual = not keys.isdisjoint(_NAME_KEYS) and not keys.isdisjoint(_MCP_KEYS)
        own = None if is_usual else next((k for k in self._own_keys if keys.issuperset(k)), None)
        if own is None or node.type == "class_body":
            return None
        fields = self._values.evaluate(node, self._values.scope_at(node, module))
        name = fields.get(own.name) if isinstance(fields, dict) else None
        if not is_text(name) or not re.fullmatch(r"[\w.-]+", str(name)):
            return None
        told = fields | {"name": name, "inputSchema": fields[own.schema]}
        return _from_fields(told, _location(member(fields, *_HANDLER_KEYS)))

    @cached_property
    def _own_keys(self) -> list[Keys]:
        return handed_over(self._tree)

    def _from_keyed_object(self, node: Node, keys: set[str], module: Scope) -> Draft | None:
        """`tools = { get_order: { description, parameters } }`, or `get_order: tool({...})`."""
        spellings = (*_MCP_KEYS, "parameters") if keys.isdisjoint(_HANDLER_KEYS) else _SCHEMA_KEYS
        if "description" not in keys or keys.isdisjoint(spellings):
            return None
        pair, context = node.parent, _context(node)
        if pair and pair.type == "arguments" and pair.parent:
            pair = pair.parent.parent
        elif pair and pair.parent:
            context = _context(pair.parent)
        if not pair or pair.type != "pair" or "tool" not in context.lower():
            return None
        fields = self._values.evaluate(node, self._values.scope_at(node, module))
        if not isinstance(fields, dict) or not re.fullmatch(r"[\w.-]+", _key(pair)):
            return None
        return _from_fields(
            fields | {"name": _key(pair)}, _location(member(fields, *_HANDLER_KEYS))
        )


def _may_register(call: Node) -> bool:
    method = _callee_name(call)
    is_named_so = method in _SDK_CALLS or _HELPER.fullmatch(method) is not None
    return is_named_so and len(children(field(call, "arguments"))) > 1


def _from_fields(fields: dict[str, Any], handler: Location | None) -> Draft:
    schema = member(fields, *_SCHEMA_KEYS)
    return Draft(
        fields["name"],
        member(fields, "description"),
        _NO_ARGUMENTS if schema is None else zod.to_schema(schema),
        zod.to_schema(member(fields, "outputSchema")),
        member(fields, "annotations"),
        handler,
    )


def _shape_among(fields: dict[str, Any]) -> Any:
    """The one member that is called like a schema, and is zod's."""
    values = [value for key, value in fields.items() if SCHEMA_WORD.fullmatch(key)]
    shapes = [value for value in values if zod.is_shape(value)]
    return shapes[0] if len(shapes) == 1 else Unknown()


def _from_positions(name: Any, middle: list[Any], handler: Location | None) -> Draft:
    """`tool(name, description?, shape?, annotations?, handler)`."""
    has_description = middle and isinstance(middle[0], str | Unknown)
    description, rest = (middle[0], middle[1:]) if has_description else (None, middle)
    hints = [item for item in rest if isinstance(item, dict) and _is_annotations(item)]
    schema = next((item for item in rest if not any(item is hint for hint in hints)), None)
    if schema is None:
        schema = description if isinstance(description, Unknown) else _NO_ARGUMENTS
    unread = next((item for item in middle[1:] if isinstance(item, Unknown)), None)
    return Draft(name, description, zod.to_schema(schema), None, next(iter(hints), unread), handler)


def _is_configuration(record: dict[str, Any]) -> bool:
    """As against a shape with a parameter called `description`."""
    return isinstance(record.get("description"), str) or "inputSchema" in record


def _is_annotations(record: dict[str, Any]) -> bool:
    return any(
        isinstance(record[key], bool | str) for key in record if key not in (UNKNOWN, "type")
    )


def _callee_name(call: Node) -> str:
    callee = field(call, "function") or field(call, "constructor")
    if callee and callee.type == "identifier":
        return text_of(callee)
    return field_text(callee, "property")


def _key(entry: Node) -> str:
    if entry.type == "shorthand_property_identifier":
        return text_of(entry)
    return (field_text(entry, "key") or field_text(entry, "name")).strip("'\"")


def _context(node: Node) -> str:
    """What the code calls the object: the function that takes it, its variable, or its class."""
    parent = node.parent
    while parent and (parent.type in _HOLDERS or parent.type == "return_statement"):
        if parent.type in _HOLDERS[1:3] and "Tool" in (kind := text_of(children(parent)[-1])):
            return kind
        parent = parent.parent
    if parent and parent.type == "statement_block":
        parent = parent.parent
    if parent and parent.type == "arrow_function":
        parent = parent.parent
    if parent is None:
        return ""
    if parent.type == "arguments" and parent.parent:
        return _callee_name(parent.parent)
    heritage = [text_of(child) for child in children(parent) if child.type == "class_heritage"]
    return " ".join([*(field_text(parent, name) for name in ("name", "type", "key")), *heritage])


def _location(function: object) -> Location | None:
    if not isinstance(function, Definition):
        return None
    return Location(function.scope.path, line_of(function.node), function.node.end_point[0] + 1)
