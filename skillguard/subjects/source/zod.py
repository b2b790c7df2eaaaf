"""JSON Schema from chains of zod calls."""

from typing import Any

from skillguard.subjects.source.values import NULLABLE, UNKNOWN, Either, Generated, Unknown

NAMESPACES = frozenset({"z", "zod", "z3", "z4", "z.coerce", "z.iso", "zod.coerce"})
_TYPES = {
    **{name: name for name in ("string", "number", "boolean", "null")},
    **dict.fromkeys(("email", "url", "uuid", "date", "datetime"), "string"),
    "int": "integer",
    "bigint": "integer",
    "record": "object",
    "tuple": "array",
}
_OPTIONAL = frozenset({"optional", "nullish", "default", "catch", "prefault"})
_LIMITS = {"string": "Length", "array": "Items"}
_BOUNDS = {
    **dict.fromkeys(("min", "gte"), ("min", None)),
    **dict.fromkeys(("max", "lte"), ("max", None)),
    "nonnegative": ("min", 0),
    "nonempty": ("min", 1),
}
_EXCLUSIVE = {
    "positive": ("exclusiveMinimum", 0),
    "gt": ("exclusiveMinimum", None),
    "lt": ("exclusiveMaximum", None),
}
_NOT_FOLLOWED = frozenset({"keyof", "unwrap", "removeDefault", "deepPartial", "nonoptional"})
_SHAPE_CHANGES = frozenset(
    {"extend", "safeExtend", "merge", "and", "pick", "omit", "partial", "required"}
)
_ZOD_METHODS = frozenset({"describe", "optional", "nullish", "extend"})


class Zod:
    def __init__(
        self, schema: dict[str, Any], optional: bool = False, shape: dict[str, Any] | None = None
    ) -> None:
        self.schema = schema
        self.optional = optional
        self.shape = shape

    def with_keys(self, **keys: Any) -> "Zod":
        return Zod(self.schema | keys, self.optional, self.shape)


def object_of(shape: object) -> Zod:
    shape = settled(shape)
    if not isinstance(shape, dict):
        shape = {UNKNOWN: True}
    properties = {name: True if name == UNKNOWN else _schema(shape[name]) for name in shape}
    required = [name for name, item in shape.items() if type(item) is Zod and not item.optional]
    return Zod({"type": "object", "properties": properties, "required": required}, shape=shape)


def is_shape(value: object) -> bool:
    """A zod object, or a record of zod's values."""
    if isinstance(value, Zod):
        return value.shape is not None
    return isinstance(value, dict) and any(isinstance(each, Zod) for each in value.values())


def settled(value: Any) -> Any:
    """One of two shapes as a single one, with a doubt on each field that they do not share."""
    if not isinstance(value, Either):
        return value
    sides = [settled(value.first), settled(value.second)]
    if all(isinstance(side, Zod) and side.shape is not None for side in sides):
        return object_of(Either(sides[0].shape, sides[1].shape))
    first, second = sides
    if not (isinstance(first, dict) and isinstance(second, dict) and any(map(is_shape, sides))):
        return value
    doubtful = Zod({UNKNOWN: True}, optional=True)
    return {
        name: item if name == UNKNOWN or _is_same(first.get(name), second.get(name)) else doubtful
        for name, item in (first | second).items()
    }


def _is_same(one: object, other: object) -> bool:
    both = isinstance(one, Zod) and isinstance(other, Zod)
    return both and vars(one) | {"shape": None} == vars(other) | {"shape": None}


def to_schema(value: Any) -> Any:
    """A zod object, a bare shape, or JSON Schema already."""
    value = settled(value)
    if isinstance(value, Zod):
        return Generated(value.schema)
    if not isinstance(value, dict) or isinstance(value.get("type"), str):
        return value
    return (
        value if isinstance(value.get("properties"), dict) else Generated(object_of(value).schema)
    )


