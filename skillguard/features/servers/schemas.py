"""What a JSON Schema allows, read leniently: a server's schema may be anything."""

from collections.abc import Mapping
from typing import Any

from skillguard.subjects.tools.model import dereferenced

Schema = Mapping[str, Any]


def branches(schema: object, root: object, depth: int = 0) -> list[Schema]:
    """The alternatives, with references followed and `allOf` merged."""
    whole = dict(dereferenced(schema, root))
    if depth > 3:
        return [whole]
    for part in listed(whole.pop("allOf", None))[:20]:
        extra = branches(part, root, depth + 1)[0]
        properties = {**mapping(extra.get("properties")), **mapping(whole.get("properties"))}
        required = [*listed(extra.get("required")), *listed(whole.get("required"))]
        whole = {**extra, **whole, "properties": properties, "required": required}
    options = listed(whole.pop("anyOf", None) or whole.pop("oneOf", None))[:20]
    if "properties" in whole:  # Here the alternatives only add conditions.
        return [whole]
    inner = [branch for option in options for branch in branches(option, root, depth + 1)]
    return [{**whole, **branch} for branch in inner] or [whole]


def main_branch(schema: object, root: object) -> Schema:
    """An optional value's schema, without its `null`."""
    found = branches(schema, root)
    return next((branch for branch in found if branch.get("type") != "null"), found[0])


def types_of(branch: Schema) -> list[str]:
    """Empty when any type will do."""
    kind = branch.get("type")
    return [kind] if isinstance(kind, str) else [str(each) for each in listed(kind)]


def choices_of(branch: Schema) -> list[Any] | None:
    if "const" in branch:
        return [branch["const"]]
    return listed(branch["enum"]) if "enum" in branch else None


def bound(branch: Schema, key: str) -> float | None:
    value = branch.get(key)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def mapping(value: object) -> Schema:
    return value if isinstance(value, Mapping) else {}
