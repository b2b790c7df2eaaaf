"""The wording of a TypeScript or JavaScript expression."""

from collections.abc import Mapping

from tree_sitter import Node

from skillguard.features.errors.read.wording import (
    Wording,
    either,
    environment_variable,
    exposed,
    filled,
    is_debug_switch,
    joined,
    record,
    result_of,
    written,
)
from skillguard.subjects.source.files import children, field, text_of

Names = Mapping[str, Wording]
_WRAPPERS = frozenset(
    {"parenthesized_expression", "await_expression", "as_expression", "satisfies_expression"}
    | {"non_null_expression", "template_substitution"}
)
_ESCAPES = {"\\n": "\n", "\\t": " ", "\\r": "", "\\\n": ""}
_SAME_TEXT = ("trim", "toString", "join", "filter")


def last_name(node: Node | None) -> str:
    """`c` for `a.b.c`."""
    if node and node.type == "member_expression":
        node = field(node, "property")
    return text_of(node) if node and node.type.endswith("identifier") else ""


def arguments(call: Node | None) -> list[Node]:
    return children(field(call, "arguments"))


def wording_of(node: Node | None, names: Names) -> Wording:
    while node and node.type in _WRAPPERS and node.named_children:
        node = node.named_children[0]
    if node is None:
        return filled("value")
    match node.type:
        case "string" | "template_string":
            return joined([written(""), *(wording_of(part, names) for part in node.named_children)])
        case "string_fragment":
            return written(text_of(node))
        case "escape_sequence":
            return written(_ESCAPES.get(text_of(node), text_of(node)[1:]))
        case "true" | "false" | "null" | "number":
            return Wording(text_of(node))
        case "undefined":
            return Wording("null")
        case "identifier" | "shorthand_property_identifier":
            return _named(text_of(node), names)
        case "binary_expression":
            operator = text_of(field(node, "operator") or node)
            left, right = (wording_of(field(node, side), names) for side in ("left", "right"))
            if operator == "&&":
                return (
                    right.for_debugging() if is_debug_switch(text_of(node.children[0])) else right
                )
            if operator in ("||", "??"):
                return either(left, right)
            return joined([left, right]) if operator == "+" else filled("value")
        case "ternary_expression":
            sides = (
                wording_of(field(node, side), names) for side in ("consequence", "alternative")
            )
            both = either(*sides)
            return both.for_debugging() if is_debug_switch(text_of(node.children[0])) else both
        case "array":
            return joined((wording_of(item, names) for item in node.named_children[:20]), "\n")
        case "object":
            return record(_members(node, names))
        case "member_expression":
            return _member(node, names)
        case "call_expression":
            return _call(node, names)
    return filled("value")


def message_of(construction: Node, names: Names) -> Wording:
    """The message among an error's arguments, past any error code."""
    parts = (wording_of(argument, names) for argument in arguments(construction)[:2])
    return next((part for part in parts if part.literal or part.exposes), Wording(""))


def _named(name: str, names: Names) -> Wording:
    known = names.get(name)
    if known and (known.literal or known.exposes or known.failure or known.flagged):
        return known
    return filled(name)._replace(calls=known.calls) if known else filled(name)


def _members(node: Node, names: Names) -> dict[str, Wording]:
    members = {}
    for member in node.named_children:
        if member.type == "shorthand_property_identifier":
            members[text_of(member)] = wording_of(member, names)
        elif member.type == "pair" and (key := field(member, "key")):
            members[text_of(key).strip("'\"")] = wording_of(field(member, "value"), names)
    return members


def _member(node: Node, names: Names) -> Wording:
    name, owner = last_name(node), field(node, "object")
    if last_name(owner) == "env":
        return environment_variable(name)
    if name not in ("stack", "message", "stderr"):
        return filled(name)
    whole = wording_of(owner, names)
    caught = "exception" in whole.exposes
    if name == "stack":
        is_error = caught or whole.text.lower().endswith(("{e}", "err}", "error}", "exception}"))
        return exposed("stack trace") if is_error else filled(name)
    return whole.as_text() if caught else filled(name)


def _call(node: Node, names: Names) -> Wording:
    callee = field(node, "function")
    name = last_name(callee)
    if name in _SAME_TEXT:
        return wording_of(field(callee, "object"), names)
    if name in ("String", "stringify") and arguments(node):
        return wording_of(arguments(node)[0], names).as_text()
    given = [wording_of(item, names) for item in arguments(node)]
    if name == "inspect" and given and "exception" in given[0].exposes:
        return exposed("stack trace")
    handler = arguments(node)[0] if name == "catch" and given else None
    if handler and handler.type in ("arrow_function", "function_expression"):
        # What the callback returns stands in for the promise's own result.
        result = wording_of(field(callee, "object"), names)
        return result._replace(calls=result.calls | {anonymous_name(handler)})
    return result_of(name or "value", given)


def anonymous_name(function: Node) -> str:
    return f"#{function.start_byte}"


def destructured(pattern: Node | None, whole: Wording) -> dict[str, Wording]:
    """The names that `{ message, stack }` binds, when it takes a caught exception apart."""
    if not (pattern and pattern.type == "object_pattern" and "exception" in whole.exposes):
        return {}
    members = {"message": whole.as_text(), "stack": exposed("stack trace")}
    return {name: members[name] for name in map(text_of, pattern.named_children) if name in members}
