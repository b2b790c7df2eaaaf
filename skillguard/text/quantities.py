"""The numbers that a text gives, and how exactly it gives them."""

import math
import re
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?P<minus>(?<![^\s(:=\[$€£])-)?"
    r"(?P<digits>\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,30})(?:\.(?P<decimals>\d{1,30}))?"
    r"(?: ?(?P<unit>%|percent\b|thousand\b|million\b|billion\b|k\b))?"
)
_HEDGE = re.compile(r"(?:about|around|roughly|approximately|nearly|almost|over|under|than|~) ?\W?$")
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9}


class Number(NamedTuple):
    text: str
    value: float
    slack: float
    """How far the true value may be, given how this one was rounded or hedged."""
    is_percent: bool = False


def numbers_in(text: str) -> list[Number]:
    found = []
    for match in _NUMBER.finditer(text):
        decimals = match["decimals"] or ""
        scale = _SCALES.get(match["unit"], 1.0)
        size = float(f"{match['digits'].replace(',', '')}.{decimals}0") * scale
        slack = 0.5 * 10 ** -len(decimals) * scale
        if _HEDGE.search(text[max(0, match.start() - 16) : match.start()].lower()):
            slack = max(slack, size / 10)
        value = math.copysign(size, -1 if match["minus"] else 1)
        found.append(Number(match[0], value, slack, match["unit"] in ("%", "percent")))
    return found
