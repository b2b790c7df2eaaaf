"""Works out Python constants, across files, without running anything."""

import ast
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import Any

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree
from skillguard.subjects.source.files import read_source
from skillguard.subjects.source.imports import python_module
from skillguard.subjects.source.values import (
    BRACE_SLOTS,
    PERCENT_SLOTS,
    UNKNOWN,
    Budget,
    Call,
    Definition,
    Either,
    Member,
    Scope,
    Unknown,
    cleandoc,
    concatenate,
    dedent,
    edited,
    formatted,
    member_of,
    named,
    spread,
)

Function = ast.FunctionDef | ast.AsyncFunctionDef
_TEXT_EDITS: dict[str, Callable[[str], str]] = {
    "strip": str.strip,
    "lstrip": str.lstrip,
    "rstrip": str.rstrip,
    "lower": str.lower,
    "dedent": dedent,
    "cleandoc": cleandoc,
    "str": str,
}
_MUTATORS = frozenset({"append", "extend", "update", "insert", "setdefault", "pop"})


def last_name(node: ast.AST | None) -> str:
    """`Field` for `Field`, `pydantic.Field` and `Field(...)`."""
    if isinstance(node, ast.Call):
        node = node.func
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


def docstring(node: Function | ast.ClassDef) -> str | None:
    text = ast.get_docstring(node, clean=False)
    return text and cleandoc(text)


