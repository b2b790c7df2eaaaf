"""What each function of a Python file raises, returns, prints and calls."""

import ast
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from skillguard.features.errors.read.flow import ANY, Catch, Exit, Function, Guards
from skillguard.features.errors.read.phrasing import Caught, message_in, wording_of
from skillguard.features.errors.read.wording import (
    Wording,
    exposed,
    is_debug_switch,
    joined,
    printed_error,
)
from skillguard.subjects.source.files import Source
from skillguard.subjects.source.python_values import PythonValues, condition_of, last_name
from skillguard.subjects.source.values import Locals, Scope, Unknown, concatenate, unnamed

_BROAD = ("Exception", "BaseException")
# The text of one of these is in the runtime's words, unless the file raises it too.
_RUNTIME_ERRORS = frozenset(
    {"Error", "OSError", "IOError", "KeyError", "TypeError", "AttributeError", "IndexError"}
    | {"CalledProcessError", "OperationalError", "IntegrityError", "DatabaseError", "URLError"}
    | {"RequestException", "ConnectionError", "SQLAlchemyError", "PermissionError"}
    | {"FileNotFoundError", "IsADirectoryError", "UnicodeDecodeError"}
)
_VOICES = ("print", "echo", "stderr", "error(", "critical(", "exit(", "die(", "fail(")
_BUILT_IN_METHODS = frozenset({"get", "append", "update", "pop", "read", "write", "run", "close"})


def python_functions(source: Source, values: PythonValues, is_script: bool) -> list[Function]:
    """The top level first. Raises BadFile."""
    body, module = source.python.body, values.module(source.path)
    assert module is not None
    reader = _Reader(source.text, values, is_script)
    reader.function(Function("", 1, 0), body, Locals(module))
    for function in reader.functions:
        function.dispatches |= function.name in reader.dispatchers
    return reader.functions


