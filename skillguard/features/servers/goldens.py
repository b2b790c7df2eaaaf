"""A result in the form that a golden file keeps: masked, and easy to read in a diff."""

import hashlib
from collections.abc import Mapping
from typing import Any

from skillguard.clients.mcp.model import CallResult
from skillguard.features.servers.model import Masks
from skillguard.features.servers.results import parsed

MASKED = "<masked>"
_PATTERN_SECONDS = 1.0


def golden_of(result: CallResult, masks: Masks) -> dict[str, Any]:
    """Raises TimeoutError if a pattern is too slow."""
    golden: dict[str, Any] = {"is_error": result.is_error}
    if result.code is not None:
        golden["code"] = result.code
    golden["content"] = [_block(block, masks) for block in result.content]
    if result.structured is not None:
        golden["structured"] = _masked(result.structured, masks)
    return golden


def _block(block: Mapping[str, Any], masks: Masks) -> Any:
    if block.get("type") != "text":
        return _masked(_digested(block), masks)
    text = str(block.get("text"))
    if (value := parsed(text)) is not None:
        return {"json": _masked(value, masks)}
    return {"lines": _masked(text, masks).replace("\r\n", "\n").split("\n")}


def _digested(block: Mapping[str, Any]) -> dict[str, Any]:
    """Images and blobs are kept by their hash."""
    kept = {key: value for key, value in block.items() if key != "_meta"}
    for key, value in kept.items():
        if key in ("data", "blob") and isinstance(value, str):
            kept[key] = "sha256:" + hashlib.sha256(value.encode(errors="replace")).hexdigest()
        elif key == "resource" and isinstance(value, Mapping):
            kept[key] = _digested(value)
    return kept


def _masked(value: Any, masks: Masks, place: str = "") -> Any:
    if any(place.endswith("." + field) for field in masks.fields):
        return MASKED
    if isinstance(value, dict):
        return {key: _masked(value[key], masks, f"{place}.{key}") for key in sorted(value)}
    if isinstance(value, list):
        return [_masked(item, masks, place) for item in value]
    if isinstance(value, str) and masks.patterns:
        import regex

        for pattern in masks.patterns:
            value = regex.sub(pattern, MASKED, value, timeout=_PATTERN_SECONDS)
    return value
