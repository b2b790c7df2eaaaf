"""What each function of a Go, Rust, C# or Java file returns or throws as an error.

Servers in these languages are long, so only the statements that a search turns up are evaluated.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skillguard.features.errors.read.flow import ANY, Catch, Exit, Function, Guards
from skillguard.features.errors.read.phrasing import Caught, message_in
from skillguard.features.errors.read.results import as_result, error_message
from skillguard.subjects.source.compiled import syntax
from skillguard.subjects.source.compiled.evaluator import Evaluator
from skillguard.subjects.source.compiled.objects import Frame
from skillguard.subjects.source.files import Source, children, field, line_of, text_of
from skillguard.subjects.source.values import Unknown, named

if TYPE_CHECKING:
    from tree_sitter import Node

    from skillguard.subjects.tools.model import Location

_EXITS = re.compile(rb"return |throw ")
_RUST_EXITS = re.compile(
    rb"(?:Err|Ok)\(|(?:ErrorData|McpError|CallToolError|CallToolResult)::\w+\(|(?:bail|anyhow)!"
)
_TELLING = re.compile(rb'"|rror\w*[({]\w+\)|rror[A-Z]|Err\(|xception|[mM]sg|essage|Stack')
_ASSIGNED = re.compile(rb"[ \t](\w++)(?:: [\w&' ]+)? :?= ")
_WORDY = re.compile(r'"[^"]* |essage|Stack|ToString|[eE]nv')
_CALLED = re.compile(rb"[ \t.(](\w++)(?=\()")
_DEFINITIONS = ("short_var_declaration", "let_declaration", "variable_declarator", "var_spec")
_BROAD = ("Exception", "Throwable", "RuntimeException", "")


def compiled_functions(
    source: Source, evaluator: Evaluator, handlers: Sequence[Location]
) -> list[Function]:
    data = source.text.encode(errors="replace")
    declared = evaluator.project.declared_in(source.path)
    names = {each.name.encode() for each in declared if each.kind == "function"}
    functions = []
    for each in declared:
        if each.kind in ("function", "value"):
            frame = evaluator.frame_of(each)
            functions += _Body(each, data, frame, evaluator).functions(handlers, names)
    return functions


class _Body:
    def __init__(
        self, declared: syntax.Declared, data: bytes, frame: Frame, evaluator: Evaluator
    ) -> None:
        self.node, self.frame, self.evaluator = declared.node, frame, evaluator
        self._name, self._data = declared.name, data
        self._is_rust = evaluator.project.language == "rust"

    def functions(self, handlers: Sequence[Location], names: set[bytes]) -> list[Function]:
        """Itself, and each handler inside it. Any other closure counts as part of these."""
        whole = Function(self._name, line_of(self.node), self.node.end_point[0] + 1)
        spans = {each[1:] for each in handlers if whole.line <= each.line <= whole.end_line}
        inner = [Function("", *span) for span in sorted(spans - {(whole.line, whole.end_line)})]

        def holder(node: Node) -> Function:
            return next((f for f in inner if f.line <= line_of(node) <= f.end_line), whole)

        done = 0
        for match in self._search(_RUST_EXITS if self._is_rust else _EXITS):
            node = self._statement_at(match.start())
            if node and b"func(" in (node.text or b""):
                continue
            if node and _TELLING.search(self._data, *node.byte_range) and match.start() >= done:
                # In Rust, what it wraps is not another exit. Elsewhere it may hold a closure.
                done = node.end_byte if self._is_rust else 0
                function = holder(node)
                self._note_exit(node, function, (function.line, function.end_line) in spans)
        for match in self._search(_CALLED):
            if match[1] in names and (node := self.node.descendant_for_byte_range(*match.span(1))):
                name, start = match[1].decode(), self._data.rfind(b"\n", 0, match.start())
                holder(node).calls.append((name, self._guards(node)))
                if self._is_rust or b"return " in self._data[start : match.start()]:
                    holder(node).returned_calls.add(name)
        # A handler that ends on the declaration's last line must not be mistaken for it.
        return [*inner, whole]

    def _search(self, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        return pattern.finditer(self._data, *self.node.byte_range)

    def _statement_at(self, offset: int) -> Node | None:
        node = self.node.descendant_for_byte_range(offset, offset + 1)
        if node is None or not self._is_rust:
            return node.parent if node and node.type in ("return", "throw") else None
        while node and node.type in ("identifier", "scoped_identifier"):
            node = node.parent
        return node if node and node.type in ("call_expression", "macro_invocation") else None

    def _note_exit(self, node: Node, function: Function, is_handler: bool) -> None:
        path, line = self.frame.path, line_of(node)
        expression = node if self._is_rust else next(iter(children(node)), None)
        value = self.evaluator.safely(self.evaluator.evaluate, expression, _Before(self, node))
        if node.type.startswith("throw"):
            wording, kind = message_in(value, path, only_first=True), getattr(value, "name", "")
            function.exits.append(Exit("raise", line, wording, self._guards(node), kind))
        elif error := error_message(value):
            wording = message_in(error, path, only_first=True)
            is_public = getattr(error.owner, "name", "") in ("ErrorData", "McpError")
            # Whoever is handed an error value usually adds words of its own.
            wording = wording._replace(partial=wording.partial or not (is_handler or is_public))
            function.exits.append(Exit("raise", line, wording, (), "McpError" * is_public))
        else:
            closures = sum(each.type in syntax.LAMBDAS for each in self.ancestors(node))
            function.is_wrapped = closures > (not function.name)
            function.returns(line, as_result(value), path)

    def ancestors(self, node: Node) -> Iterator[Node]:
        while node != self.node and (parent := node.parent):
            yield (node := parent)

    def _guards(self, node: Node) -> Guards:
        if not self.catches:
            return ()
        return tuple(
            _catch(clause)
            for each in self.ancestors(node)
            if each.type.startswith("try") and (body := field(each, "body"))
            if body.start_byte <= node.start_byte < body.end_byte
            for clause in children(each)
            if clause.type == "catch_clause"
        )

    @cached_property
    def catches(self) -> bool:
        return self._data.find(b"catch", *self.node.byte_range) >= 0

    @cached_property
    def assignments(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for match in self._search(_ASSIGNED):
            found[match[1].decode()].append(match.start(1))
        return found


class _Before(Frame):
    """The variables at one statement, each worked out from its last assignment when asked for."""

    def __init__(self, body: _Body, place: Node) -> None:
        super().__init__(body.frame.path, body.frame)
        self._body, self._place = body, place

    def holder(self, name: str) -> Frame | None:
        body = self._body
        for clause in body.ancestors(self._place) if body.catches else ():
            if clause.type == "catch_clause" and _caught(clause)[0] == name:
                self.variables[name] = Caught(own=ANY not in _catch(clause).types), 0
        earlier = [at for at in body.assignments.get(name, ()) if at < self._place.start_byte]
        if earlier and name not in self.variables:
            self.variables[name] = named(name, self._given_at(earlier[-1])), 0
        return self if name in self.variables else None

    def _given_at(self, offset: int) -> Any:
        target = self._body.node.descendant_for_byte_range(offset, offset + 1)
        for node in list(self._body.ancestors(target))[:2] if target else ():
            if node.type in _DEFINITIONS or node.type.startswith("assignment"):
                value = children(node)[-1]
                is_one = len(children(value)) == 1 or value.type != "expression_list"
                is_alone = is_one and "," not in text_of(children(node)[0])
                if is_alone and _WORDY.search(text_of(value)):
                    return self._body.evaluator.evaluate(value, _Before(self._body, node))
        return Unknown()


def _caught(clause: Node) -> tuple[str, list[str]]:
    """The variable, and the types."""
    declaration = syntax.child(clause, "catch_declaration", "catch_formal_parameter")
    kinds: list[Node | None] = [*children(syntax.child(declaration, "catch_type"))] or [
        field(declaration, "type")
    ]
    name = field(declaration, "name")
    return text_of(name) if name else "", [syntax.type_name(kind) for kind in kinds]


def _catch(clause: Node) -> Catch:
    name, kinds = _caught(clause)
    text = text_of(field(clause, "body") or clause)
    forwards = re.search(rf"(?:return|throw|=) [^;]*\b{name}\b", text) if name else None
    types = frozenset(ANY if kind in _BROAD else kind for kind in kinds)
    return Catch(types, bool(forwards), "throw;" in text or f"throw {name};" in text)