class _Reader:
    def __init__(self, text: str, values: PythonValues, is_script: bool) -> None:
        self._evaluate = values.evaluate
        self.functions: list[Function] = []
        self.dispatchers: set[str] = set()
        self._is_script = is_script
        # A script that raises nothing has no calls worth following.
        raises_nothing = is_script and "raise " not in text
        self._followed = ast.match_case if raises_nothing else ast.AST
        self._lines = text.split("\n") if raises_nothing else []
        self._raw_types = {*_BROAD, *(n for n in _RUNTIME_ERRORS if f"raise {n}(" not in text)}

    def function(self, function: Function, body: Sequence[ast.stmt], names: Locals) -> None:
        self.functions.append(function)
        self._block(body, function, names, ())

    def _block(
        self, body: Sequence[ast.stmt], function: Function, names: Locals, guards: Guards
    ) -> None:
        printed: list[tuple[int, Wording]] = []
        for statement in (*body, None):
            line = self._printed_by(statement, names) if self._is_script else None
            if statement and line:
                printed.append((statement.lineno, line))
                continue
            if printed and (error := printed_error(printed, _fails(statement))):
                function.exits.append(Exit("print", *error))
            printed = []
            if statement:
                self._statement(statement, function, names, guards)

    def _statement(self, node: ast.stmt, function: Function, names: Locals, guards: Guards) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() if self._is_mute(node):
                pass
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                inner = Function(node.name, node.lineno, node.end_lineno or node.lineno)
                inner.dispatches = "call_tool" in map(last_name, node.decorator_list)
                own = (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)
                scope = Scope(names.scope.path, names.scope)
                for argument in own:
                    scope.set(argument.arg, Unknown())
                inner.is_wrapped = len(node.decorator_list) > 1
                self.function(inner, node.body, Locals(scope))
            case ast.Try() | ast.TryStar():
                catches = tuple(map(_catch, node.handlers))
                self._block(node.body, function, names, catches + guards)
                for handler in node.handlers:
                    self._block(handler.body, function, self._caught(handler, names), guards)
                    names.set(handler.name or "", Unknown())
                self._block([*node.orelse, *node.finalbody], function, names, guards)
            case ast.If() if is_debug_switch(condition_of(node.test)):
                start = len(function.exits)
                for branch in (node.body, node.orelse):
                    self._block(branch, function, names.branch(), guards)
                function.exits[start:] = [
                    exit._replace(wording=exit.wording.for_debugging())
                    for exit in function.exits[start:]
                ]
            case _:
                self._note_exit(node, function, names, guards)
                self._note_assignment(node, names)
                self._descend(node, function, names, guards)

    def _is_mute(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
        """In a script that raises nothing, a function that says nothing need not be read."""
        if not self._lines:
            return False
        text = "".join(self._lines[node.lineno - 1 : node.end_lineno])
        return not any(sign in text for sign in _VOICES)

    def _caught(self, handler: ast.ExceptHandler, names: Locals) -> Locals:
        if handler.name:
            own = self._raw_types.isdisjoint(_types(handler))
            names.set(handler.name, Caught(own))
        return names

    def _descend(self, node: ast.AST, function: Function, names: Locals, guards: Guards) -> None:
        for field in node._fields:
            value = getattr(node, field, None)
            children: list[Any] = value if isinstance(value, list) else [value]
            if children and isinstance(children[0], ast.stmt):
                self._block(children, function, names, guards)
                continue
            for child in children:
                if isinstance(child, self._followed) and not isinstance(
                    child, ast.Name | ast.Constant
                ):
                    if isinstance(child, ast.Call):
                        self._note_call(child, function, guards)
                    self._descend(child, function, names, guards)

    def _note_call(self, call: ast.Call, function: Function, guards: Guards) -> None:
        name = last_name(call)
        if isinstance(call.func, ast.Name) or name not in _BUILT_IN_METHODS:
            function.calls.append((name, guards))
        if name in ("to_thread", "run_sync") and call.args:
            function.calls.append((last_name(call.args[0]), guards))
        self.dispatchers.update(
            last_name(k.value) for k in call.keywords if k.arg == "on_call_tool"
        )

    def _note_exit(self, node: ast.stmt, function: Function, names: Locals, guards: Guards) -> None:
        match node:
            case ast.Raise(exc=ast.Call() as call) if last_name(call) != "NotImplementedError":
                wording = message_in(self._evaluate(call, names.scope), names.scope.path)
                function.exits.append(Exit("raise", node.lineno, wording, guards, last_name(call)))
            case ast.Return(value=ast.expr() as value) if not self._is_script:
                function.returns(node.lineno, self._evaluate(value, names.scope), names.scope.path)
            case ast.Expr(value=ast.Call() as call) if self._is_script and _stops(call):
                wording = message_in(self._evaluate(call, names.scope), names.scope.path)
                function.exits.append(Exit("print", node.lineno, wording))

    def _note_assignment(self, node: ast.stmt, names: Locals) -> None:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                names.assign(name, partial(self._evaluate, value))
            case ast.AugAssign(ast.Name(name) as target, _, value):
                sides = (target, value)
                names.assign(name, lambda s: concatenate(self._evaluate(n, s) for n in sides))
            case ast.Assign([ast.Subscript(ast.Name(name), ast.Constant(str(key)))], value):
                names.assign(name, partial(self._with_item, name, key, value))

    def _with_item(self, name: str, key: str, value: ast.expr, scope: Scope) -> Any:
        record = unnamed(scope.lookup(name))
        return (record if isinstance(record, dict) else {}) | {key: self._evaluate(value, scope)}

    def _printed_by(self, statement: ast.stmt | None, names: Locals) -> Wording | None:
        if not (isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call)):
            return None
        name, owner = last_name(call), last_name(getattr(call.func, "value", None))
        if name in ("print_exc", "print_exception"):
            return exposed("stack trace")
        logs = name in ("error", "critical") and "log" in owner.lower()
        if name in ("print", "echo") or (name == "write" and owner == "stderr") or logs:
            given = (self._evaluate(argument, names.scope) for argument in call.args)
            return joined((wording_of(value, names.scope.path) for value in given), " ")
        return None


def _types(handler: ast.ExceptHandler) -> list[str]:
    listed = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return [last_name(node) or "BaseException" for node in listed]


def _catch(handler: ast.ExceptHandler) -> Catch:
    types = frozenset(ANY if name in _BROAD else name for name in _types(handler))
    last = handler.body[-1]
    rethrows = isinstance(last, ast.Raise) and last_name(last.exc) in ("", handler.name)
    return Catch(types, (handler.name or "") in _names_passed_on(handler), rethrows)


def _names_passed_on(handler: ast.ExceptHandler) -> Iterator[str]:
    for statement in handler.body:
        is_log = isinstance(statement, ast.Expr) and last_name(statement.value) not in (
            "print",
            "exit",
        )
        told = statement.exc if isinstance(statement, ast.Raise) else statement
        if told and not is_log:
            yield from (node.id for node in ast.walk(told) if isinstance(node, ast.Name))


def _stops(call: ast.Call) -> bool:
    """It ends the script with its argument as the message."""
    name, owner = last_name(call), last_name(getattr(call.func, "value", None))
    return name in ("exit", "die", "fail") or (name == "error" and "parser" in owner)


def _fails(statement: ast.stmt | None) -> bool:
    match statement:
        case ast.Return(value=ast.Constant(value=status)):
            return type(status) is int and status > 0
        case ast.Expr(value=ast.Call() as call) | ast.Raise(exc=ast.Call() as call):
            status = getattr(call.args[0], "value", None) if call.args else None
            return last_name(call) in ("exit", "SystemExit") and type(status) is int and status > 0
    return False
