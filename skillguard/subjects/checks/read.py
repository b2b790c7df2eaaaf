"""Reads the checks that a scenario or a server case puts on an argument, a result or an answer."""

from collections.abc import Mapping
from typing import Annotated, Any

from skillguard.core.finding import quoted
from skillguard.core.settings import Option
from skillguard.files.decode import Shape, Via, decode, keys_of
from skillguard.files.fields import Node, plain_key
from skillguard.subjects.checks.model import Check


def pattern(node: Node) -> str:
    import regex

    try:
        regex.compile(node.text())
    except (regex.error, OverflowError, RecursionError) as error:
        raise node.problem(
            f"{quoted(node.value)} is not a regular expression: {error}",
            "Correct it, or use `contains` for plain text.",
        ) from None
    return node.text()


Pattern = Annotated[str, Via(pattern)]


class Checks(Shape):
    shorthand = "contains"
    equals: Any = None
    one_of: Any = None
    contains: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    regex: tuple[Pattern, ...] = ()
    number: float | None = None
    tolerance: Annotated[float, Option("How far from `number`.", minimum=0)] = 0.0
    schema: Mapping[str, Any] | None = None


def argument_checks(node: Node) -> tuple[Check, ...]:
    """A plain value means `equals`; so does a mapping with any key that names no check."""
    value = node.value
    if (
        isinstance(value, dict)
        and value
        and all(plain_key(key) in keys_of(Checks) for key in value)
    ):
        return _named_checks(node)
    return (Check("equals", value),)


def text_checks(node: Node) -> tuple[Check, ...]:
    """A plain value means `contains`."""
    return tuple(check for item in node.items() for check in _named_checks(item))


TextChecks = Annotated[tuple[Check, ...], Via(text_checks, tuple[Checks, ...])]
ArgumentChecks = Annotated[tuple[Check, ...], Via(argument_checks, Any)]


def _named_checks(node: Node) -> tuple[Check, ...]:
    fields = decode(node, Checks).places
    tolerance = fields.pop("tolerance", None)
    if tolerance and "number" not in fields:
        raise tolerance.problem("`tolerance` has no `number` beside it", "Add `number:`.")
    if not fields:
        raise node.problem("the check has no value", "Give it one, such as `contains: shipped`.")
    return tuple(
        check for kind, value in fields.items() for check in checks_of(kind, value, tolerance)
    )


def checks_of(kind: str, node: Node, tolerance: Node | None = None) -> list[Check]:
    match kind:
        case "contains":
            return [Check("contains", text) for text in node.texts()]
        case "excludes":
            return [Check("excludes", text) for text in node.texts()]
        case "regex":
            return [Check("regex", pattern(item)) for item in node.items()]
        case "number":
            return [Check("number", node.number(), tolerance.number(0) if tolerance else 0.0)]
        case "schema":
            return [Check("schema", _schema(node))]
        case "one_of":
            return [Check("one_of", [item.value for item in node.items()])]
    return [Check("equals", node.value)]


def _schema(node: Node) -> Any:
    from jsonschema import Draft202012Validator, SchemaError
    from jsonschema.validators import validator_for

    node.entries()
    try:
        known = isinstance(node.value.get("$schema"), str)
        validator_for(node.value if known else {}, Draft202012Validator).check_schema(node.value)
    except SchemaError as error:
        cause = f"this is not a valid JSON Schema: {quoted(error.message, 120)}"
        raise node.problem(cause, "Correct the schema.") from None
    return node.value
