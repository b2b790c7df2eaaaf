"""Applies one check to one run. No model is called."""

from typing import NamedTuple

import regex

from skillguard.core.finding import quoted
from skillguard.features.tasks.views import View
from skillguard.subjects.tasks.patterns import glob_matches
from skillguard.subjects.tasks.task import (
    Call,
    Calls,
    Check,
    Exists,
    Focus,
    Matches,
    Order,
    Statement,
    Within,
)
from skillguard.subjects.traces.calls import described
from skillguard.subjects.traces.model import Event
from skillguard.text.words import plural

_PATTERN_SECONDS = 1.0


class Result(NamedTuple):
    passed: bool | None
    reason: str
    quote: str = ""


def grade(check: Check, view: View) -> Result:
    if (settled := view.run.settled.get(check.key)) is not None:
        return Result(settled, "graded on the whole run, before it was scrubbed and shortened")
    try:
        return _graded(check, view)
    except TimeoutError:
        return Result(None, "the pattern took too long to match: simplify it")


def _graded(check: Check, view: View) -> Result:
    match test := check.test:
        case Matches():
            return _matches(test, view)
        case Calls():
            count = len(_positions(test.call, view))
            return Result(_between(count, test), plural(count, "such call"))
        case Order():
            before, after = (_positions(call, view) for call in test)
            if not (before and after):
                return Result(False, f"no call of {test[bool(before)].tool}")
            return Result(before[0] < after[0], f"calls {before[0] + 1} and {after[0] + 1}")
        case Exists():
            paths = view.created if test.only_created else view.present
            found = next((path for path in paths if glob_matches(test.glob, path)), None)
            return Result(bool(found) == test.wanted, quoted(found) if found else "no such file")
        case Within():
            used = view.run.turns if test.measure == "turns" else view.run.tokens
            if used is None:
                return Result(None, "the client does not report its tokens")
            return Result(used <= test.most, f"{used:,} {test.measure}")
        case Statement():
            if test.focus.part == "file" and test.focus.path not in view.present:
                return Result(False, f"there is no file {quoted(test.focus.path)}")
            ruling = view.run.rulings.get(check.key)
            return Result(*ruling) if ruling else Result(None, "no judge has graded it")


def texts_in(focus: Focus, view: View) -> list[str | None]:
    """One, or one for each file. None stands for a file whose content was not kept."""
    match focus.part:
        case "file":
            return [view.text_of(path) for path in view.present if path == focus.path]
        case "glob":
            return [view.text_of(path) for path in view.present if glob_matches(focus.path, path)]
        case "names":
            return ["\n".join(view.created)]
        case "trace":
            return [view.trace]
    return [view.run.answer]


def _matches(test: Matches, view: View) -> Result:
    texts = texts_in(test.focus, view)
    if not texts:
        return Result(False, f"there is no file {quoted(test.focus.path)}")
    enough = max(test.least, 0 if test.most is None else test.most + 1)
    found: list[str] = []
    for text in (text for text in texts if text is not None):
        for match in regex.finditer(test.pattern, text, timeout=_PATTERN_SECONDS):
            found.append(match[0])
            if len(found) >= enough:
                break
    if None in texts and len(found) < enough:
        return Result(None, f"the content of {quoted(test.focus.path)} is not in the recording")
    return Result(_between(len(found), test), f"found {quoted(found[0])}" if found else "not found")


def _between(count: int, test: Matches | Calls) -> bool:
    return test.least <= count and (test.most is None or count <= test.most)


def _positions(call: Call, view: View) -> list[int]:
    kind = described(Event("call", tool=call.tool)).tool_kind
    kinds = {"other": (), "write": ("write", "edit"), "edit": ("write", "edit")}.get(
        kind or "other", (kind,)
    )
    is_foreign = call.client != view.run.agent
    return [
        position
        for position, use in enumerate(view.uses)
        if use.tool == call.tool or (is_foreign and use.kind in kinds)
        if regex.search(call.pattern, use.arguments, timeout=_PATTERN_SECONDS)
    ]
