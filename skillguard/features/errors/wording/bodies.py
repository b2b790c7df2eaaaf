"""Errors sent as JSON: RFC 9457 problem details, and the looser shapes that servers make up."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_INPUT_KEYS = frozenset(
    {"pointer", "field", "fields", "param", "parameter", "argument", "input", "value", "loc"}
    | {"path", "property", "invalidparams", "invalidvalue", "provided", "received"}
)
_RECOVERY_KEYS = ("hint", "suggest", "recover", "remed", "fix", "resolution", "nextstep", "retrya")
_CHOICE_KEYS = ("allowed", "valid", "available", "accepted", "supported", "action", "solution")
_CODE_KEYS = frozenset({"type", "code", "errorcode", "errortype", "kind", "error", "reason"})
_SILENT_KEYS = frozenset({"instance", "traceid", "requestid", "timestamp", "success", "ok", "tool"})


class Body(NamedTuple):
    prose: str
    everything: str
    """Every string in it, unescaped, for finding leaks."""
    names_input: bool
    gives_detail: bool
    gives_recovery: bool


def read_body(text: str) -> Body | None:
    """None unless the text is a JSON object, alone or after a short prefix."""
    start = text.find("{", 0, 200)
    if start < 0 or not text.rstrip().endswith("}"):
        return None
    try:
        body = json.loads(text[start:])
        leaves = list(_leaves(body, ()))
    except (ValueError, RecursionError):
        return None
    sentences = [_sentence(trail[-1], value) for trail, value in leaves]
    keys = {key for trail, _ in leaves for key in trail}
    title, detail = body.get("title"), body.get("detail")
    return Body(
        "\n".join(filter(None, [text[:start], *sentences])),
        "\n".join([text[:start], *(_labelled(trail[-1], value) for trail, value in leaves)]),
        not _INPUT_KEYS.isdisjoint(keys),
        "expected" in keys or _adds_to(title, detail),
        any(
            key.startswith(_RECOVERY_KEYS + _CHOICE_KEYS) and "ation" not in key[5:] for key in keys
        )
        or not {"remediation", "recommendation"}.isdisjoint(keys),
    )


def _leaves(value: object, trail: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _leaves(child, (*trail, re.sub("[-_ ]", "", key.lower())))
    elif isinstance(value, list):
        for child in value:
            yield from _leaves(child, trail)
    elif value not in (None, "") and not isinstance(value, bool):
        yield trail, value


def _labelled(key: str, value: object) -> str:
    """SQL that is offered as advice is no leak."""
    return f"hint: {value}" if key.startswith((*_RECOVERY_KEYS, "example")) else str(value)


def _sentence(key: str, value: object) -> str:
    text = str(value)
    if key in _SILENT_KEYS or key in _INPUT_KEYS or key.startswith(_RECOVERY_KEYS):
        return ""
    if key in _CODE_KEYS and " " not in text:
        # A code or a problem type's URI spells the kind: NOT_FOUND, .../out-of-credit.
        name = text.rstrip("/").rpartition("/")[2].replace("about:blank", "")
        return re.sub(r"[-_#]|(?<=[a-z])(?=[A-Z])", " ", name).lower()
    if key in ("status", "statuscode"):
        return f"status {text}"
    return text if isinstance(value, str) else ""


def _adds_to(title: object, detail: object) -> bool:
    """RFC 9457's `detail` explains this occurrence; one that repeats the title does not."""
    if not isinstance(title, str) or not isinstance(detail, str):
        return False
    said = set(re.findall("[a-z]+", title.lower()))
    return len(set(re.findall("[a-z]{3,}", detail.lower())) - said) >= 4