def statements(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Those of one scope, in order, however deep in `if`, `try` and `with`."""
    pending: list[Any] = list(reversed(body))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, Function | ast.ClassDef):
            for field in ("finalbody", "orelse", "handlers", "cases", "body"):
                pending.extend(reversed(getattr(node, field, ())))


class Instance(Unknown):
    """An object of one of the repository's classes. What its maker was given is not known."""

    def __init__(self, kind: Definition) -> None:
        super().__init__()
        self.kind = kind


class PythonValues:
    def __init__(
        self,
        tree: Tree,
        model_schema: Callable[[Definition], Any] = lambda _: Unknown(),
        as_written: bool = False,
    ) -> None:
        """`as_written` keeps variables and calls as such, for a reader of the code's wording."""
        self._as_written = as_written
        self._tree = tree
        self._model_schema = model_schema
        self._modules: dict[str, Scope | None] = {}
        self._bodies: dict[ast.AST, Scope] = {}
        self._classes: dict[Scope, Definition] = {}
        self.budget = Budget()

    def module(self, path: str) -> Scope | None:
        if path not in self._modules:
            try:
                body = read_source(self._tree, path).readable_python.body
                self._modules[path] = self._declare(body, Scope(path))
            except BadFile:
                self._modules[path] = None
        return self._modules[path]

    def inside(self, definition: Definition, anew: bool = False) -> Scope:
        """The scope of a class's or function's body, with its arguments unknown.

        `anew` is for one that stands in a particular call of another function.
        """
        node = definition.node
        if anew:
            return self._enter(definition, {})
        if node not in self._bodies:
            kind = self._classes.get(definition.scope)
            self._bodies[node] = self._enter(definition, {"self": Instance(kind)} if kind else {})
            if isinstance(node, ast.ClassDef) and not self._as_written:
                self._classes[self._bodies[node]] = definition
        return self._bodies[node]

    def evaluate(self, node: ast.expr | None, scope: Scope) -> Any:
        return None if node is None else self.budget.spend(self._evaluate, node, scope)

    def keywords(self, call: ast.Call, scope: Scope) -> dict[Any, Any]:
        found: dict[Any, Any] = {}
        for keyword in call.keywords:
            value = self.evaluate(keyword.value, scope)
            spread(found, {keyword.arg: value} if keyword.arg else value)
        return found

    def callee(self, call: ast.Call, scope: Scope) -> tuple[Any, list[Any]]:
        """With its positional arguments, `self` included."""
        function, given = self.evaluate(call.func, scope), self._list(call.args, scope)
        if isinstance(function, Definition) and isinstance(function.node, Function):
            first = [argument.arg for argument, _ in signature(function.node)[:1]]
            if first in (["self"], ["cls"]) and isinstance(call.func, ast.Attribute):
                given.insert(0, self.evaluate(call.func.value, scope))
        return function, given

    def entered(self, function: Definition, positional: list[Any], named: dict[Any, Any]) -> Scope:
        """The scope of its body in one call."""
        declared, rest = signature(function.node), function.node.args.kwarg
        names = [argument.arg for argument, _ in declared]
        given = {a.arg: self.evaluate(d, function.scope) for a, d in declared if d is not None}
        given = {} if UNKNOWN in named else given
        if rest:
            given[rest.arg] = {key: value for key, value in named.items() if key not in names}
        return self._enter(function, given | dict(zip(names, positional, strict=False)) | named)

    def round(self, target: ast.expr, item: Any, body: Sequence[Any], outer: Scope) -> Scope:
        """The scope of a loop's body, for one item."""
        scope = Scope(outer.path, outer)
        _unpack(target, lambda: item, scope)
        return self._declare(body, scope)

    def _enter(self, definition: Definition, arguments: dict[str, Any]) -> Scope:
        node, outer = definition.node, definition.scope
        scope = Scope(outer.path, outer)
        if isinstance(node, Function):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg) and argument.arg in arguments:
                    scope.set(argument.arg, arguments[argument.arg])
                elif isinstance(argument, ast.arg):
                    scope.bind(argument.arg, partial(self._of_type, argument.annotation, outer))
        return self._declare(node.body, scope)

    def _of_type(self, annotation: ast.expr | None, scope: Scope) -> Unknown:
        is_plain = isinstance(annotation, ast.Name) and not self._as_written
        kind = self.evaluate(annotation, scope) if is_plain else None
        return Instance(kind) if isinstance(kind, Definition) else Unknown()

    def _declare(self, body: Sequence[ast.stmt], scope: Scope) -> Scope:
        for node in statements(body):
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                    scope.set(node.name, Definition(node, scope))
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    if value is not None:
                        scope.bind(name, partial(self.evaluate, value, scope))
                case ast.Import() | ast.ImportFrom():
                    self._declare_import(node, scope)
                case ast.Assign([ast.Tuple() as target], value) if not self._as_written:
                    _unpack(target, partial(self.evaluate, value, scope), scope)
                case ast.Assign([target, *_]) | ast.AugAssign(target) | ast.For(target):
                    _forget(target, scope)
                case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in _MUTATORS:
                    _forget(target, scope)
        return scope

    def _declare_import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        def load(module: str) -> Scope | None:
            path = python_module(self._tree, scope.path, module, getattr(node, "level", 0))
            return self.module(path) if path else None

        def imported(module: str, name: str) -> Any:
            source = load(module) if module or isinstance(node, ast.ImportFrom) else None
            value = source.lookup(name) if source else Unknown()
            if isinstance(value, Unknown) and value.node is None:
                return load(f"{module}.{name}".lstrip(".")) or Unknown(node, scope, name)
            return value

        module = getattr(node, "module", None) or ""
        for alias in node.names:
            if alias.name == "*":
                scope.star_imports.append(partial(load, module))
            elif not scope.defines(local := alias.asname or alias.name):
                scope.bind(local, partial(imported, module, alias.name))

    def _evaluate(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Constant(value):
                return Unknown(node, scope) if value is ... else value
            case ast.Name(name):
                return named(name, scope.lookup(name)) if self._as_written else scope.lookup(name)
            case ast.JoinedStr(pieces):
                return concatenate(self.evaluate(piece, scope) for piece in pieces)
            case ast.FormattedValue(inner) | ast.Await(inner):
                return self.evaluate(inner, scope)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return -number
            case ast.BinOp(op=ast.Add()):
                return self._sum(node, scope)
            case ast.BinOp(left, ast.Mod(), right):
                if isinstance(template := self.evaluate(left, scope), str):
                    values = self._list(getattr(right, "elts", [right]), scope)
                    return formatted(template, PERCENT_SLOTS, values, scope.lookup)
            case ast.IfExp(test, first, second):
                sides = self.evaluate(first, scope), self.evaluate(second, scope)
                return Either(*sides, condition_of(test))
            case ast.BoolOp(values=[first, *_, second]):
                left = self.evaluate(first, scope)
                is_choice = isinstance(node.op, ast.Or) and len(node.values) == 2
                if is_choice and not self._as_written and not isinstance(left, Unknown):
                    return left or self.evaluate(second, scope)
                return Either(left, self.evaluate(second, scope))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self._list(items, scope)
            case ast.Dict():
                return self._dict(node, scope)
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner, scope), name)
            case ast.Subscript(owner, index):
                record, key = self.evaluate(owner, scope), self.evaluate(index, scope)
                return _placed(member_of(record, key if type(key) is str else ""), node, scope)
            case ast.Call():
                return _placed(self._call(node, scope), node, scope)
        return Unknown(node, scope)

    def _sum(self, node: ast.expr, scope: Scope) -> Any:
        terms = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            terms.append(self.evaluate(node.right, scope))
            node = node.left
        terms = [self.evaluate(node, scope), *reversed(terms)]
        if all(isinstance(term, list) for term in terms):
            return [item for term in terms for item in term]
        is_text = self._as_written or any(isinstance(term, str) for term in terms)
        return concatenate(terms) if is_text else Unknown()

    def _list(self, nodes: Sequence[ast.expr], scope: Scope) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            value = self.evaluate(node.value if isinstance(node, ast.Starred) else node, scope)
            if isinstance(node, ast.Starred):
                items += value if isinstance(value, list) else [Unknown()]
            else:
                items.append(value)
        return items

    def _dict(self, node: ast.Dict, scope: Scope) -> dict[Any, Any]:
        record: dict[Any, Any] = {}
        for key_node, value_node in zip(node.keys, node.values, strict=True):
            key, value = self.evaluate(key_node, scope), self.evaluate(value_node, scope)
            if key_node is None:
                spread(record, value)
            else:
                record.update({key: value} if type(key) in (str, int) else {UNKNOWN: True})
        return record

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Scope):
            return owner.lookup(name)
        if isinstance(owner, Instance):
            return self._of_instance(owner, owner.kind, name, {})
        if isinstance(owner, Definition):
            if name == "__doc__":
                return docstring(owner.node)
            if name == "__name__":
                return owner.node.name
            if isinstance(owner.node, ast.ClassDef) and self.inside(owner).defines(name):
                return self.inside(owner).lookup(name)
        is_enum_member = name == "value" and isinstance(owner, str | int)
        return owner if is_enum_member else Member(owner, name)

    def _of_instance(self, this: Instance, kind: Any, name: str, given: dict[Any, Any]) -> Any:
        """From `__init__`, the class's body or its first base. `given` is by place or keyword."""
        if not isinstance(kind, Definition) or not isinstance(kind.node, ast.ClassDef):
            return Unknown()
        body = self.inside(kind)
        maker = body.lookup("__init__") if body.defines("__init__") else None
        if isinstance(maker, Definition) and isinstance(maker.node, Function):
            names = [argument.arg for argument, _ in signature(maker.node)][1:]
            by_name = {n: given.get(n, given.get(at, Unknown())) for at, n in enumerate(names)}
            scope, values, given = self._enter(maker, by_name), [], {}
            for node in statements(maker.node.body):
                match node:
                    case ast.Assign([ast.Attribute(ast.Name("self"), key)], value) if key == name:
                        values.append(self.evaluate(value, scope))
                    case ast.Expr(ast.Call() as call) if last_name(call) == "__init__":
                        given = dict(enumerate(self._list(call.args, scope)))
                        given |= self.keywords(call, scope)
            if values:
                return values[0] if len(values) == 1 else Unknown()
        if body.defines(name):
            value = body.lookup(name)
            marks = getattr(getattr(value, "node", None), "decorator_list", ())
            is_property = isinstance(value, Definition) and "property" in map(last_name, marks)
            return self.result(value, [this], {}) if is_property else value
        base = self.evaluate(next(iter(kind.node.bases), None), kind.scope)
        return self.budget.spend(self._of_instance, this, base, name, given)

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        name, arguments = last_name(node), self._list(node.args, scope)
        owner = self.evaluate(getattr(node.func, "value", None), scope)
        text = owner if isinstance(owner, str) else arguments[0] if arguments else None
        if name in _TEXT_EDITS and isinstance(text, str):
            return edited(text, _TEXT_EDITS[name])
        if name == "join" and isinstance(owner, str) and arguments and type(arguments[0]) is list:
            return concatenate(arguments[0], owner)
        keywords = self.keywords(node, scope)
        if name == "format" and isinstance(owner, str):
            return formatted(owner, BRACE_SLOTS, arguments, partial(member_of, keywords))
        if name in ("model_json_schema", "schema") and isinstance(owner, Definition):
            return self._model_schema(owner)
        if name in ("dict", "ToolAnnotations") and not arguments:
            return keywords
        if not self._as_written and (items := _items(name, owner, arguments)) is not None:
            return items

        def follow() -> tuple[Any, Any]:
            if isinstance(owner, Instance) and not self._as_written:
                method = self.attribute(owner, name)
                if isinstance(method, Definition) and isinstance(method.node, Function):
                    is_static = "staticmethod" in map(last_name, method.node.decorator_list)
                    given = arguments if is_static else [owner, *arguments]
                    return self.result(method, given, keywords), method
            callee = self.evaluate(node.func, scope) if isinstance(owner, Scope | None) else None
            if isinstance(callee, Definition) and isinstance(callee.node, Function):
                return self.result(callee, arguments, keywords), callee
            return Instance(callee) if isinstance(callee, Definition) else Unknown(), None

        return Call(owner, name, arguments, keywords, follow) if self._as_written else follow()[0]

    def result(self, function: Definition, positional: list[Any], keywords: dict[Any, Any]) -> Any:
        """What a function returns, if it has only one way to."""
        node = function.node
        returns = [each for each in statements(node.body) if isinstance(each, ast.Return)]
        if len(returns) != 1 or UNKNOWN in keywords:
            return Unknown()
        return self.evaluate(returns[0].value, self.entered(function, positional, keywords))


