"""Forgiving access to JSON that another program wrote."""

import json
from collections.abc import Mapping
from typing import Any


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else str(value) if type(value) is int else ""


def integer(value: object) -> int | None:
    return value if type(value) is int else None


def first_string(record: Mapping[str, Any], *keys: str) -> str:
    return next(filter(None, (string(record.get(key)) for key in keys)), "")


def parsed(value: object) -> Any:
    """The value inside a JSON string; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value


def arguments_of(value: object) -> dict[str, Any]:
    value = parsed(value)
    return value if isinstance(value, dict) else {"input": value} if value else {}


def text_of(content: object) -> str:
    """The text of a string, of a list of parts, or of a tool's structured answer."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        if "stdout" in content:
            return text_of([content["stdout"], content.get("stderr")])
        for key in ("text", "content", "output", "llmContent", "file"):
            if content.get(key) is not None:
                return text_of(content[key])
        if not content or string(content.get("type")).endswith(("image", "image_url", "reference")):
            return ""
    if isinstance(content, dict | int | float):
        return json.dumps(content, ensure_ascii=False, default=str)
    return str(content)
