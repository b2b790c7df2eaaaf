"""Values that one case takes from its result, and later cases use as `{name}`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from skillguard.clients.mcp.model import CallResult, with_text
from skillguard.core.finding import quoted
from skillguard.features.servers.model import Case, Saving
from skillguard.features.servers.results import parsed
from skillguard.subjects.checks.model import Check
from skillguard.subjects.checks.text import as_text

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_PATTERN_SECONDS = 1.0


def names_in(case: Case) -> set[str]:
    """All that look like a saved value. One that no case saves is plain text."""
    found: set[str] = set()

    def note(text: str) -> str:
        found.update(_PLACEHOLDER.findall(text))
        return text

    checks = (*case.text, *(check for reply in case.replies for check in reply.question))
    answers = [reply.answer.content for reply in case.replies]
    with_text([case.arguments, case.structured, answers, [check.value for check in checks]], note)
    return found


def filled(case: Case, values: Mapping[str, Any]) -> Case:
    replies = tuple(
        reply._replace(
            answer=reply.answer._replace(
                content=_fill(reply.answer.content, values, reply.answer.kind == "sampling")
            ),
            question=_fill_checks(reply.question, values),
        )
        for reply in case.replies
    )
    return replace(
        case,
        arguments=_fill(case.arguments, values),
        structured=_fill(case.structured, values),
        text=_fill_checks(case.text, values),
        replies=replies,
    )


def value_from(result: CallResult, saving: Saving) -> Any:
    """Raises LookupError, with words that read on from the name of the value."""
    if saving.regex:
        import regex

        try:
            found = regex.search(saving.regex, result.text, timeout=_PATTERN_SECONDS)
        except TimeoutError:
            raise LookupError("its pattern takes too long to match") from None
        if found is None:
            raise LookupError(f"the text does not match {quoted(saving.regex)}")
        return found[found.lastindex or 0]
    for value in (result.structured, parsed(result.own_words), parsed(result.text)):
        try:
            for key in re.findall(r"[^.\[\]]+", saving.field.removeprefix("$")):
                value = value[int(key)] if isinstance(value, list) else value[key]
        except (LookupError, TypeError, ValueError):
            continue
        if value is not None:
            return value
    raise LookupError(f"the result has no {quoted(saving.field)}")


def _fill_checks(checks: tuple[Check, ...], values: Mapping[str, Any]) -> tuple[Check, ...]:
    escaped = {name: re.escape(as_text(value)) for name, value in values.items()}
    return tuple(
        one._replace(value=_fill(one.value, escaped if one.kind == "regex" else values, True))
        for one in checks
    )


def _fill(template: Any, values: Mapping[str, Any], only_text: bool = False) -> Any:
    """A placeholder that stands alone keeps the type of its value."""

    def fill(text: str) -> Any:
        whole = _PLACEHOLDER.fullmatch(text)
        if whole and whole[1] in values and not only_text:
            return values[whole[1]]
        return _PLACEHOLDER.sub(lambda found: as_text(values.get(found[1], found[0])), text)

    return with_text(template, fill)
