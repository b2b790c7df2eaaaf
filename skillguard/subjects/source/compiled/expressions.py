"""Names, members, literals and operators: every expression that calls nothing."""

from __future__ import annotations

import posixpath
import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from skillguard.core.problems import BadFile
from skillguard.subjects.source.compiled import syntax
from skillguard.subjects.source.compiled.literals import STRINGS, string_value
from skillguard.subjects.source.compiled.objects import (
    Foreign,
    Frame,
    Items,
    Package,
    Record,
    Step,
    Typed,
)
from skillguard.subjects.source.compiled.statements import INDEXES, Statements
from skillguard.subjects.source.compiled.syntax import Declared
from skillguard.subjects.source.files import children, field, field_text, folders_above, text_of
from skillguard.subjects.source.values import (
    UNKNOWN,
    Definition,
    Either,
    Member,
    Partial,
    Unknown,
    concatenate,
    is_text,
    member_of,
    spread,
    unnamed,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from skillguard.subjects.source.compiled.project import Project

_CONSTANTS = {"true": True, "false": False, "nil": None, "null": None, "None": None}
_FIXED = frozenset({"const", "final", "readonly", "static"})
_LIST_TYPES = ("slice_type", "array_type", "implicit_length_array_type")


class Expressions(Statements):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project
        self.trail: tuple[Step, ...] = ()
        self.made: list[tuple[Any, tuple[Step, ...]]] = []
        """Each record and library call, with the calls that led to it."""
        self.companions: dict[int, list[tuple[Any, Definition]]] = {}
        """By a value's id: it, and each function that was passed or stored beside it."""
        self.closures: list[Definition] = []
        self.called: set[tuple[str, int]] = set()
        self._globals: dict[tuple[str, int, str], Any] = {}
        self._consulted: set[str] = set()
        handle = self.handle
        handle(self.in_order, "statement_list expression_statement parenthesized_expression")
        handle(self.in_order, "reference_expression try_expression await_expression argument")
        handle(self.in_order, "literal_element else_clause arrow_expression_clause cast_expression")
        handle(self.in_order, "collection_element expression_element bracketed_argument_list")
        handle(self.in_order, "postfix_unary_expression array_creation_expression")
        handle(self.in_order, "implicit_array_creation_expression class_literal typeof_expression")
        handle(lambda n, f: string_value(n, lambda part: self.evaluate(part, f)), " ".join(STRINGS))
        handle(self._constant, "true false nil null_literal boolean_literal int_literal")
        handle(self._constant, "integer_literal decimal_integer_literal float_literal real_literal")
        handle(lambda n, f: self.variable(text_of(n), f), "identifier package_identifier")
        handle(lambda _, frame: frame.this, "this self super base")
        handle(self.typed, "scoped_type_identifier generic_name")
        handle(self._type_or_value, "type_identifier qualified_type")
        handle(self._closure, " ".join(syntax.LAMBDAS))
        handle(self._member, "selector_expression field_expression scoped_identifier field_access")
        handle(self._member, "member_access_expression generic_function")
        handle(self._reference, "method_reference")
        handle(self._index, " ".join(INDEXES))
        handle(self._binary, "binary_expression")
        handle(self._unary, "unary_expression prefix_unary_expression")
        handle(self._tuple, "expression_list tuple_expression")
        handle(self._list, "array_expression array_initializer collection_expression")
        handle(self._list, "initializer_expression element_value_array_initializer")
        handle(
            lambda n, f: self._composite(field(n, "type"), children(n)[-1], f), "composite_literal"
        )
        handle(self._struct, "struct_expression")
        handle(self._anonymous, "anonymous_object_creation_expression")
        handle(self._annotation, "annotation")

    @abstractmethod
    def safely(self, compute: Callable[..., Any], *given: Any) -> Any: ...

    def start_afresh(self) -> set[str]:
        """The set gathers each file that a value is taken from, until the next call."""
        self._globals, self._consulted = {}, set()
        return self._consulted

    def note(self, value: Any, step: Step) -> None:
        self.made.append((value, (*self.trail, step)))
        if isinstance(value, dict):
            self.note_group(list(value.values()))

    def note_group(self, values: Sequence[Any]) -> None:
        for function in (each for each in reversed(values) if isinstance(each, Definition)):
            for value in values:
                while isinstance(value, Record | Foreign):  # A chain stands for its beginning.
                    self.companions.setdefault(id(value), []).append((value, function))
                    value = getattr(value, "owner", None)

    def frame_of(self, declared: Declared, this: Any = None) -> Frame:
        """The names in reach of a declaration."""
        self._consulted.add(declared.path)
        name = declared.name if declared.kind == "type" else declared.owner
        owner = self.project.find(name, declared.path) if name else None
        frame = Frame(declared.path, None, owner, this)
        if this is None and owner:
            frame.this = Typed(owner.node, frame, owner.name, owner)
        return frame

    def typed(self, node: Node, frame: Frame) -> Typed:
        name = syntax.type_name(node)
        given = holder.variables[name][0] if (holder := frame.holder(name)) else None
        if isinstance(given, Typed) and text_of(node) == name:
            return given
        spelled = text_of(node).lstrip("*& ")
        if name == "Self" or spelled.startswith(("[", "map[", "func", "struct")):
            owner = frame.owner if spelled == "Self" else None
            return Typed(node, frame, owner.name if owner else "", owner)
        declared = self.project.find(name, frame.path, spelled[: spelled.find(name)].rstrip(".:"))
        return Typed(node, frame, name, declared if declared and declared.kind == "type" else None)

    def variable(self, name: str, frame: Frame) -> Any:
        return None if name == "None" else self.lookup(name, frame)

    def lookup(self, name: str, frame: Frame, count: int | None = None) -> Any:
        """`count` is the number of arguments, when it is called."""
        if holder := frame.holder(name):
            return holder.variables[name][0]
        project, path = self.project, frame.path
        if name == "Self":
            return self.frame_of(frame.owner).this if frame.owner else Unknown()
        if project.language == "go" and name in project.packages(path):
            folder = project.packages(path)[name]
            return Unknown(name=name) if folder is None else Package(name, folder)
        if project.language in ("java", "csharp"):
            if isinstance(frame.this, Record) and name in frame.this and count is None:
                return frame.this[name]
            for kind in (*self._enclosing(frame), *project.static_imports(path)):
                if found := self.overload(project.members(kind), name, count):
                    return self.value_of(found, frame.this)
        declared = project.find(name, path)
        return self.value_of(declared) if declared else Unknown(name=name)

    def _enclosing(self, frame: Frame) -> list[Declared]:
        kinds = [each for each in (getattr(frame.this, "declared", None), frame.owner) if each]
        while kinds and kinds[-1].owner and len(kinds) < 6:
            if not (outer := self.project.find(kinds[-1].owner, frame.path)):
                break
            kinds.append(outer)
        return kinds

    def overload(self, among: Sequence[Declared], name: str, count: int | None) -> Declared | None:
        found = [each for each in among if each.name == name]
        fitting = [each for each in found if (each.kind == "function") == (count is not None)]
        exact = (each for each in fitting if len(syntax.parameters(each.node)) == count)
        return next(exact if len(fitting) > 1 else iter(()), None) or next(
            iter(fitting or found), None
        )

    def value_of(self, declared: Declared, this: Any = None) -> Any:
        if declared.kind == "function":
            return Definition(declared.node, self.frame_of(declared, this))
        if declared.node.type == "type_item" and (aliased := field(declared.node, "type")):
            return self.typed(aliased, self.frame_of(declared))
        if declared.kind == "type":
            return Typed(declared.node, self.frame_of(declared), declared.name, declared)
        key = declared.path, declared.node.start_byte, declared.name
        if key not in self._globals:
            self._globals[key] = Unknown(name=declared.name)  # What a circular definition sees.
            frame, kind = self.frame_of(declared), field(declared.node, "type")
            if declared.value and _is_fixed(declared):
                self._globals[key] = self.safely(self.evaluate, declared.value, frame)
            elif declared.kind == "value" and kind and self.typed(kind, frame).declared:
                self._globals[key] = self.typed(kind, frame)
            elif name := _embedded_file(declared.node):
                self._globals[key] = self.included(declared.path, name)
        return self._globals[key]

    def included(self, path: str, name: Any) -> Any:
        """A file that the compiler puts into the program."""
        target = posixpath.normpath(f"{folders_above(path)[0]}{name}")
        self._consulted.add(target)
        try:
            return (
                self.project.tree.read_text(target)
                if self.project.tree.lists(target)
                else Unknown()
            )
        except BadFile:
            return Unknown()

    def member(self, owner: Any, name: str, count: int | None = None) -> Any:
        value = unnamed(owner)
        if isinstance(value, Package):
            found = self.project.in_package(value.folder, name)
            return self.value_of(found) if found else Member(owner, name)
        declared = getattr(value, "declared", None)
        is_field = isinstance(value, dict) and name in value
        if is_field and (count is None or isinstance(value[name], Definition)):
            return value[name]
        if declared and (found := self.overload(self.project.members(declared), name, count)):
            return self.value_of(found, value)
        if is_field and declared:  # The accessor of a Java record.
            return value[name]
        slots = syntax.fields(declared.node) if declared else []
        slot = next((each for each in slots if each.name == name), None)
        if isinstance(value, Record) and value.kind and count is None:
            if (slot or not declared) and UNKNOWN not in value and self.project.language == "go":
                return None
        elif declared and slot and slot.type:
            kind = self.typed(slot.type, self.frame_of(declared))
            return kind if kind.declared else Member(owner, name)
        return Member(owner, name)

    def qualified(
        self, node: Node, owner: Any, name: str, frame: Frame, count: int | None = None
    ) -> Any:
        """A member, or an item of a Rust module."""
        module = text_of(node).rpartition(f"::{name}")[0] if self.project.language == "rust" else ""
        if re.fullmatch(r"[a-z_\d:]+", module) and (
            found := self.project.find(name, frame.path, module)
        ):
            return self.value_of(found)
        return self.member(owner, name, count)

    def arguments(self, listed: Node | None, frame: Frame) -> tuple[list[Any], dict[Any, Any]]:
        return self.values(syntax.arguments(listed), frame)

    def values(self, nodes: syntax.Arguments, frame: Frame) -> tuple[list[Any], dict[Any, Any]]:
        given: list[Any] = []
        named = {}
        for key, node in nodes:
            if key:
                named[key] = self.evaluate(node, frame)
            elif node.type in ("variadic_argument", "spread_element"):
                items = self.in_order(node, frame)
                given += items if isinstance(items, list) else [Unknown()] * (items is not None)
            else:
                given.append(self.evaluate(node, frame))
        return given, named

    def initialise(self, made: Any, initializer: Node | None, frame: Frame) -> Any:
        """C#'s `{ Name = x, ["key"] = y, { "key", z }, item }`."""
        for entry in children(initializer):
            left = field(entry, "left") if entry.type == "assignment_expression" else None
            value = self.evaluate(field(entry, "right") if left else entry, frame)
            if left:
                key = text_of(left) if left.type == "identifier" else self.in_order(left, frame)
                self.store(made, key, value)
            elif isinstance(made, dict) and isinstance(value, list) and len(value) == 2:
                self.store(made, *value)
            else:
                self.store(made, None, value)
        return made

    def json(self, tokens: Sequence[Node], frame: Frame) -> Any:
        """What is inside Rust's `json!`."""
        if not tokens:
            return Unknown()
        opening = tokens[0].children[0].type if tokens[0].type == "token_tree" else ""
        if len(tokens) > 1 or opening not in ("{", "["):
            whole = tokens[0].parent or tokens[0]
            start, end = (
                at - whole.start_byte for at in (tokens[0].start_byte, tokens[-1].end_byte)
            )
            text = (whole.text or b"")[start:end].decode(errors="replace")
            if len(tokens) == 1 and (tokens[0].type in STRINGS or text in _CONSTANTS):
                return _CONSTANTS[text] if text in _CONSTANTS else self.evaluate(tokens[0], frame)
            return self.evaluate(syntax.rust_expression(text, tokens[0].start_point[0]), frame)
        entries: list[list[Node]] = [[]]
        for token in tokens[0].children[1:-1]:
            if token.type == ",":
                entries.append([])
            elif not token.type.endswith("comment"):
                entries[-1].append(token)
        if opening == "[":
            return Items(self.now, [self.json(entry, frame) for entry in entries if entry])
        record = Record(self.now)
        self.note(record, Step(frame.path, tokens[0]))
        for entry in filter(None, entries):
            self.store(record, self.json(entry[:1], frame) or UNKNOWN, self.json(entry[2:], frame))
        return record

    def _constant(self, node: Node, frame: Frame) -> Any:
        text = text_of(node)
        if re.fullmatch(r"\d{1,18}(\.\d+)?", text):
            return float(text) if "." in text and not text.endswith(".0") else int(float(text))
        return _CONSTANTS.get(text, Unknown())

    def _type_or_value(self, node: Node, frame: Frame) -> Any:
        """The grammar takes any name in Go's `new(name)` for a type."""
        if self.project.language != "go" or not node.parent or node.parent.type != "argument_list":
            return self.typed(node, frame)
        package, _, name = text_of(node).rpartition(".")
        if name in ("true", "false"):
            return _CONSTANTS[name]
        declared = self.project.find(name, frame.path, package)
        if not package and frame.holder(name):
            return self.variable(name, frame)
        is_value = declared and declared.kind == "value"
        return self.value_of(declared) if declared and is_value else self.typed(node, frame)

    def _closure(self, node: Node, frame: Frame) -> Definition:
        self.closures.append(closure := Definition(node, frame))
        return closure

    def _member(self, node: Node, frame: Frame) -> Any:
        holder, name, _ = syntax.member_parts(node)
        if holder is None:
            return self.variable(name, frame)
        return self.qualified(node, self.evaluate(holder, frame), name, frame)

    def _reference(self, node: Node, frame: Frame) -> Any:
        return self.member(self.evaluate(node.children[0], frame), text_of(node.children[-1]), -1)

    def _index(self, node: Node, frame: Frame) -> Any:
        owner, key = (self.evaluate(children(node)[at], frame) for at in (0, -1))
        if isinstance(owner, Definition):  # A generic function of Go's.
            return owner
        return member_of(owner, key if is_text(key) else "")

    def _binary(self, node: Node, frame: Frame) -> Any:
        operator, left = field_text(node, "operator"), field(node, "left")
        terms = [field(node, "right")]
        while operator == "+" and left and field_text(left, "operator") == "+":
            terms.append(field(left, "right"))
            left = field(left, "left")
        values = [self.evaluate(term, frame) for term in (left, *reversed(terms))]
        first, second = values[0], values[-1]
        if operator == "+":
            return concatenate(values) if any(isinstance(v, str) for v in values) else Unknown()
        if operator == "??":
            return second if first is None else first if _is_known(first) else Either(first, second)
        if operator in ("&&", "||"):
            decisive = operator == "||"
            if first is decisive or second is decisive:
                return decisive
            return first if first is second else Unknown()
        if operator in ("==", "!=") and all(map(_is_known, values)):
            # A field that Go leaves unset equals the zero of every type.
            zero = self.project.language == "go" and not any(v or v == {} for v in values)
            return (zero or first == second) == (operator == "==")
        return Unknown()

    def _unary(self, node: Node, frame: Frame) -> Any:
        operator, value = node.children[0].type, self.in_order(node, frame)
        if operator == "!":
            return not value if isinstance(value, bool | None) else Unknown()
        if operator == "-":
            return -value if type(value) in (int, float) else Unknown()
        if operator == "*" and isinstance(value, Record) and _copies_a_schema(node, value):
            copy = Record(self.now, value.kind, value.declared)
            copy.update(value)
            copy.changes += value.changes
            return copy
        return value

    def _tuple(self, node: Node, frame: Frame) -> Any:
        values = tuple(self.evaluate(part, frame) for part in children(node))
        self.note_group(values)
        return values[0] if len(values) == 1 else values

    def _list(self, node: Node, frame: Frame) -> Items:
        return Items(self.now, self.arguments(node, frame)[0])

    def _annotation(self, node: Node, frame: Frame) -> Foreign:
        name = syntax.type_name(field(node, "name"))
        return Foreign(None, name, *self.arguments(field(node, "arguments"), frame))

    def _composite(self, kind: Node | None, body: Node, frame: Frame) -> Any:
        """Go's literals. An element may leave out its type."""
        while kind and kind.type == "pointer_type":
            kind = children(kind)[0]
        inner = field(kind, "element") or field(kind, "value")

        def value_of(element: Node) -> Any:
            literal = syntax.child(element, "literal_value")
            return (
                self._composite(inner, literal, frame) if literal else self.evaluate(element, frame)
            )

        if kind and kind.type in _LIST_TYPES:
            return Items(self.now, [value_of(element) for element in children(body)])
        typed = self.typed(kind, frame) if kind else None
        declared = typed.declared if typed else None
        is_map = kind is not None and kind.type == "map_type"
        underlying = field(declared.node, "type") if declared else kind
        if declared and underlying and underlying.type in (*_LIST_TYPES, "map_type"):
            return self._composite(underlying, body, frame)
        record = Record(self.now, "" if is_map else (typed and typed.name) or "struct", declared)
        for index, element in enumerate(children(body)):
            if element.type == "keyed_element":
                key, value = children(element)[0], children(element)[-1]
                is_name = not is_map and text_of(key).isidentifier()
                name = text_of(key) if is_name else self.evaluate(key, frame)
            else:
                slots = syntax.fields(underlying) if underlying else []
                name, value = slots[index].name if index < len(slots) else UNKNOWN, element
            self.store(record, name, value_of(value))
        self.note(record, Step(frame.path, body))
        return record

    def _struct(self, node: Node, frame: Frame) -> Record:
        typed = self.typed(field(node, "name") or node, frame)
        record = Record(self.now, typed.name, typed.declared)
        for entry in children(field(node, "body")):
            value = self.evaluate(children(entry)[-1], frame)
            if entry.type != "base_field_initializer":
                record[field_text(entry, "field") or text_of(entry)] = value
            elif getattr(value, "name", "") != "default":
                own = dict(record)
                spread(record, value)
                record.update(own)
        self.note(record, Step(frame.path, node))
        return record

    def _anonymous(self, node: Node, frame: Frame) -> Record:
        record, parts = Record(self.now), children(node)
        for index, part in enumerate(parts):
            if getattr(part.next_sibling, "type", "") != "=":
                is_named = getattr(part.prev_sibling, "type", "") == "="
                key = syntax.type_name(parts[index - 1] if is_named else part)
                record[key] = self.evaluate(part, frame)
        self.note(record, Step(frame.path, node))
        return record


def _is_known(value: Any) -> bool:
    return not isinstance(value, Unknown | Partial)


def _copies_a_schema(star: Node, value: Record) -> bool:
    """Go's `own := *shared`. A copy of a tool is what gets served, so it stays that tool."""
    statement = star.parent and star.parent.parent
    declares = statement is not None and statement.type in ("short_var_declaration", "var_spec")
    return declares and value.kind.endswith("Schema")


def _is_fixed(declared: Declared) -> bool:
    """As against a field that a constructor or a setter may change."""
    if declared.node.type == "property_declaration":
        return "set" not in field_text(declared.node, "accessors")
    is_field = declared.node.type == "field_declaration"
    return not is_field or not _FIXED.isdisjoint(syntax.modifiers(declared.node))


def _embedded_file(spec: Node) -> str:
    above = spec.parent.prev_named_sibling if spec.type == "var_spec" and spec.parent else None
    comment = text_of(above) if above and above.type == "comment" else ""
    return comment.partition("//go:embed ")[2].strip()