def construct(name: str, arguments: list[Any]) -> Any:
    """`z.name(...)`."""
    first, last = (arguments[0], arguments[-1]) if arguments else (None, None)
    described = isinstance(last, dict) and isinstance(last.get("description"), str)
    extra = {"description": last["description"]} if last and described else {}
    if name in _TYPES:
        return Zod({"type": _TYPES[name], **extra})
    if name in ("object", "strictObject", "looseObject"):
        return object_of(first).with_keys(**extra)
    if name == "array":
        return Zod({"type": "array", "items": _schema(first), **extra})
    if name in ("enum", "nativeEnum"):
        choices = list(first.values()) if isinstance(first, dict) else first
        known = {"enum": choices} if _all_literal(choices) else {UNKNOWN: True}
        is_numeric = _all_literal(choices) and any(type(item) is int for item in choices or ())
        return Zod({"type": "number" if is_numeric else "string", **known, **extra})
    if name == "literal":
        return Zod({"const": first, **extra})
    if name in ("union", "discriminatedUnion"):
        options = next((item for item in arguments if isinstance(item, list)), [None])
        return Zod({"anyOf": [_schema(option) for option in options], **extra})
    if name in ("optional", "nullable", "nullish"):
        return apply(first, name, [])
    if name == "intersection":
        return apply(first, "and", arguments[1:])
    if name in ("preprocess", "toJSONSchema"):
        return last if name == "preprocess" else to_schema(first)
    return Zod({} if name in ("any", "unknown") else {UNKNOWN: True}, optional=True)


def apply(owner: Any, method: str, arguments: list[Any]) -> Any:
    """`owner.method(...)`. Checks that leave the schema's documentation alone pass through."""
    if not isinstance(owner := settled(owner), Zod):
        if method not in _ZOD_METHODS:
            return Unknown()
        owner = Zod({UNKNOWN: True}, optional=True)
    first = arguments[0] if arguments else None
    kind = owner.schema.get("type")
    if method == "describe":
        return owner.with_keys(description=first)
    if method in ("meta", "openapi"):
        return owner.with_keys(**_documentation(first))
    if method in ("nullable", "nullish"):
        owner = owner.with_keys(**{NULLABLE: True})
    if method in _OPTIONAL:
        default = first if isinstance(first, str | int | float) else None
        extra = {"default": default} if method == "default" else {}
        return Zod(owner.schema | extra, True, owner.shape)
    if method in _BOUNDS:
        bound, limit = _BOUNDS[method]
        limit = first if limit is None else limit
        known = type(limit) in (int, float)
        return owner.with_keys(
            **{bound + _LIMITS.get(kind, "imum"): limit} if known else {UNKNOWN: True}
        )
    if method in _EXCLUSIVE:
        key, limit = _EXCLUSIVE[method]
        limit = first if limit is None else limit
        return owner.with_keys(**{key: limit} if type(limit) in (int, float) else {UNKNOWN: True})
    if method in ("extract", "exclude") and _all_literal(first) and "enum" in owner.schema:
        kept = [c for c in owner.schema["enum"] if (c in (first or ())) == (method == "extract")]
        return owner.with_keys(enum=kept)
    if method in (*_NOT_FOLLOWED, "extract", "exclude"):
        return Zod({UNKNOWN: True}, optional=True)
    if method == "int":
        return owner.with_keys(type="integer")
    if method == "array":
        return Zod({"type": "array", "items": owner.schema})
    if method == "or":
        return Zod({"anyOf": [owner.schema, _schema(first)]}, owner.optional)
    return _reshaped(owner, method, first) if method in _SHAPE_CHANGES else owner


def _reshaped(owner: Zod, method: str, argument: Any) -> Zod:
    shape = {UNKNOWN: True} if owner.shape is None else owner.shape
    other = argument.shape if isinstance(argument, Zod) else argument
    if method in ("partial", "required"):
        return object_of(
            {
                name: Zod(item.schema, method == "partial", item.shape)
                if isinstance(item, Zod) and (not isinstance(other, dict) or name in other)
                else item
                for name, item in shape.items()
            }
        )
    if not isinstance(other, dict):
        return object_of(None if method in ("pick", "omit") else shape | {UNKNOWN: True})
    if method == "pick":
        return object_of({name: shape.get(name) for name in other})
    if method == "omit":
        return object_of({name: item for name, item in shape.items() if name not in other})
    return object_of(shape | other)


def _documentation(meta: object) -> dict[str, Any]:
    if not isinstance(meta, dict):
        return {UNKNOWN: True}
    return {key: meta[key] for key in ("description", "examples", UNKNOWN) if key in meta}


def _all_literal(choices: object) -> bool:
    return isinstance(choices, list) and all(type(item) in (str, int) for item in choices)


def _schema(value: object) -> dict[str, Any]:
    value = settled(value)
    if isinstance(value, dict) and isinstance(value.get("type"), Zod):
        # mcp-framework's `{ type: z.string(), description }`.
        return dict(value["type"].schema, **_documentation(value))
    if isinstance(value, dict) and isinstance(value.get("type"), str):
        return value
    return value.schema if isinstance(value, Zod) else {UNKNOWN: True}
