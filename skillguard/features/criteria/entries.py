"""Criteria as YAML, and the seal that shows whether a person has edited one since."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from skillguard.features.criteria.criterion import Criterion, Step
from skillguard.features.criteria.rules.wording import is_negative
from skillguard.files.edit import Inline, as_yaml
from skillguard.text.digest import digest

_INLINE = ("tags", "confidence", "generated", "covers")


def as_list_item(fields: Mapping[str, Any], indent: int) -> list[str]:
    """Lines, without the fields that are empty. False is a value."""
    kept = {
        key: _inline(value) if key in _INLINE else value
        for key, value in fields.items()
        if value or value is False
    }
    return [" " * indent + line for line in as_yaml([kept]).rstrip("\n").split("\n")]


def _inline(value: Any) -> object:
    return Inline(value) if isinstance(value, dict) else tuple(value)


def entry_text(criterion: Criterion) -> str:
    generated = {"by": criterion.generated_by, "seal": seal_of(criterion)}
    fields = {**_fields(criterion), "generated": generated}
    if criterion.is_flag or not (
        fields["negative"] or is_negative(criterion._replace(negative=None))
    ):
        del fields["negative"]  # It goes without saying, unless the wording suggests otherwise.
    return "".join(f"{line}\n" for line in as_list_item(fields, 0))


def seal_of(criterion: Criterion) -> str:
    return digest(json.dumps(_fields(criterion)))[:10]


def answer_checks(criterion: Criterion) -> dict[str, list[str]]:
    checks = {"contains": criterion.answer_contains, "excludes": criterion.answer_excludes}
    return {kind: list(phrases) for kind, phrases in checks.items() if phrases}


def _fields(criterion: Criterion) -> dict[str, Any]:
    source, confidence = criterion.source, criterion.confidence
    return {
        "id": criterion.id,
        "title": criterion.title,
        "status": criterion.status,
        "given": _steps(criterion.given),
        "when": _steps(criterion.when),
        "then": _steps(criterion.then),
        "negative": not criterion.is_flag and is_negative(criterion),
        "priority": "" if criterion.is_flag else criterion.priority,
        "test_type": "" if criterion.is_flag else criterion.test_type,
        "tags": list(criterion.tags),
        "preconditions": list(criterion.preconditions),
        "data_requirements": list(criterion.data_requirements),
        "unknowns": list(criterion.unknowns),
        "answer": answer_checks(criterion),
        "suggestions": list(criterion.suggestions),
        "source": source and {key: value for key, value in source._asdict().items() if value},
        "confidence": confidence and confidence._asdict(),
    }


def _steps(steps: Sequence[Step]) -> str | list[str]:
    return steps[0].text if len(steps) == 1 else [step.text for step in steps]
