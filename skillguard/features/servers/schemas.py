"""What a JSON Schema allows, read leniently: a server's schema may be anything."""

from collections.abc import Mapping
from typing import Any

from skillguard.subjects.tools.model import dereferenced

Schema = Mapping[str, Any]


def branches(
    schema: object, root: object, depth: int = 0, with_fields: bool = False
) -> list[Schema]:
    """The alternatives, with references followed and `allOf` merged.

    An object that has fields beside its alternatives is split only if `with_fields`.
    """
    whole = dict(dereferenced(schema, root))
    if depth > 3:
        return [whole]
    for part in listed(whole.pop("allOf", None))[:20]:
        inner = branches(part, root, depth + 1, with_fields)
        whole = _joined({"anyOf": inner} if with_fields and len(inner) > 1 else inner[0], whole)
    options = listed(whole.pop("anyOf", None) or whole.pop("oneOf", None))[: 20 if depth else 500]
    if "properties" in whole and not with_fields:  # Here the alternatives only add conditions.
        return [whole]
    inner = [b for option in options for b in branches(option, root, depth + 1, with_fields)]
    return [_joined(whole, branch) for branch in inner] or [whole]


def _joined(first: Schema, second: Schema) -> dict[str, Any]:
    joined = {**first, **second}
    if "properties" in joined:
        fields = dict(mapping(first.get("properties")))
        for name, field in mapping(second.get("properties")).items():
            fields[name] = {**mapping(fields[name]), **mapping(field)} if name in fields else field
        joined["properties"] = fields
    if "required" in joined:
        joined["required"] = [*listed(first.get("required")), *listed(second.get("required"))]
    return joined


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
