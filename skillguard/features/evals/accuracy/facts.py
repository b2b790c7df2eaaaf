"""The checkable parts of a text: its dates, times, numbers, names and words."""

import re
import unicodedata
from typing import NamedTuple

from skillguard.text.quantities import Number, numbers_in
from skillguard.text.words import words

Date = tuple[int | None, int, int | None]
"""Year, month and day."""

MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_MONTHS = [name[:3] for name in MONTH_NAMES]
_MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>[12]\d{3})\b"
_ISO_DATE = re.compile(r"(?<!\d)([12]\d{3})[-/](0[1-9]|1[0-2])(?:[-/]([0-3]\d))?(?!\d)T?")
_HAS_MONTH = re.compile("|".join(_MONTHS), re.I)
_WRITTEN_DATES = [
    re.compile(pattern, re.I | re.ASCII)
    for pattern in (
        rf"(?<!\d, )\b{_YEAR}, {_MONTH}(?: {_DAY})?+(?!,? \d)",
        rf"\b{_DAY} (?:of )?{_MONTH}(?: ?,? {_YEAR})?",
        rf"\b{_MONTH} {_DAY}(?: ?,? {_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
    )
]
_TIME = re.compile(
    r"(?<![\d:])([0-2]?\d)(?::([0-5]\d)(?::[0-5]\d(?:\.\d{1,9})?)?(?![\d:])|(?= ?[ap]\.?m\b))"
    r"(?: ?([ap])\.?m\b\.?)?",
    re.I,
)
_SMALL_NUMBERS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen twenty
"""
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL_NUMBERS.split())}
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])")
_CAPITALISED = re.compile(r"(?<![\w'’])[^\W\d_a-z][^\W\d_]+")
_OPENS_PHRASE = re.compile(r"(?:^|[.!?:|])[\W\d]{0,8}$")


class Facts(NamedTuple):
    dates: list[tuple[str, Date]]
    times: list[tuple[str, int]]
    """Minutes past twelve o'clock, since "3:30" may mean the afternoon."""
    numbers: list[Number]
    rest: str
    """The text without its dates and times."""


def facts_in(text: str) -> Facts:
    dates: list[tuple[str, Date]] = []
    times: list[tuple[str, int]] = []

    def take_iso(match: re.Match[str]) -> str:
        day = int(match[3]) if match[3] else None
        dates.append((match[0].rstrip("T"), (int(match[1]), int(match[2]), day)))
        return " "

    def take_written(match: re.Match[str]) -> str:
        if match["month"] == "may":
            return match[0]
        year, day = (
            int(part) if part else None for part in (match["year"], match.groupdict().get("day"))
        )
        month = _MONTHS.index(match["month"][:3].lower()) + 1
        dates.append((match[0].rstrip("."), (year, month, day)))
        return " "

    def take_time(match: re.Match[str]) -> str:
        times.append((match[0], int(match[1]) % 12 * 60 + int(match[2] or 0)))
        return " "

    if not any(map(str.isdigit, text)):
        return Facts(dates, times, [], text)
    text = _ISO_DATE.sub(take_iso, text)
    for pattern in _WRITTEN_DATES if _HAS_MONTH.search(text) else ():
        text = pattern.sub(take_written, text)
    text = _TIME.sub(take_time, text)
    return Facts(dates, times, numbers_in(text), text)


def names_in(sentence: str) -> list[str]:
    """Capitalised words, except where the capital only opens a sentence."""
    return [
        match[0]
        for match in _CAPITALISED.finditer(sentence)
        if match[0][0].isupper()
        and not _OPENS_PHRASE.search(sentence, max(0, match.start() - 9), match.start())
    ]


def plain_words(text: str) -> list[str]:
    """Words without accents, with `camelCase` and `period2` taken apart."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.replace("’", "'"))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return words(_CASE_CHANGE.sub(" ", text).replace("n't", " not"))
