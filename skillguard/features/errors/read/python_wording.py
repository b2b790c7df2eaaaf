"""The wording of a Python expression."""

import ast
from collections.abc import Mapping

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

Names = Mapping[str, Wording]
_TRACE_FORMATTERS = ("format_exc", "format_exception", "format_tb", "format_stack")
_TRANSPARENT = ("str", "repr", "dumps", "dedent", "pformat")
_SAME_TEXT = ("strip", "lstrip", "rstrip", "model_dump", "model_dump_json")
_EXCEPTION_TEXT = ("args", "strerror", "stderr", "message", "msg")


def last_name(node: ast.AST | None) -> str:
    """`c` for `a.b.c` and for `a.b.c(...)`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def switches_debugging(test: ast.expr) -> bool:
    words = (last_name(node) or getattr(node, "value", "") for node in ast.walk(test))
    return any(isinstance(word, str) and is_debug_switch(word) for word in words)


def wording_of(node: ast.expr | None, names: Names) -> Wording:
    match node:
        case ast.Constant(value=str(text)):
            return written(text)
        case ast.Constant(value=value):
            return Wording("null" if value is None else str(value).lower()[:40])
        case ast.Name(id=name):
            known = names.get(name)
            if known and (known.literal or known.exposes or known.failure or known.flagged):
                return known
            unknown = filled(name)
            return unknown._replace(calls=known.calls) if known else unknown
        case ast.JoinedStr(values=parts):
            return joined(wording_of(part, names) for part in parts)
        case ast.FormattedValue(value=inner) | ast.Await(value=inner):
            return wording_of(inner, names)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return joined([wording_of(left, names), wording_of(right, names)])
        case ast.BinOp(left=left, op=ast.Mod(), right=right):
            values = right.elts if isinstance(right, ast.Tuple) else [right]
            return _formatted(wording_of(left, names), [wording_of(v, names) for v in values], {})
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return joined((wording_of(item, names) for item in items[:20]), "\n")
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            return record(
                {
                    str(k.value): wording_of(v, names)
                    for k, v in pairs
                    if isinstance(k, ast.Constant)
                }
            )
        case ast.IfExp(test=test, body=body, orelse=orelse):
            both = either(wording_of(body, names), wording_of(orelse, names))
            return both.for_debugging() if switches_debugging(test) else both
        case ast.BoolOp(values=[first, *_, last]):
            return either(wording_of(first, names), wording_of(last, names))
        case ast.Subscript(value=owner, slice=ast.Constant(value=str(key))):
            return environment_variable(key) if last_name(owner) == "environ" else filled(key)
        case ast.Subscript(value=owner):
            whole = wording_of(owner, names)  # A slice of a secret is how secrets are masked.
            return whole if whole.exposes - {"secret"} else filled(last_name(owner) or "value")
        case ast.Attribute(value=owner, attr=name):
            whole = wording_of(owner, names) if name in _EXCEPTION_TEXT else filled(name)
            return whole if "exception" in whole.exposes else filled(name)
        case ast.Call():
            return _call(node, names)
    return filled("value")


def arguments_of(call: ast.Call, names: Names) -> Wording:
    """The message among an exception's arguments, past any error code."""
    named = [item.value for item in call.keywords if item.arg in ("message", "detail", "msg")]
    for argument in call.args:
        if isinstance(argument, ast.Call) and last_name(argument) == "ErrorData":
            return arguments_of(argument, names)
    parts = [wording_of(argument, names) for argument in named or call.args]
    return joined([part for part in parts if part.literal or part.exposes or part.partial], " ")


def _call(call: ast.Call, names: Names) -> Wording:
    name = last_name(call)
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    if name in _TRACE_FORMATTERS and (owner is None or last_name(owner) in ("traceback", "tb")):
        return exposed("stack trace")
    if name in ("exc_info", "exception") and last_name(owner) == "sys":
        return exposed("exception")
    if name in _SAME_TEXT and owner:
        return wording_of(owner, names)
    arguments = [wording_of(argument, names) for argument in call.args]
    keywords = {item.arg: wording_of(item.value, names) for item in call.keywords if item.arg}
    if arguments and (name == "getenv" or (name == "get" and last_name(owner) == "environ")):
        return environment_variable(arguments[0].text)
    if name == "get" and arguments and arguments[0].literal:
        return filled(arguments[0].text)
    if arguments and (name in _TRANSPARENT or (name == "join" and isinstance(owner, ast.Constant))):
        return arguments[0].as_text()
    if name == "format" and owner:
        return _formatted(wording_of(owner, names), arguments, keywords)
    if keywords and not arguments and (name == "dict" or name[:1].isupper()):
        return record(keywords)
    return result_of(name or "value", [*arguments, *keywords.values()])


def _formatted(template: Wording, values: list[Wording], named: Names) -> Wording:
    text = template.text
    for value in values:
        slots = [(text.find(slot), slot) for slot in ("%s", "%r", "%d", "{}") if slot in text]
        text = text.replace(min(slots)[1], value.text, 1) if slots else text
    for name, value in named.items():
        text = text.replace(f"{{{name}}}", value.text)
    return joined([template, *values, *named.values()])._replace(text=text[:2000])
