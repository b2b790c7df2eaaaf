"""Claims about figures in a sequence: a value at a date, a trend, the second of something."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from skillguard.features.evals.accuracy.facts import NUMBER_WORDS, facts_in
from skillguard.text.quantities import Number, numbers_in
from skillguard.text.words import stem

Period = tuple[int, int | None, int | None]
"""A year, a month of it, or a day."""

_PERIOD = re.compile(r"([12]\d{3})(?:-(\d\d)(?:-(\d\d))?)?(?![\d.])")
_FIGURE = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_VALUE_AT = re.compile(
    r"\b(?:of|to|at|was|reached|reaching) ((?:\w{4,13} )?\d[\d,.]{0,30}%?)(?: [a-z%]{1,12}){0,4}"
    r" (?:on|in|by) ((?:[A-Z][a-z]{2,8} (?:\d\d?(?:st|nd|rd|th)?, )?)?[12]\d{3})\b"
)
_STEADY = re.compile(
    r"\b(?:steadily|consistently|continuously) (?:been )?(?:increas|ris|grow)"
    r"|\b(?:increased|risen|rose|grown|grew) (?:steadily|consistently|continuously)"
)
_PEAK = re.compile(
    r"\b(?:(?:a|its|the) (?:peak|maximum|highest (?:point|value|level))|peak(?:ed|ing))"
    r"(?: [a-z]{1,12}){0,2}? (?:(?:of|at) (?P<value>(?:\w{4,13} )?\d[\d,.]{0,30}%?)"
    r"|(?:in|on|around) (?P<when>[A-Z][a-z]{2,8} (?:\d\d?(?:st|nd|rd|th)?, )?[12]\d{3}))"
)
_BOUNDED = re.compile(r"\b(?:until|then|before|from|between|peak\w{0,3})\b")
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}
_NUMBERED_KEY = re.compile(r"""\b([A-Za-z]{3,20})[ _]?(\d)["']?: ?(\d{1,9})\b""")
_NTH = re.compile(
    rf"(?:(?<![\d-])\b(\d{{1,9}}|{'|'.join(NUMBER_WORDS)})(?: [a-z]{{1,12}}){{0,2}} in the )?"
    rf"\b({'|'.join(_ORDINALS)}) ([a-z]{{3,20}})"
)
# A fall of this share of the range is more than noise in a "steady" rise.
_SETBACK = 0.2


class TimeSeries:
    """Rows that each hold a date and some figures."""

    def __init__(self, points: Sequence[tuple[Period, list[float]]]) -> None:
        self._values: dict[Period, list[float]] = defaultdict(list)
        for (year, month, day), figures in points:
            for period in {(year, None, None), (year, month, None), (year, month, day)}:
                self._values[period] += figures
        line = [figures[0] for _, figures in sorted(points, key=_chronological)]
        fall = max(peak - value for peak, value in zip(accumulate(line, max), line, strict=True))
        single = all(len(figures) == 1 for _, figures in points)
        self._highest = max(line) if single else None
        self._has_setback = single and fall > _SETBACK * (max(line) - min(line))

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, Any]]) -> "TimeSeries | None":
        points = []
        for row in rows:
            cells = [str(cell).strip() for cell in row.values()]
            when = _PERIOD.match(cells[0]) if cells else None
            figures = [float(cell) for cell in cells[1:] if _FIGURE.fullmatch(cell)]
            if not when or not figures:
                return None
            month, day = (int(part) if part else None for part in when.groups()[1:])
            points.append(((int(when[1]), month, day), figures))
        return cls(points) if len(points) > 2 else None

    def misreadings(self, claim: str) -> Iterator[str]:
        for match in _VALUE_AT.finditer(claim):
            dates = facts_in(match[2]).dates
            year, month, day = dates[0][1] if dates else (int(match[2][-4:]), None, None)
            known = self._values.get((year or 0, month, day))
            number = numbers_in(match[1])[0]
            if known and not _PERIOD.fullmatch(number.text) and not _is_among(number, known):
                yield f"the results do not give {number.text} for {match[2]}"
        yield from self._false_peaks(claim)
        if self._has_setback and _STEADY.search(claim) and not _BOUNDED.search(claim):
            yield "the figures do not rise steadily"

    def _false_peaks(self, claim: str) -> Iterator[str]:
        if self._highest is None or self._highest <= 0:
            return
        for match in _PEAK.finditer(claim):
            if match["value"]:
                number = numbers_in(match["value"])[0]
                # A figure that is absent is caught elsewhere, and one near the top may be a peak.
                wrong = not number.is_percent and number.value < (1 - _SETBACK) * self._highest
            else:
                dates = facts_in(match["when"]).dates
                year, month, _ = dates[0][1] if dates else (None, None, None)
                known = self._values.get((year or 0, month, None))
                wrong = bool(known) and max(known or ()) < (1 - _SETBACK) * self._highest
            if wrong:
                yield f"the highest figure in the results is {self._highest:g}, not that peak"


class NumberedKeys:
    """Keys such as `quarter1` and `quarter2`, which prose calls "the second quarter"."""

    def __init__(self, text: str) -> None:
        self._values: dict[str, dict[int, list[int]]] = {}
        for label, position, value in _NUMBERED_KEY.findall(text):
            positions = self._values.setdefault(stem(label.lower()), {})
            positions.setdefault(int(position), []).append(int(value))

    def misreadings(self, claim: str) -> Iterator[str]:
        for amount, ordinal, label in _NTH.findall(claim.lower()) if self._values else ():
            positions = self._values.get(stem(label), {})
            if len(positions) < 2:
                continue
            values = positions.get(_ORDINALS[ordinal])
            if values is None:
                yield f"the results have no {ordinal} {label}"
            elif amount and int(NUMBER_WORDS.get(amount, amount)) not in (*values, sum(values)):
                yield f"the results do not give {amount} for the {ordinal} {label}"


def _chronological(point: tuple[Period, list[float]]) -> list[int]:
    return [part or 0 for part in point[0]]


def _is_among(number: Number, values: Sequence[float]) -> bool:
    scales = (1, 100) if number.is_percent else (1,)
    # Twice the slack, as people cut decimals off as often as they round them.
    return any(
        abs(value * scale - number.value) <= 2 * number.slack
        for value in (*values, sum(values))
        for scale in scales
    )
