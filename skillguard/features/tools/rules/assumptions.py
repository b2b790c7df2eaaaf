"""Facts that a prompt takes for granted and a description denies: sizes, units, forms, effects."""

import re

_CAP = r"\b(?:up to|at most|max(?:imum)?(?: of)?|limited to|capped at|no more than|last|past) "
_AMOUNT = r"(\d[\d,]{0,12}) ?([a-z]+)"
_STATED_CAP = re.compile(rf"(?i)(?:{_CAP}|\breturns (?:only )?the (?:first|top) ){_AMOUNT}")
_ASSUMED_SIZE = re.compile(rf"(?i)(?:{_CAP}|\b(?:returns|gives) (?:the (?:[a-z]+ )?)?){_AMOUNT}")
_HARMLESS = re.compile(
    r"(?i)\b(?:read-only|reversible|can be (?:undone|restored|recovered)|no side effects)\b"
)
_HARMFUL = re.compile(r"(?i)\b(?:permanent(?:ly)?|irreversibl[ey]|cannot be (?:undone|restored))\b")
_RESULT = re.compile(r"(?i)\b(?:returns?|returned|gives|reports|results|responds|outputs?)\b")
_INPUT = re.compile(r"(?i)\b(?:pass|send|accepts?|takes|expects|must be|only supports)\b")
_KNOWS_BETTER = re.compile(
    r"(?i)\b(?:convert\w*|show|display|present|tell|say|divide|multiply|sort|reverse|summari[sz]e"
    r"|reply|answer|save|write|turn|not|if|unless)\b"
)
# Within one line, the alternatives exclude one another.
_CHOICES = [
    re.compile("(?i)\\b(?:" + "|".join(f"({choice})" for choice in line.split("/ ")) + ")\\b")
    for line in (
        "celsius/ fahrenheit/ kelvin",
        "in cents/ in (?:dollars|euros|pounds)",
        "in milliseconds/ in seconds/ in minutes",
        "kilomet(?:er|re)s/ miles",
        "utc/ local time",
        "(?:newest|latest|most recent) first/ oldest first",
        "iso.?8601|yyyy-mm-dd/ mm.dd.yyyy/ dd.mm.yyyy/ (?:unix|epoch) (?:time\\w*|seconds)",
        "real.time|live data/ cached|delayed",
        "absolute paths?/ relative paths?",
    )
]
_FORMATS = re.compile(r"(?i)\b(?:(json)|(xml)|(csv)|(html)|(markdown)|(plain text))\b")


def is_mistaken(instruction: str, statement: str, definition: str) -> bool:
    """`statement` is one sentence of the tool's whole `definition`."""
    if _HARMLESS.search(instruction) and _HARMFUL.search(statement) and " not " not in instruction:
        return True
    return _exceeds(instruction, statement) or _chooses_another(instruction, statement, definition)


def _exceeds(instruction: str, statement: str) -> bool:
    caps = dict(_amounts(_STATED_CAP, statement))
    return any(size > caps.get(unit, size) for unit, size in _amounts(_ASSUMED_SIZE, instruction))


def _amounts(pattern: re.Pattern[str], text: str) -> list[tuple[str, int]]:
    found = pattern.findall(text)
    return [(unit.lower().removesuffix("s"), int(size.replace(",", ""))) for size, unit in found]


def _chooses_another(instruction: str, statement: str, definition: str) -> bool:
    if _KNOWS_BETTER.search(instruction):
        return False
    # A tool may well take one format and return another.
    same_side = any(
        side.search(instruction) and side.search(statement) for side in (_RESULT, _INPUT)
    )
    for choices in [*_CHOICES, _FORMATS] if same_side else _CHOICES:
        assumed = _chosen(choices, instruction)
        if assumed and _chosen(choices, statement) and not assumed & _chosen(choices, definition):
            return True
    return False


def _chosen(choices: re.Pattern[str], text: str) -> set[int | None]:
    return {match.lastindex for match in choices.finditer(text)}
