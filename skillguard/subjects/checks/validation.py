"""Validates a value against a JSON Schema that somebody else wrote."""

from typing import Any

from skillguard.core.finding import quoted


def violation(schema: Any, value: Any) -> str | None:
    """Where and how `value` breaks the schema. Raises ValueError for an unusable schema."""
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for
    from referencing import Registry

    try:
        # With no registry of its own, the validator would fetch a remote `$ref`.
        kind = validator_for(schema, Draft202012Validator)
        found = best_match(kind(schema, registry=Registry()).iter_errors(value))
    except Exception as fault:  # A broken schema can make the validator raise anything.
        raise ValueError(str(fault)) from None
    return None if found is None else f"at {quoted(found.json_path)}, {quoted(found.message, 120)}"


def breaks(schema: Any, value: Any) -> bool:
    try:
        return violation(schema, value) is not None
    except ValueError:
        return False
