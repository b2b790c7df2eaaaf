"""What each function of a TypeScript or JavaScript file throws, returns, prints and calls."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from tree_sitter import Node

from skillguard.features.errors.read.flow import ANY, Catch, Exit, Function, Guards
from skillguard.features.errors.read.phrasing import Caught, anonymous_name, message_in, wording_of
from skillguard.features.errors.read.wording import Wording, is_debug_switch, joined, printed_error
from skillguard.subjects.source.files import Source, children, descendants, field, line_of, text_of
from skillguard.subjects.source.script_scopes import FUNCTIONS, last_name
from skillguard.subjects.source.script_values import ScriptValues
from skillguard.subjects.source.values import Locals, Scope, Unknown, concatenate

_BINDINGS = ("identifier", "shorthand_property_identifier_pattern")
_BUILT_IN_METHODS = frozenset({"get", "set", "has", "add", "push", "map", "parse", "close", "find"})
_WITHOUT_CODE = frozenset(
    {"string", "comment", "identifier", "import_statement", "type_annotation"}
    | {"interface_declaration", "type_alias_declaration", "property_identifier"}
)


class _Scope(NamedTuple):
    function: Function
    names: Locals
    guards: Guards = ()


def script_functions(source: Source, values: ScriptValues, is_script: bool) -> list[Function]:
    """The top level first."""
    module = values.module(source.path)
    assert module is not None
    reader = _Reader(values, is_script)
    reader.visit(source.root, _Scope(reader.functions[0], Locals(module)))
    for function in reader.functions:
        function.dispatches |= function.name in reader.dispatchers
    return reader.functions


class _Reader:
    def __init__(self, values: ScriptValues, is_script: bool) -> None:
        self._values = values
        self.functions = [Function("", 1, 0)]
        self.dispatchers: set[str] = set()
        self._is_script = is_script

    def visit(self, node: Node | None, scope: _Scope) -> None:
        if node is None or (kind := node.type) in _WITHOUT_CODE:
            return
        if kind in FUNCTIONS:
            self._function(node, scope)
        elif kind == "try_statement":
            self._try(node, scope)
        elif kind == "if_statement":
            self._if(node, scope)
        elif kind in ("statement_block", "program"):
            self._block(node, scope)
        else:
            self._note(node, scope)
            for part in node.named_children:
                self.visit(part, scope)

    def _block(self, node: Node, scope: _Scope) -> None:
        printed: list[tuple[int, Wording]] = []
        for statement in (*node.named_children, None):
            line = self._printed_by(statement, scope.names.scope) if self._is_script else None
            if statement and line:
                printed.append((line_of(statement), line))
                continue
            if printed and (error := printed_error(printed, _fails(statement))):
                scope.function.exits.append(Exit("print", *error))
            printed = []
            self.visit(statement, scope)

    def _function(self, node: Node, scope: _Scope) -> None:
        parent, body = node.parent, field(node, "body")
        name = last_name(field(node, "name") or field(parent, "name") or field(parent, "key"))
        function = Function(name or anonymous_name(node), line_of(node), node.end_point[0] + 1)
        self.functions.append(function)
        own = field(node, "parameters") or field(node, "parameter")
        parameters = list(map(text_of, descendants(own, *_BINDINGS))) if own else []
        names = scope.names.branch()
        for parameter in parameters:
            names.set(parameter, Unknown())
        if parent and parent.type == "arguments":
            scope.function.calls.append((function.name, scope.guards))
            function.dispatches = _answers_calls(parent.parent)
            if parameters and last_name(field(parent.parent, "function")) == "catch":
                names.set(parameters[0], Caught())
        if body and body.type != "statement_block" and not self._is_script:
            self._returns(function, body, body, names.scope)
        self.visit(body, _Scope(function, names))

    def _try(self, node: Node, scope: _Scope) -> None:
        handler = field(node, "handler")
        name = last_name(field(handler, "parameter"))
        guards = (_catch(handler, name), *scope.guards) if handler else scope.guards
        self.visit(field(node, "body"), scope._replace(guards=guards))
        outer = scope.names.scope
        self._bind(field(handler, "parameter"), lambda _: Caught(), scope.names)
        self.visit(field(handler, "body"), scope)
        scope.names.assign(name, lambda _: outer.lookup(name))
        self.visit(field(node, "finalizer"), scope)

    def _if(self, node: Node, scope: _Scope) -> None:
        condition = text_of(field(node, "condition") or node)
        self.visit(field(node, "condition"), scope)
        exits, start = scope.function.exits, len(scope.function.exits)
        debugging = is_debug_switch(condition)
        inner = scope._replace(names=scope.names.branch()) if debugging else scope
        name, narrows, kind = condition.strip("() ").partition(" instanceof ")
        if narrows and kind.split()[0] != "Error" and name.isidentifier():
            inner = scope._replace(names=scope.names.branch())
            inner.names.set(name, Caught(own=True))
        self.visit(field(node, "consequence"), inner)
        if debugging:
            exits[start:] = [e._replace(wording=e.wording.for_debugging()) for e in exits[start:]]
        self.visit(field(node, "alternative"), scope)

    def _note(self, node: Node, scope: _Scope) -> None:
        function, names, guards = scope
        match node.type:
            case "variable_declarator":
                given = partial(self._values.evaluate, field(node, "value"))
                self._bind(field(node, "name"), given, names)
            case "assignment_expression" | "augmented_assignment_expression":
                left, right = field(node, "left"), field(node, "right")
                if left and left.type == "identifier":
                    sides = [left, right] if node.type.startswith("augmented") else [right]
                    names.assign(text_of(left), partial(self._sum, sides))
            case "call_expression":
                callee = field(node, "function")
                if callee and (
                    callee.type == "identifier" or last_name(callee) not in _BUILT_IN_METHODS
                ):
                    function.calls.append((last_name(callee), guards))
                if _answers_calls(node):
                    self.dispatchers.update(filter(None, map(last_name, arguments(node)[1:])))
            case "throw_statement" if node.named_children:
                thrown = node.named_children[0]
                kind = last_name(field(thrown, "constructor") or field(thrown, "function"))
                value = self._values.evaluate(thrown, names.scope)
                wording = message_in(value, names.scope.path, only_first=True)
                function.exits.append(Exit("raise", line_of(node), wording, guards, kind))
            case "return_statement" if node.named_children and not self._is_script:
                self._returns(function, node, node.named_children[0], names.scope)

    def _returns(self, function: Function, place: Node, result: Node, scope: Scope) -> None:
        function.returns(line_of(place), self._values.evaluate(result, scope), scope.path)

    def _sum(self, sides: list[Node | None], scope: Scope) -> Any:
        values = [self._values.evaluate(side, scope) for side in sides]
        return concatenate(values) if len(values) > 1 else values[0]

    def _bind(self, pattern: Node | None, compute: Callable[[Scope], Any], names: Locals) -> None:
        before, names.scope = names.scope, Scope(names.scope.path, names.scope)
        self._values.destructure(pattern, partial(compute, before), names.scope)

    def _printed_by(self, statement: Node | None, scope: Scope) -> Wording | None:
        callee, given = _called(statement)
        if callee not in ("console.error", "console.log", "process.stderr.write"):
            return None
        values = (self._values.evaluate(argument, scope) for argument in given)
        return joined((wording_of(value, scope.path) for value in values), " ")


def arguments(call: Node | None) -> list[Node]:
    return children(field(call, "arguments"))


def _answers_calls(call: Node | None) -> bool:
    if last_name(field(call, "function")) != "setRequestHandler" or not arguments(call):
        return False
    first = text_of(arguments(call)[0])
    return "CallTool" in first or "tools/call" in first


def _catch(handler: Node, name: str) -> Catch:
    throws = descendants(handler, "throw_statement")
    rethrows = any(text_of(node).rstrip("; ") == f"throw {name}" for node in throws)
    return Catch(frozenset({ANY}), name in _names_passed_on(handler), rethrows)


def _names_passed_on(handler: Node) -> Iterator[str]:
    for node in descendants(handler, "return_statement", "throw_statement", "variable_declarator"):
        yield from map(text_of, descendants(node, "identifier"))


def _called(statement: Node | None) -> tuple[str, list[Node]]:
    call = statement.named_children[0] if statement and statement.named_children else None
    callee = field(call, "function") if call and call.type == "call_expression" else None
    return (text_of(callee), arguments(call)) if callee else ("", [])


def _fails(statement: Node | None) -> bool:
    callee, given = _called(statement)
    if callee == "process.exit":
        return bool(given) and given[0].type == "number" and text_of(given[0]) != "0"
    return statement is not None and text_of(statement).startswith("process.exitCode = 1")
