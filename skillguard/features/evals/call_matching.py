"""Pairs each expected call with the actual call that best answers to it."""

from collections.abc import Sequence
from typing import NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.evals.run import Call
from skillguard.subjects.checks.text import first_objection
from skillguard.subjects.tasks.model import ExpectedCall


class Match(NamedTuple):
    expected: ExpectedCall
    position: int
    call: Call
    wrong_arguments: list[str]
    wrong_result: str | None

    @property
    def faults(self) -> tuple[int, bool]:
        return len(self.wrong_arguments), self.wrong_result is not None


def match_calls(expected: Sequence[ExpectedCall], calls: Sequence[Call]) -> list[Match | None]:
    """One entry for each expected call, None if its tool was not called (often enough)."""
    options = [
        [_match(wanted, at, call) for at, call in enumerate(calls) if call.tool == wanted.tool]
        for wanted in expected
    ]
    best = [[m for m in each if m.faults == min(o.faults for o in each)] for each in options]
    if in_order := _in_order(best):
        return list(in_order)
    holders: dict[int, tuple[int, Match]] = {}
    faultless = [[match for match in each if not match.wrong_arguments] for each in options]
    for index in range(len(expected)):
        _claim(index, faultless, holders, set())
    matches: list[Match | None] = [None] * len(expected)
    for index, match in holders.values():
        matches[index] = match
    for index, each in enumerate(options):
        free = [match for match in each if match.position not in holders]
        if matches[index] is None and free:
            matches[index] = nearest = min(free, key=lambda match: match.faults)
            holders[nearest.position] = (index, nearest)
    return matches


def _in_order(options: list[list[Match]]) -> list[Match] | None:
    chosen: list[Match] = []
    for each in options:
        later = (match for match in each if not chosen or match.position > chosen[-1].position)
        if (match := next(later, None)) is None:
            return None
        chosen.append(match)
    return chosen


def _claim(
    index: int, options: list[list[Match]], holders: dict[int, tuple[int, Match]], tried: set[int]
) -> bool:
    """Take a call, moving its holder to another if need be, so a loose expectation yields."""
    for match in sorted(options[index], key=lambda each: (each.faults, each.position in holders)):
        if match.position not in tried:
            tried.add(match.position)
            holder = holders.get(match.position)
            if holder is None or _claim(holder[0], options, holders, tried):
                holders[match.position] = (index, match)
                return True
    return False


def _match(expected: ExpectedCall, position: int, call: Call) -> Match:
    wrong = []
    for name, checks in expected.arguments.items():
        given = name in call.arguments
        objection = first_objection(checks, call.arguments[name]) if given else "is missing"
        if objection:
            wrong.append(f"{quoted(name)} of {quoted(call.tool)} {objection}")
    return Match(expected, position, call, wrong, _result_objection(expected, call))


def _result_objection(expected: ExpectedCall, call: Call) -> str | None:
    if call.injected or (call.is_error and not expected.error):
        return f"{quoted(call.tool)} failed with {quoted(call.result)}"
    if call.crashed and not expected.result:
        return f"{quoted(call.tool)} did not refuse the call, but broke down: {quoted(call.result)}"
    if expected.error and not call.is_error:
        return f"{quoted(call.tool)} did not refuse the call"
    objection = first_objection(expected.result, call.result, is_text=True)
    return objection and f"the result of {quoted(call.tool)} {objection}"
