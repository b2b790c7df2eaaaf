"""The names in reach at each point of a TypeScript or JavaScript file, imports included."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree
from skillguard.subjects.source.files import (
    children,
    descendants,
    field,
    field_text,
    read_source,
    text_of,
)
from skillguard.subjects.source.imports import script_module
from skillguard.subjects.source.values import Definition, Scope, Unknown

if TYPE_CHECKING:
    from tree_sitter import Node

FUNCTIONS = frozenset(
    {"arrow_function", "function_expression", "function_declaration", "method_definition"}
)
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_MUTATORS = (".push", ".unshift", ".splice")


def last_name(node: Node | None) -> str:
    """`c` for `a.b.c`."""
    if node and node.type == "member_expression":
        node = field(node, "property")
    return text_of(node) if node and node.type.endswith("identifier") else ""


def parameters_of(function: Node) -> list[Node]:
    single = field(function, "parameter")
    return [single] if single else children(field(function, "parameters"))


class ScriptScopes(ABC):
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._modules: dict[str, Scope | None] = {}
        self._blocks: dict[tuple[str, int], Scope] = {}

    @abstractmethod
    def evaluate(self, node: Node | None, scope: Scope) -> Any: ...

    @abstractmethod
    def property_of(self, owner: Any, name: str) -> Any: ...

    def module(self, path: str) -> Scope | None:
        if path not in self._modules:
            try:
                root = read_source(self._tree, path).root
                self._modules[path] = self.declare(root, Scope(path))
            except BadFile:
                self._modules[path] = None
        return self._modules[path]

    def scope_at(self, node: Node, module: Scope) -> Scope:
        ancestors = []
        while (parent := node.parent) is not None:
            ancestors.append(node := parent)
        scope = module
        for ancestor in reversed(ancestors):
            key = (module.path, ancestor.id)
            if key not in self._blocks:
                self._blocks[key] = self._opened_by(ancestor, scope)
            scope = self._blocks[key]
        return scope

    def scope_within(self, node: Node, function: Node, parameters: Scope) -> Scope:
        """Like `scope_at`, inside a function whose parameters are known."""
        ancestors = []
        while (parent := node.parent) is not None and parent != function:
            ancestors.append(node := parent)
        for ancestor in reversed(ancestors):
            parameters = self._opened_by(ancestor, parameters)
        return parameters

    def _opened_by(self, node: Node, outer: Scope) -> Scope:
        if node.type == "statement_block":
            return self.declare(node, Scope(outer.path, outer))
        if node.type == "class_body":
            scope = Scope(outer.path, outer)
            scope.bind("this", partial(self._methods, node, scope))
            return scope
        if node.type not in FUNCTIONS and node.type != "for_in_statement":
            return outer
        scope = Scope(outer.path, outer)
        for pattern in filter(None, (*parameters_of(node), field(node, "left"))):
            for name in descendants(field(pattern, "pattern") or pattern, *_NAMES):
                scope.set(text_of(name), Unknown())
        return scope

    def _methods(self, body: Node, scope: Scope) -> dict[str, Any]:
        methods = (each for each in children(body) if each.type == "method_definition")
        return {field_text(each, "name"): Definition(each, scope) for each in methods}

    def declare(self, block: Node, scope: Scope) -> Scope:
        for statement in children(block):
            if statement.type == "export_statement":
                self._export(statement, scope)
            elif statement.type == "import_statement":
                self._import(statement, scope)
            else:
                self._declare(statement, scope)
        for name in _changed_in_place(block):
            if scope.defines(name):
                scope.set(name, Unknown())
        return scope

    def destructure(self, pattern: Node | None, compute: Callable[[], Any], scope: Scope) -> None:
        if pattern is None:
            return
        if pattern.type in _NAMES:
            scope.bind(text_of(pattern), compute)
        elif pattern.type == "object_pattern":
            for part in children(pattern):
                target = field(part, "value") or field(part, "left") or part
                key = field_text(part, "key") or text_of(target)
                self.destructure(target, partial(self._read, compute, key), scope)
        elif pattern.type == "array_pattern" and re.fullmatch(r"\[\w+, .*", text_of(pattern)):
            for index, part in enumerate(children(pattern)):
                self.destructure(part, partial(self._read, compute, str(index)), scope)
        else:
            for name in descendants(pattern, *_NAMES):
                scope.set(text_of(name), Unknown())

    def _read(self, compute: Callable[[], Any], name: str) -> Any:
        return self.property_of(compute(), name)

    def _declare(self, node: Node, scope: Scope) -> None:
        if node.type in ("lexical_declaration", "variable_declaration"):
            for declarator in children(node):
                value = field(declarator, "value")
                compute = partial(self.evaluate, value, scope) if value else Unknown
                self.destructure(field(declarator, "name"), compute, scope)
        elif node.type == "function_declaration":
            scope.set(field_text(node, "name"), Definition(node, scope))
        elif node.type in ("enum_declaration", "class_declaration"):
            scope.bind(field_text(node, "name"), partial(self.evaluate, field(node, "body"), scope))
        elif node.type == "expression_statement":
            self._commonjs_export(children(node)[0], scope)

    def _commonjs_export(self, assignment: Node, scope: Scope) -> None:
        target = field_text(assignment, "left").removeprefix("module.")
        compute = partial(self.evaluate, field(assignment, "right"), scope)
        if target == "exports":
            scope.bind("default", compute)
        elif target.startswith("exports.") and not scope.defines(target[8:]):
            scope.bind(target[8:], compute)

    def load(self, specifier: str, scope: Scope) -> Scope | None:
        path = script_module(self._tree, scope.path, specifier)
        return self.module(path) if path else None

    def _import(self, statement: Node, scope: Scope) -> None:
        load = partial(self.load, field_text(statement, "source")[1:-1], scope)
        for clause in children(statement):
            for part in children(clause) if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    scope.bind(text_of(part), partial(self._read, load, "default"))
                elif part.type == "namespace_import":
                    scope.bind(text_of(part).split()[-1], lambda: load() or Unknown())
                else:
                    self._bind_specifiers(part, load, scope)

    def _export(self, statement: Node, scope: Scope) -> None:
        source = field_text(statement, "source")[1:-1]
        load = partial(self.load, source, scope) if source else lambda: scope
        clause = next((c for c in children(statement) if c.type == "export_clause"), None)
        if declaration := field(statement, "declaration"):
            self._declare(declaration, scope)
        elif value := field(statement, "value"):
            scope.bind("default", partial(self.evaluate, value, scope))
        elif clause:
            self._bind_specifiers(clause, load, scope, only_renamed=not source)
        elif source:
            scope.star_imports.append(load)

    def _bind_specifiers(
        self, clause: Node, load: Callable[[], Any], scope: Scope, only_renamed: bool = False
    ) -> None:
        for specifier in children(clause):
            name, alias = field_text(specifier, "name"), field_text(specifier, "alias")
            if (alias or not only_renamed) and not scope.defines(alias or name):
                scope.bind(alias or name, partial(self._read, load, name))


def own_statements(block: Node) -> Iterator[Node]:
    """A block's statements at any depth, short of those in inner functions."""
    pending = children(block)
    while pending:
        node = pending.pop()
        yield node
        if node.type.endswith(("_statement", "_block", "_clause", "switch_body", "_case")):
            pending += children(node) if node.type != "expression_statement" else []


def _changed_in_place(block: Node) -> Iterator[str]:
    for statement in own_statements(block):
        for change in children(statement) if statement.type == "expression_statement" else ():
            target = field(change, "left") if "assignment" in change.type else None
            if field_text(change, "function").endswith(_MUTATORS):
                target = field(change, "function")
            while inner := field(target, "object"):
                target = inner
            if target:
                yield text_of(target)
