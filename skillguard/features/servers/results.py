"""What is wrong with the answer to one call."""

import json
import re
from collections.abc import Iterator
from typing import Any

from skillguard.clients.mcp.failures import Failure, failure_in_text, failure_of
from skillguard.clients.mcp.model import CallResult
from skillguard.core.finding import quoted
from skillguard.features.errors.wording.tone import (
    announces_error,
    is_error_body,
    sounds_like_error,
)
from skillguard.features.servers.model import Case, Flaw
from skillguard.subjects.checks.text import first_objection
from skillguard.subjects.checks.validation import violation
from skillguard.subjects.tools.model import Tool

_MAX_ERROR_LENGTH = 300
_BLAMES_INPUT = re.compile(r"\b(?:invalid|required|must|unknown|missing|not found|no such)", re.I)


def flaws_in(result: CallResult, case: Case, tool: Tool | None) -> Iterator[Flaw]:
    """Everything but the case's golden file."""
    shown = quoted(result.text, 120)
    if (failure := failure_of(result)) and not _is_foreseen(failure, result, case):
        said = "" if result.http_status else f", saying {shown}"
        text = f"{'was not refused' if case.error else 'failed'}: the server {failure.what}{said}"
        certain = not (case.error and _may_be_meant(failure, result, case))
        yield Flaw("crash" if case.error else "expectation", text, certain)
        return
    yield from _question_flaws(result, case)
    if result.is_error:
        if not case.error:
            yield Flaw("expectation", f"failed with {shown}")
        elif case.code not in (None, result.code):
            came = "`isError`" if result.code is None else f"code {result.code}"
            yield Flaw("expectation", f"was refused with {came}, not code {case.code}")
        elif result.code is None and result.structured is not None:
            yield from _output_flaws(result, tool)
    elif is_disguised_error(result, case):
        certain = not (case.derived and case.error == "not-found")
        yield Flaw("error-as-success", f"answered {shown} without `isError`", certain)
    elif case.derived:
        if case.error == "invalid":
            yield Flaw("accepted", "succeeded, though the arguments break the input schema")
    elif case.error:
        yield Flaw("expectation", f"should fail, but succeeded with {shown}")
    if not result.is_error and not case.derived:
        yield from _output_flaws(result, tool)
    if case.structured is not None:
        difference = first_difference(case.structured, result.structured, whole=False)
        if difference:
            yield Flaw("expectation", f"has other structured content: {difference}")
    if objection := first_objection(case.text, result.text, is_text=True):
        yield Flaw("expectation", f"gave text that {objection}")


def _is_foreseen(failure: Failure, result: CallResult, case: Case) -> bool:
    """A case may test just this, such as the message for a service that is down."""
    if case.code is not None and case.code == result.code and not result.http_status:
        return True
    if failure.source != "text" or case.error is None:
        return False
    wanted = [str(check.value) for check in case.text if check.kind != "excludes"]
    if case.error == "any":
        return bool(wanted or case.golden)
    return any(map(failure_in_text, wanted))


def _may_be_meant(failure: Failure, result: CallResult, case: Case) -> bool:
    """A low-level TypeScript server sends whatever its handler throws as an internal error."""
    if failure.source == "code":
        return not failure_in_text(result.text) and _BLAMES_INPUT.search(result.text) is not None
    return failure.source == "text" and case.error == "any" and failure.what != "crashed"


def _question_flaws(result: CallResult, case: Case) -> Iterator[Flaw]:
    waiting = list(case.replies)
    for question in () if case.derived else result.questions:
        reply = next((one for one in waiting if one.answer.kind == question.kind), None)
        if reply is None:
            text = f"was asked {quoted(question.text)}, and has no answer under `{question.kind}`"
            yield Flaw("expectation", text)
            return
        waiting.remove(reply)
        if objection := first_objection(reply.question, question.text, is_text=True):
            yield Flaw("expectation", f"was asked a question that {objection}")
    if waiting:
        kind = waiting[0].answer.kind
        yield Flaw("expectation", f"has an answer under `{kind}` that the server never asked for")


def is_disguised_error(result: CallResult, case: Case) -> bool:
    text = result.own_words
    if case.error is None and (case.text or case.structured is not None):
        return False  # The case says what to expect, and a log file may well open with "Error:".
    if announces_error(text) or is_error_body(result.structured) or is_error_body(parsed(text)):
        return True
    prose = len(text) <= _MAX_ERROR_LENGTH and parsed(text) is None
    return bool(case.error) and prose and (sounds_like_error(text) or ": Error" in text)


def _output_flaws(result: CallResult, tool: Tool | None) -> Iterator[Flaw]:
    if result.structured is not None and not (result.content or result.is_error):
        yield Flaw("missing-text", "gave `structuredContent` with no text block beside it")
    if tool is None or tool.output_schema is None:
        return
    if result.structured is None:
        yield Flaw("output-schema", "gave no `structuredContent`, though it has an output schema")
        return
    try:
        if broken := violation(tool.output_schema, result.structured, as_client=True):
            # The TypeScript client checks this in an error too; Python's does not.
            who = "gave an error that broke" if result.is_error else "broke"
            yield Flaw("output-schema", f"{who} its output schema: {broken}", not result.is_error)
    except ValueError as fault:
        yield Flaw("output-schema", f"has an unusable output schema: {quoted(fault, 160)}")


def parsed(text: str) -> Any:
    """The JSON object or array that the text is, or None."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return None


def first_difference(wanted: Any, actual: Any, whole: bool, place: str = "$") -> str | None:
    """Unless `whole`, an object may have more keys than are wanted."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        if lacking := [key for key in wanted if key not in actual]:
            return f"{quoted(f'{place}.{lacking[0]}')} is missing"
        if whole and (extra := [key for key in actual if key not in wanted]):
            return f"{quoted(f'{place}.{extra[0]}')} is new"
        pairs = [(wanted[key], actual[key], f"{place}.{key}") for key in wanted]
    elif isinstance(wanted, list) and isinstance(actual, list):
        if len(wanted) != len(actual):
            return f"the length of {quoted(place)} is {len(actual)}, not {len(wanted)}"
        pairs = [(item, actual[at], f"{place}[{at}]") for at, item in enumerate(wanted)]
    elif wanted == actual and isinstance(wanted, bool) == isinstance(actual, bool):
        return None
    else:
        was, now = _around_difference(
            *(json.dumps(v, ensure_ascii=False) for v in (wanted, actual))
        )
        return f"{quoted(place)} is {quoted(now)}, not {quoted(was)}"
    return next(filter(None, (first_difference(a, b, whole, at) for a, b, at in pairs)), None)


def _around_difference(first: str, second: str) -> tuple[str, str]:
    same = next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    same = min(len(first), len(second)) if same is None else same
    return (first, second) if same < 50 else ("…" + first[same - 20 :], "…" + second[same - 20 :])
