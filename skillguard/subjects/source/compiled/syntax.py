"""The declarations, parameters, attributes and calls of the four grammars, in one shape."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from skillguard.subjects.source.files import children, field, field_text, parse, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

CONSTRUCTOR = "<init>"
LAMBDAS = frozenset(
    {"func_literal", "closure_expression", "lambda_expression", "anonymous_method_expression"}
)
FUNCTIONS = frozenset(
    {"function_declaration", "method_declaration", "function_item", "constructor_declaration"}
)
TYPES = frozenset(
    {"type_spec", "type_alias", "struct_item", "enum_item", "type_item", "trait_item"}
    | {f"{kind}_declaration" for kind in ("class", "struct", "record", "enum", "interface")}
)
_GROUPS = frozenset(
    {"const_declaration", "var_declaration", "var_spec_list", "type_declaration", "mod_item"}
    | {"namespace_declaration", "file_scoped_namespace_declaration", "declaration_list"}
    | {"enum_body_declarations", "preproc_if", "preproc_else", "ERROR"}
)
_MEMBERS = {
    "selector_expression": ("operand", "field"),
    "qualified_type": ("package", "name"),
    "field_expression": ("value", "field"),
    "scoped_identifier": ("path", "name"),
    "scoped_type_identifier": ("path", "name"),
    "member_access_expression": ("expression", "name"),
    "qualified_name": ("qualifier", "name"),
    "field_access": ("object", "field"),
    "method_invocation": ("object", "name"),
}
_NOT_PARAMETERS = ("self_parameter", "attribute_item", "receiver_parameter", "attribute_list")
Arguments = list[tuple[str | None, "Node"]]


class Declared(NamedTuple):
    kind: Literal["value", "function", "type", "variant"]
    name: str
    owner: str
    """The type that it is a member of."""
    node: Node
    path: str
    value: Node | None = None


class Slot(NamedTuple):
    """A parameter or a field."""

    name: str
    type: Node | None
    node: Node
    default: Node | None = None

    @property
    def is_variadic(self) -> bool:
        kinds = ("variadic_parameter_declaration", "spread_parameter")
        return self.node.type in kinds or text_of(self.node).startswith("params ")


def declarations(block: Node | None, path: str, owner: str = "") -> Iterator[Declared]:
    for node in children(block):
        kind, name = node.type, field_text(node, "name")
        if kind in ("mod_item", "impl_item", "function_item") and _is_for_tests(node):
            continue
        if kind in _GROUPS:
            yield from declarations(node, path, owner)
        elif kind == "impl_item":
            yield from declarations(field(node, "body"), path, type_name(field(node, "type")))
        elif kind in FUNCTIONS:
            receiver = children(field(node, "receiver"))
            holder = type_name(field(receiver[0], "type")) if receiver else owner
            name = CONSTRUCTOR if kind == "constructor_declaration" else name
            yield Declared("function", name, holder, node, path)
        elif kind in TYPES:
            yield Declared("type", name, owner, node, path)
            yield from declarations(field(node, "body"), path, name)
        elif kind in ("enum_constant", "enum_member_declaration", "enum_variant"):
            yield Declared("variant", name, owner, node, path)
        elif kind == "global_statement":
            yield Declared("value", f"<{node.start_byte}>", "", node, path, node)
        else:
            for slot in variables(node):
                yield Declared("value", slot.name, owner, node, path, slot.default)


def variables(node: Node) -> list[Slot]:
    """What a declaration of constants, variables or fields declares."""
    kind = node.type
    if kind in ("const_spec", "var_spec"):
        names, values = node.children_by_field_name("name"), children(field(node, "value"))
        return [
            Slot(text_of(name), field(node, "type"), node, values[at] if values[at:] else None)
            for at, name in enumerate(name for name in names if name.is_named)
        ]
    if kind in ("const_item", "static_item", "property_declaration"):
        return [Slot(field_text(node, "name"), field(node, "type"), node, field(node, "value"))]
    if not kind.endswith("_declaration"):
        return []
    inner = next((c for c in children(node) if c.type == "variable_declaration"), node)
    return [
        Slot(field_text(each, "name"), field(inner, "type"), node, _initial_value(each))
        for each in children(inner)
        if each.type == "variable_declarator"
    ]


def parameters(function: Node) -> list[Slot]:
    """Also the components of a record."""
    listed = field(function, "parameters") or child(function, "parameter_list")
    if listed and listed.type in ("identifier", "implicit_parameter"):
        return [Slot(text_of(listed), None, listed)]
    slots = []
    for node in children(listed):
        if node.type == "spread_parameter":
            name = field_text(child(node, "variable_declarator"), "name")
            slots.append(Slot(name, None, node))
        elif node.type not in _NOT_PARAMETERS:
            names = node.children_by_field_name("name") or [field(node, "pattern") or node]
            kind, default = field(node, "type"), _initial_value(node)
            slots += [Slot(text_of(name), kind, node, default) for name in names if name.is_named]
    return slots


def fields(declaration: Node) -> list[Slot]:
    """Of a struct, class or record. An embedded struct has no name."""
    if declaration.type in ("type_spec", "type_alias"):
        declaration = field(declaration, "type") or declaration
    body = field(declaration, "body") or child(declaration, "field_declaration_list")
    slots = parameters(declaration) if declaration.type == "record_declaration" else []
    for node in children(body):
        if body and body.type == "field_declaration_list" and node.type == "field_declaration":
            names = [text_of(name) for name in node.children_by_field_name("name") if name.is_named]
            slots += [Slot(name, field(node, "type"), node) for name in names or [""]]
        elif modifiers(node).isdisjoint(("static", "const")):
            slots += variables(node)
    return slots


def bases(declaration: Node) -> list[Node]:
    """The classes and interfaces that it extends."""
    lists = ("base_list", "superclass", "super_interfaces")
    found = [
        base for part in children(declaration) if part.type in lists for base in children(part)
    ]
    return [each for b in found for each in (children(b) if b.type == "type_list" else [b])]


def modifiers(node: Node) -> set[str]:
    words = (child(node, "modifiers") or node).children
    return {text_of(word) for word in words if word.type == "modifier" or not word.is_named}


def attributes(node: Node) -> dict[str, Arguments]:
    """By their last name. Those of one name are taken together."""
    found: dict[str, Arguments] = {}
    holders = [each for each in children(node) if each.type in ("attribute_list", "modifiers")]
    for holder in [*holders, *(e for e in _preceding(node) if e.type == "attribute_item")]:
        for each in children(holder):
            if each.type in ("attribute", "annotation", "marker_annotation"):
                name = type_name(children(each)[0]).removesuffix("Attribute")
                listed = field(each, "arguments") or child(each, "attribute_argument_list")
                found.setdefault(name, []).extend(arguments(listed))
    return found


def documentation(node: Node) -> str:
    """The `///` comments above it."""
    comments = [text_of(each).rstrip() for each in _preceding(node)][::-1]
    lines = [line for comment in comments if comment[:3] == "///" for line in comment.split("\n")]
    return "\n".join(line.lstrip()[3:].removeprefix(" ") for line in lines).strip()


def arguments(listed: Node | None) -> Arguments:
    """Each with its keyword, if it has one."""
    in_macro = listed is not None and listed.type == "token_tree"
    found: Arguments = []
    for node in children(expression_in(listed) if listed and in_macro else listed):
        if node.type in ("argument", "attribute_argument"):
            found.append((field_text(node, "name") or None, node.children[-1]))
        elif node.type == "element_value_pair":
            found.append((field_text(node, "key"), children(node)[-1]))
        elif in_macro and node.type == "assignment_expression":
            found.append((field_text(node, "left"), children(node)[-1]))
        else:
            found.append((None, node))
    return found


def expression_in(tokens: Node) -> Node | None:
    """A Rust macro's arguments, parsed as an array."""
    return rust_expression(f"[{text_of(tokens)[1:-1]}]", tokens.start_point[0])


