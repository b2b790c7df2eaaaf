"""JSON out of what a model wrote."""

import json
import re
from typing import Any, NamedTuple

from skillguard.core.limits import MAX_NESTING

_THOUGHTS_END = re.compile(r"</think(?:ing)?>")
_FENCE = re.compile(r"^[ \t]*```(?:json\w?)?[ \t]*\n(?=[ \t]*[\[{])", re.MULTILINE | re.IGNORECASE)
_MOST_STARTS = 50
# Repair takes more than linear time on some inputs.
_LONGEST_REPAIR = 100_000


class Extracted(NamedTuple):
    value: Any
    repaired: bool
    """The JSON was broken or cut off, so parts may be missing or guessed."""


def extract_json(
    text: str, expect: type[dict[Any, Any] | list[Any]] = dict, *, repair: bool = True
) -> Extracted | None:
    """The object (or list) in a reply, past any reasoning, prose and code fence."""
    if not text.lstrip().startswith(("{", "[", "```")):
        text = _THOUGHTS_END.split(text, 1)[-1]
    if fence := _FENCE.search(text):
        text = text[fence.end() :]
    # Prose has braces too, but not followed by a key.
    opening = re.compile(r"""\{\s*+(?:["'}/]|\w++\s*+:)""" if expect is dict else r"\[")
    decoder = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
    position = 0
    for _ in range(_MOST_STARTS):
        if not (start := opening.search(text, position)):
            break
        try:
            return Extracted(decoder.raw_decode(text, start.start())[0], False)
        except (ValueError, RecursionError):
            # A whole value inside a broken one is a part, and must not pass as the answer.
            position = _end_of_value(text, start.start())
    first = opening.search(text)
    value = _repaired(text[first.start() :].partition("\n```")[0]) if first and repair else None
    if expect is dict and isinstance(value, list) and value:
        value = value[0]
    return Extracted(value, True) if value and isinstance(value, expect) else None


def _end_of_value(text: str, start: int) -> int:
    depth = 0
    for token in re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]').finditer(text, start):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_NESTING:
            break
        if depth == 0:
            return token.end()
    return len(text)


def _repaired(text: str) -> Any:
    if len(text) > _LONGEST_REPAIR:
        return None
    try:
        import json_repair

        return json_repair.loads(text)
    except (ImportError, ValueError, RecursionError):
        return None
