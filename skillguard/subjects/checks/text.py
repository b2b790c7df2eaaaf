"""Applies checks to an argument, a tool result or an answer."""

import json
import re
from collections.abc import Iterable
from typing import Any

from skillguard.core.finding import quoted
from skillguard.subjects.checks.model import Check
from skillguard.subjects.checks.validation import violation
from skillguard.text.quantities import numbers_in

_PATTERN_SECONDS = 1.0
_FENCED = re.compile(r"```[a-z]{0,10}\n(.*)```", re.S)
_JSON_SPACING = re.compile(r'(?<=":) |(?<=[\[{]) | (?=[\]}])|(?<=,) (?=["{\[])')
_NOT_JSON = object()


def first_objection(checks: Iterable[Check], value: Any, *, is_text: bool = False) -> str | None:
    """What is wrong, reading on from "the answer". With `is_text`, `value` may hold JSON."""
    return next(filter(None, (_objection(check, value, is_text) for check in checks)), None)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _objection(check: Check, value: Any, is_text: bool) -> str | None:
    text = as_text(value)
    match check.kind:
        case "contains" if not mentions(text, check.value):
            return f"lacks {quoted(check.value)}"
        case "excludes" if mentions(text, check.value):
            return f"contains {quoted(check.value)}"
        case "regex":
            return _pattern_objection(check.value, text)
        case "schema":
            return _shape_objection(check.value, _json_in(text) if is_text else value)
        case "number" if not _gives_number(check, value):
            margin = f" ± {check.tolerance:.12g}" if check.tolerance else ""
            return f"is {quoted(text)}, not {check.value:.12g}{margin}"
        case "equals" | "one_of":
            wanted = check.value if check.kind == "one_of" else [check.value]
            same = _reads_as if is_text else _equal
            if not any(same(value, each) for each in wanted):
                names = " or ".join(_shown(each, is_text) for each in wanted[:5])
                return f"is {_shown(value, is_text)}, not {names}"
    return None


def mentions(text: str, phrase: str) -> bool:
    """In any letter case and spacing. Digits must be whole: "A-10" is not in "A-1001"."""
    text, phrase = _folded(text), _folded(phrase)
    before = r"(?<!\d)" if phrase[:1].isdigit() else ""
    after = r"(?!\d)" if phrase[-1:].isdigit() else ""
    return phrase in text and re.search(before + re.escape(phrase) + after, text) is not None


def _folded(text: str) -> str:
    """Servers print JSON compactly or spread out, and an author need not know which."""
    return _JSON_SPACING.sub("", " ".join(text.casefold().split()))


def _shown(value: Any, is_text: bool) -> str:
    """Quotes tell the string "7" from the number."""
    looks_typed = not is_text and isinstance(value, str) and _json_in(value) is not _NOT_JSON
    return quoted(json.dumps(value) if looks_typed else as_text(value))


def _equal(actual: Any, wanted: Any) -> bool:
    """JSON's equality, in which true is not 1."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        return actual.keys() == wanted.keys() and all(_equal(actual[k], wanted[k]) for k in wanted)
    if isinstance(wanted, list) and isinstance(actual, list):
        return len(actual) == len(wanted) and all(map(_equal, actual, wanted))
    return isinstance(actual, bool) == isinstance(wanted, bool) and bool(actual == wanted)


def _reads_as(text: str, wanted: Any) -> bool:
    if isinstance(wanted, str):
        return text.split() == wanted.split()
    return _equal(_json_in(text), wanted)


def _gives_number(check: Check, value: Any) -> bool:
    if isinstance(value, str):
        numbers = [number.value for number in numbers_in(value)]
    else:
        numbers = [value] if type(value) in (int, float) and abs(value) < 1e300 else []
    margin = check.tolerance + 1e-12 * abs(check.value)
    return any(abs(number - check.value) <= margin for number in numbers)


def _pattern_objection(pattern: str, text: str) -> str | None:
    import regex

    try:
        found = regex.search(pattern, text, timeout=_PATTERN_SECONDS)
    except TimeoutError:
        return f"could not be matched with {quoted(pattern)} in time: simplify the pattern"
    return None if found else f"does not match {quoted(pattern)}"


def _shape_objection(schema: Any, value: Any) -> str | None:
    if value is _NOT_JSON:
        return "is not JSON"
    try:
        error = violation(schema, value)
    except ValueError as fault:
        return f"cannot be checked, as the schema is unusable: {quoted(fault)}"
    return error and f"does not fit the schema: {error}"


def _json_in(text: str) -> Any:
    fenced = _FENCED.search(text) if text.count("```") == 2 else None
    try:
        return json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        return _NOT_JSON