def rust_expression(text: str, row: int) -> Node | None:
    item = children(parse("rust", "\n" * row + f"const X: T = {text};"))
    return field(item[0], "value") if item else None


def member_parts(node: Node) -> tuple[Node | None, str, list[Node]]:
    """Of `owner.name<types>`. The name is empty if it is no such expression."""
    kind = node.type
    if kind in _MEMBERS:
        owner, name = (field(node, part) for part in _MEMBERS[kind])
        if name is None:  # Java's qualified types have no fields.
            owner, name = children(node)[0], children(node)[-1]
        return owner, *member_parts(name)[1:]
    if kind in ("generic_function", "generic_type", "generic_name", "index_expression"):
        inner, *rest = children(node)
        types = rest if kind == "index_expression" else children(rest[-1] if rest else None)
        return *member_parts(inner)[:2], types
    return None, text_of(node) if kind.endswith("identifier") else "", []


def type_name(node: Node | None) -> str:
    """`T` for `*pkg.T`, `&a::T<U>` and `T?`."""
    plain = re.sub(r"(?s)(?<=\w)(?:::)?[<\[(].*", "", text_of(node)) if node else ""
    words = re.findall(r"\w+", plain)
    return words[-1] if words else ""


def result_type(function: Node) -> Node | None:
    named = (field(function, name) for name in ("result", "return_type", "returns", "type"))
    return next(filter(None, named), None)


def body_of(function: Node) -> Node | None:
    return field(function, "body") or child(function, "arrow_expression_clause", "block")


def child(node: Node | None, *kinds: str) -> Node | None:
    return next((each for each in children(node) if each.type in kinds), None)


def _initial_value(node: Node) -> Node | None:
    parts = node.children
    return next((parts[at + 1] for at, each in enumerate(parts[:-1]) if each.type == "="), None)


def _preceding(node: Node) -> Iterator[Node]:
    previous = node.prev_named_sibling
    while previous and previous.type.endswith(("comment", "attribute_item")):
        yield previous
        previous = previous.prev_named_sibling


def _is_for_tests(node: Node) -> bool:
    marks = (text_of(each) for each in _preceding(node) if each.type == "attribute_item")
    return any(mark == "#[cfg(test)]" or mark.endswith("test]") for mark in marks)
