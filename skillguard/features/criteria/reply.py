"""A model's reply as scenarios, or the fault to tell it about."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, get_args

from skillguard.clients.models.chat import Reply
from skillguard.clients.models.json_reply import extract_json
from skillguard.features.criteria.criterion import Criterion, Priority, Step, TestType
from skillguard.features.criteria.proposal import Proposal, steps

Choice = TypeVar("Choice", bound=str)
_MOST_SCENARIOS = 12
_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


def _object(**properties: object) -> dict[str, object]:
    required = list(properties)
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


_SCENARIO = _object(
    title=_TEXT,
    given=_TEXT,
    when=_TEXT,
    then=_TEXT,
    negative={"type": "boolean"},
    priority={"type": "string", "enum": list(get_args(Priority))},
    testType={"type": "string", "enum": list(get_args(TestType))},
)
REPLY_SCHEMA = _object(
    scenarios={"type": "array", "items": _SCENARIO},
    preconditions=_TEXTS,
    dataRequirements=_TEXTS,
    nfrTags=_TEXTS,
    confidence={"type": "number"},
    unknowns=_TEXTS,
)


class Unusable(Exception):
    """What is wrong with a reply. It never quotes the reply."""


def read_reply(reply: Reply, model: str) -> Proposal:
    if reply.finish == "refusal":
        raise Unusable("the model or its host refused to answer")
    if reply.finish == "length":
        # Repair would close the brackets, and pass half a sentence as a whole one.
        raise Unusable("it was cut off; write fewer and shorter scenarios")
    extracted = extract_json(reply.text)
    if extracted is None:
        raise Unusable("it holds no JSON object")
    if extracted.repaired and reply.text.count("{") > reply.text.count("}"):
        raise Unusable("it was cut off; write fewer and shorter scenarios")
    fields = _by_key(extracted.value)
    listed = fields.get("scenarios")
    if not isinstance(listed, list) or not listed:
        raise Unusable("`scenarios` must be a list of at least one scenario")
    return Proposal(
        tuple(_scenario(item, index) for index, item in enumerate(listed[:_MOST_SCENARIOS])),
        by=model,
        confidence=_confidence(fields.get("confidence")),
        preconditions=_texts(fields, "preconditions"),
        data_requirements=_texts(fields, "dataRequirements"),
        nfr_tags=_texts(fields, "nfrTags"),
        unknowns=_texts(fields, "unknowns"),
    )


def _scenario(item: Any, index: int) -> Criterion:
    place = f"scenarios[{index}]"
    if not isinstance(item, dict):
        raise Unusable(f"`{place}` must be an object")
    fields = _by_key(item)
    negative = fields.get("negative")
    return Criterion(
        " ".join(step.text for step in _steps(fields, place, "title")),
        _steps(fields, place, "given"),
        _steps(fields, place, "when"),
        _steps(fields, place, "then"),
        negative=negative if isinstance(negative, bool) else None,
        priority=_choice(fields, place, "priority", get_args(Priority)),
        test_type=_choice(fields, place, "testType", get_args(TestType)),
    )


def _steps(fields: Mapping[str, Any], place: str, key: str) -> tuple[Step, ...]:
    value = fields.get(key)
    texts = value if isinstance(value, list) else [value]
    if all(isinstance(text, str) for text in texts) and (
        found := steps(_without_keyword(_encodable(str(text)), key) for text in texts)
    ):
        return found
    raise Unusable(f"`{place}.{key}` must be text, and not empty")


def _without_keyword(text: str, key: str) -> str:
    first, _, rest = text.strip().partition(" ")
    return rest if key != "title" and first.lower() in (key, "and") else text


def _choice(fields: Mapping[str, Any], place: str, key: str, choices: Sequence[Choice]) -> Choice:
    for choice in choices:
        if str(fields.get(key.lower())).strip().lower() == choice.lower():
            return choice
    raise Unusable(f"`{place}.{key}` must be one of {', '.join(choices)}")


def _confidence(value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not 0 <= number <= 1:
        raise Unusable("`confidence` must be a number from 0 to 1")
    return number


def _texts(fields: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = fields.get(key.lower()) or []
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise Unusable(f"`{key}` must be a list of strings")
    return tuple(dict.fromkeys(step.text for step in steps(map(_encodable, items))))


def _by_key(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower().replace("_", ""): value for key, value in fields.items()}


def _encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no file can hold."""
    return text.encode(errors="replace").decode()