def signature(function: Function) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named argument with its default."""
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    names = [*positional, *arguments.kwonlyargs]
    return list(zip(names, [*defaults, *arguments.kw_defaults], strict=True))


def _items(name: str, owner: Any, arguments: list[Any]) -> list[Any] | None:
    """What a dictionary's views, and `list` and its like, hold."""
    if isinstance(owner, dict) and UNKNOWN not in owner and name in ("items", "keys", "values"):
        return [list(each) if name == "items" else each for each in getattr(owner, name)()]
    is_copy = name in ("list", "tuple", "sorted") and owner is None and len(arguments) == 1
    return arguments[0] if is_copy and isinstance(arguments[0], list) else None


def _unpack(target: ast.expr, compute: Callable[[], Any], scope: Scope) -> None:
    def item(index: int, count: int) -> Any:
        items = compute()
        return items[index] if isinstance(items, list) and len(items) == count else Unknown()

    if isinstance(target, ast.Name):
        scope.bind(target.id, compute)
    for index, inner in enumerate(parts := getattr(target, "elts", ())):
        _unpack(inner, partial(item, index, len(parts)), scope)


def _forget(target: ast.expr, scope: Scope) -> None:
    """What is changed in place, or bound by a loop, is no constant."""
    while isinstance(target, ast.Subscript):
        target = target.value
    for node in getattr(target, "elts", [target]):
        if isinstance(node, ast.Name):
            scope.set(node.id, Unknown())


def _placed(value: Any, node: ast.expr, scope: Scope) -> Any:
    """Says where evaluation stopped, unless that is known already."""
    if isinstance(value, Unknown) and value.node is None:
        value = copy(value)
        value.node, value.scope = node, scope
    return value


def condition_of(test: ast.expr) -> str:
    """The names and texts in it."""
    words = (last_name(node) or getattr(node, "value", "") for node in ast.walk(test))
    return " ".join(word for word in words if isinstance(word, str))
