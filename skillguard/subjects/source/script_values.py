"""Works out TypeScript and JavaScript constants, across files, without running anything."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, Any

from skillguard.files.tree import Tree
from skillguard.subjects.source import zod
from skillguard.subjects.source.files import children, field, field_text, text_of
from skillguard.subjects.source.script_scopes import (
    FUNCTIONS,
    ScriptScopes,
    last_name,
    own_statements,
    parameters_of,
)
from skillguard.subjects.source.values import (
    UNKNOWN,
    Budget,
    Call,
    Definition,
    Either,
    Member,
    Scope,
    Unknown,
    concatenate,
    dedent,
    edited,
    is_text,
    member_of,
    named,
    spread,
)

if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
    | {"template_substitution", "computed_property_name", "await_expression"}
)
_TEXT_HELPERS = ("dedent", "stripIndent", "trim", "oneLine", "String")
_ESCAPES = {"n": "\n", "t": "\t", "r": "", "\n": ""}
_TELLS = re.compile(r"get(?:Tool)?([NDIS])(ame|escription|nputSchema|chema)")
_SETTINGS = frozenset({"inputSchema", "schema", "parameters", "name", "toolName"})
_MAX_ROUNDS = 500
_TO_JSON_SCHEMA = re.compile(r"(?i)to_?(?:json|mcp|input)?_?schema")


class ScriptValues(ScriptScopes):
    def __init__(self, tree: Tree, as_written: bool = False) -> None:
        """`as_written` keeps variables and calls as such, for a reader of the code's wording."""
        super().__init__(tree)
        self._as_written = as_written
        self._budget = Budget()

    def evaluate(self, node: Node | None, scope: Scope) -> Any:
        return self._budget.spend(self._evaluate, node, scope) if node else Unknown()

    def property_of(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Scope):
            if owner.defines(name) or not owner.defines("default"):
                return owner.lookup(name)
            owner = owner.lookup("default")
        if isinstance(owner, zod.Zod) and name == "shape" and owner.shape is not None:
            return owner.shape
        if isinstance(owner, list) and name.isdecimal() and int(name) < len(owner):
            before = owner[: int(name)]
            return Unknown() if any(type(each) is Unknown for each in before) else owner[int(name)]
        return member_of(owner, name)

    def items(self, node: Node | None, scope: Scope) -> list[Any]:
        """The values of an array or of a call's arguments."""
        items: list[Any] = []
        for child in children(node):
            if child.type == "spread_element":
                value = self.evaluate(children(child)[0], scope)
                items += value if isinstance(value, list) else [Unknown()]
            else:
                items.append(self.evaluate(child, scope))
        return items

    def members_of(self, body: Node, scope: Scope) -> dict[str, Any]:
        """A class's fields, getters and methods, over what its constructor gives or sets."""
        inner = Scope(scope.path, scope)
        members: dict[str, Any] = {}
        inner.set("this", members)
        for entry in children(body):
            name = field_text(entry, "name") or field_text(entry, "property")
            if name == "constructor":
                members |= self._constructed(Definition(entry, inner)) | members
            elif entry.type == "method_definition":
                method = Definition(entry, inner)
                is_getter = any(each.type == "get" for each in entry.children)
                members[name] = self._result(method, []) if is_getter else method
                if (told := _TELLS.fullmatch(name)) and not parameters_of(entry):
                    members.setdefault(told[1].lower() + told[2], self._result(method, []))
            elif value := field(entry, "value"):
                members[name] = self.evaluate(value, inner)
        return members

    def _constructed(self, maker: Definition) -> dict[str, Any]:
        body, found = field(maker.node, "body"), dict[str, Any]()
        if body is None:
            return {}
        scope = self.declare(
            body, self.entered(maker, [Unknown()] * len(parameters_of(maker.node)))
        )
        for step in (each for statement in children(body) for each in children(statement)[:1]):
            if field_text(step, "function") == "super":
                given = self.items(field(step, "arguments"), scope)
                texts = [each for each in given if isinstance(each, str)]
                if len(texts) > 1:
                    found |= {"name": texts[0], "description": texts[1]}
                for each in given:
                    if isinstance(each, dict) and not _SETTINGS.isdisjoint(each):
                        found |= each
                    elif zod.is_shape(each) or (isinstance(each, dict) and "properties" in each):
                        found.setdefault("schema", each)
            elif (target := field_text(step, "left")).startswith("this."):
                found[target[5:]] = self.evaluate(field(step, "right"), scope)
        return found

    def rounds_at(self, node: Node, module: Scope) -> list[Scope]:
        """Its scope in each round of the nearest loop around it, if the items are known."""
        loop: Node | None = node
        while loop and loop.type != "for_in_statement" and loop.type not in FUNCTIONS:
            loop = loop.parent
        call = loop.parent.parent if loop and loop.parent else None
        if loop and loop.type == "for_in_statement" and field_text(loop, "operator") == "of":
            source, target = field(loop, "right"), field(loop, "left")
        elif loop and field_text(field(call, "function"), "property") in ("forEach", "map"):
            source = field(field(call, "function"), "object")
            first = next(iter(parameters_of(loop)), None)
            target = field(first, "pattern") or first
        else:
            return []
        outer = self.scope_at(loop, module)
        items, rounds = self.evaluate(source, outer), []
        for item in items[:_MAX_ROUNDS] if isinstance(items, list) else ():
            inner = Scope(outer.path, outer)
            self.destructure(target, partial(lambda each: each, item), inner)
            rounds.append(self.scope_within(node, loop, inner))
        return rounds

    def _evaluate(self, node: Node, scope: Scope) -> Any:
        kind = node.type
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind in _WRAPPERS:
            return self.evaluate(next(iter(children(node)), None), scope)
        if kind in FUNCTIONS:
            return Definition(node, scope)
        match kind:
            case "identifier" | "shorthand_property_identifier":
                name = text_of(node)
                return named(name, scope.lookup(name)) if self._as_written else scope.lookup(name)
            case "this" if not self._as_written:
                return scope.lookup("this")
            case "string" | "template_string":
                text = concatenate(self._piece(piece, scope) for piece in children(node))
                return edited(text, _paired) if isinstance(text, str) else text
            case "number" | "unary_expression":
                return _number(text_of(node))
            case "binary_expression":
                return self._binary(node, scope)
            case "ternary_expression":
                first, second = field(node, "consequence"), field(node, "alternative")
                sides = self.evaluate(first, scope), self.evaluate(second, scope)
                return Either(*sides, field_text(node, "condition"))
            case "array":
                return self.items(node, scope)
            case "object" | "enum_body" | "class_body":
                return self._record(node, scope)
            case "member_expression" | "subscript_expression":
                key = field_text(node, "property") or self.evaluate(field(node, "index"), scope)
                owner = self.evaluate(field(node, "object"), scope)
                return self.property_of(owner, key) if is_text(key) else Member(owner, "")
            case "call_expression":
                return self._call(node, scope)
            case "new_expression":
                name = last_name(field(node, "constructor"))
                return Call(None, name, self.items(field(node, "arguments"), scope))
        return Unknown()

    def _piece(self, node: Node, scope: Scope) -> Any:
        if node.type == "template_substitution":
            return self.evaluate(node, scope)
        return _unescape(text_of(node)) if node.type == "escape_sequence" else text_of(node)

    def _binary(self, node: Node, scope: Scope) -> Any:
        operator = field_text(node, "operator")
        if operator in ("||", "??", "&&"):
            right = self.evaluate(field(node, "right"), scope)
            if operator == "&&":
                return Either(right, Unknown(), field_text(node, "left"))
            return Either(self.evaluate(field(node, "left"), scope), right)
        terms = []
        left: Node | None = node
        while field_text(left, "operator") == "+" and left and left.type == "binary_expression":
            terms.append(self.evaluate(field(left, "right"), scope))
            left = field(left, "left")
        if not terms:
            return Unknown()
        terms = [self.evaluate(left, scope), *reversed(terms)]
        of_text = self._as_written or any(isinstance(term, str) for term in terms)
        return concatenate(terms) if of_text else Unknown()

    def _record(self, node: Node, scope: Scope) -> dict[str, Any]:
        record: dict[str, Any] = {}
        for entry in children(node):
            key, value = field(entry, "key") or field(entry, "name"), field(entry, "value")
            if entry.type == "spread_element":
                spread(record, zod.settled(self.evaluate(children(entry)[0], scope)))
            elif entry.type == "shorthand_property_identifier":
                record[text_of(entry)] = self.evaluate(entry, scope)
            elif key is not None:
                literal = key.type not in ("string", "computed_property_name")
                name = text_of(key) if literal else self.evaluate(key, scope)
                known = {name: self.evaluate(value or entry, scope)} if is_text(name) else None
                spread(record, known)
            elif entry.type == "ERROR":
                record[UNKNOWN] = True
        return record

    def _call(self, node: Node, scope: Scope) -> Any:
        callee, argument_list = field(node, "function"), field(node, "arguments")
        if argument_list and argument_list.type == "template_string":
            text = self.evaluate(argument_list, scope)
            return edited(text, dedent) if isinstance(text, str) else text
        arguments = self.items(argument_list, scope)
        first = arguments[0] if arguments else None
        receiver, method = field(callee, "object"), field_text(callee, "property")
        if receiver is None:
            name = field_text(node, "function")
            if name == "require" and isinstance(first, str):
                return self.load(first, scope) or Unknown()
            return self._named_call(name, partial(self.evaluate, callee, scope), arguments)
        namespace = text_of(receiver) if receiver.end_byte - receiver.start_byte < 12 else ""
        if namespace in zod.NAMESPACES:
            return zod.construct(method, arguments)
        if namespace == "Object":
            known = isinstance(first, dict) and UNKNOWN not in first
            pairs = [list(each) for each in first.items()] if first and known else []
            views = {
                "entries": pairs,
                "keys": [k for k, _ in pairs],
                "values": [v for _, v in pairs],
            }
            views = views if known else {}
            return first if method == "freeze" else views.get(method, Unknown())
        if isinstance(first, str) and len(arguments) == 1 and method in _TEXT_HELPERS:
            return edited(first, dedent)
        return self._method_call(self.evaluate(receiver, scope), method, arguments)

    def _named_call(self, name: str, callee: Callable[[], Any], arguments: list[Any]) -> Any:
        first = arguments[0] if arguments else None
        if zod.is_shape(first) and _TO_JSON_SCHEMA.search(name):
            return zod.to_schema(first)
        if isinstance(first, str) and name in _TEXT_HELPERS:
            return edited(first, dedent)
        return self._followed(None, name, callee, arguments)

    def _method_call(self, owner: Any, method: str, arguments: list[Any]) -> Any:
        if isinstance(owner, str) and method.startswith("trim"):
            return edited(owner, str.strip)
        separator = arguments[0] if arguments else ","
        if isinstance(owner, list) and method == "join" and is_text(separator):
            return concatenate(owner, separator)
        if self._as_written or isinstance(owner, dict | Scope):
            return self._followed(
                owner, method, partial(self.property_of, owner, method), arguments
            )
        return zod.apply(owner, method, arguments)

    def _followed(
        self, owner: Any, name: str, callee: Callable[[], Any], arguments: list[Any]
    ) -> Any:
        def follow() -> tuple[Any, Any]:
            function = callee()
            return self._result(function, arguments), function

        return Call(owner, name, arguments, follow=follow) if self._as_written else follow()[0]

    def entered(self, function: Definition, arguments: list[Any]) -> Scope:
        """The scope of its parameters in one call."""
        scope = Scope(function.scope.path, function.scope)
        for index, parameter in enumerate(parameters_of(function.node)):
            default = partial(self.evaluate, field(parameter, "value"), scope)
            given = partial(arguments.__getitem__, index) if index < len(arguments) else default
            self.destructure(field(parameter, "pattern") or parameter, given, scope)
        return scope

    def _result(self, function: Any, arguments: list[Any]) -> Any:
        """What a function returns, if it has only one way to."""
        if not isinstance(function, Definition) or not (body := field(function.node, "body")):
            return Unknown()
        scope = self.entered(function, arguments)
        if body.type != "statement_block":
            return self.evaluate(body, scope)
        returns = [node for node in own_statements(body) if node.type == "return_statement"]
        if len(returns) != 1 or not children(returns[0]):
            return Unknown()
        return self.evaluate(children(returns[0])[0], self.declare(body, Scope(scope.path, scope)))


def _number(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return Unknown()


def _paired(text: str) -> str:
    """Two escapes may spell one character."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _unescape(escape: str) -> str:
    if escape[1] in "ux" and re.fullmatch(r"[0-9a-fA-F]{1,6}", digits := escape[2:].strip("{}")):
        code = int(digits, 16)
        return chr(code) if code <= 0x10FFFF else ""
    return _ESCAPES.get(escape[1], escape[1:])
