"""Tier 1: grades by code which tools were called, in what order, with what, and to what effect."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

from skillguard.clients.models.chat import ToolSpec
from skillguard.core.finding import quoted
from skillguard.features.evals.call_matching import Match
from skillguard.features.evals.grade import Link, Mark, Share
from skillguard.features.evals.run import Call, Exchange
from skillguard.subjects.checks.text import as_text, first_objection, mentions
from skillguard.subjects.checks.validation import violation
from skillguard.subjects.tasks.model import HarnessCall, Turn
from skillguard.text.words import plural


def mark(evaluator: str, link: Link, objection: str | None, *tools: str) -> Mark:
    return Mark(evaluator, link, not objection, objection or "", tools=tools if objection else ())


def choice_marks(turn: Turn, exchange: Exchange, matches: Sequence[Match | None]) -> Iterator[Mark]:
    called = [call.tool for call in exchange.calls]
    if turn.calls:
        yield _tool_choice(turn, exchange, matches)
    if len(turn.calls) > 1 and turn.order != "any":
        positions = [match.position for match in matches if match]
        objection = f"the calls came as {_listed(called)}" if positions != sorted(positions) else ""
        yield mark("order", "tool", objection, *dict.fromkeys(called))
    if turn.forbidden:
        used = [tool for tool in called if any(fnmatchcase(tool, ban) for ban in turn.forbidden)]
        objection = f"the forbidden {quoted(used[0])} was called" if used else ""
        yield mark("forbidden calls", "tool", objection, *used[:1])
    if exchange.cut_off:
        objection = f"there was no answer after {plural(len(exchange.steps), 'step')}"
        yield mark("steps", "tool", objection, *called[-1:])
    elif turn.max_steps is not None:
        steps = len(exchange.steps)
        objection = f"it took {plural(steps, 'step')}, over the limit of {turn.max_steps}"
        yield mark("steps", "tool", objection if steps > turn.max_steps else "")


def _tool_choice(turn: Turn, exchange: Exchange, matches: Sequence[Match | None]) -> Mark:
    used = {match.position for match in matches if match}
    extra = [c.tool for at, c in enumerate(exchange.calls) if at not in used and not c.injected]
    for expected, match in zip(turn.calls, matches, strict=True):
        if match is None:
            again = " again" if any(call.tool == expected.tool for call in exchange.calls) else ""
            instead = f"; the model called {_listed(extra)}" if extra else ""
            objection = f"{quoted(expected.tool)} was not called{again}{instead}"
            return mark("tool choice", "tool", objection, expected.tool, *extra[:1])
    surplus = turn.order == "exact" and extra
    return mark(
        "tool choice", "tool", f"{_listed(extra)} was not expected" if surplus else "", *extra[:1]
    )


def call_marks(
    turn: Turn, matches: Sequence[Match | None], tools: Sequence[ToolSpec]
) -> Iterator[Mark]:
    """Arguments and results. A call that was never made fails both."""
    wrong_arguments: list[tuple[str, str]] = []
    wrong_results: list[tuple[str, str]] = []
    for expected, match in zip(turn.calls, matches, strict=True):
        absent = f"{quoted(expected.tool)} was not called"
        if match is None:
            arguments = [absent] if expected.arguments else []
        else:
            arguments = match.wrong_arguments or _rejected_arguments(match, tools)
        wrong_arguments += [(objection, expected.tool) for objection in arguments]
        if result := match.wrong_result if match else absent:
            wrong_results.append((result, expected.tool))
    if wrong_arguments or any(expected.arguments for expected in turn.calls):
        yield mark("arguments", "arguments", *(wrong_arguments or [("", "")])[0])
    if turn.calls:
        yield mark("results", "result", *(wrong_results or [("", "")])[0])


def _rejected_arguments(match: Match, tools: Sequence[ToolSpec]) -> list[str]:
    """A tool that refuses arguments outside its own schema is not the one at fault."""
    call = match.call
    if not call.is_error or call.injected or match.expected.error:
        return []
    if call.malformed is not None:
        return [f"the arguments of {quoted(call.tool)} are not a JSON object"]
    for tool in tools:
        with suppress(ValueError):
            if tool.name == call.tool and (error := violation(tool.input_schema, call.arguments)):
                return [f"the arguments of {quoted(call.tool)} break its schema: {error}"]
    return []


def recalls(turn: Turn, matches: Sequence[Match | None]) -> tuple[Share, Share]:
    """Function-name recall and argument recall."""
    right = sum(len(m.expected.arguments) - len(m.wrong_arguments) for m in matches if m)
    wanted = sum(len(expected.arguments) for expected in turn.calls)
    return Share.of(match is not None for match in matches), Share(right, wanted)


def reference_marks(turn: Turn, exchange: Exchange) -> Iterator[Mark]:
    """A referent shows in the arguments of a turn that expects calls, or else in the answer."""
    texts = [as_text(list(call.arguments.values())) for call in exchange.calls]
    texts += [] if turn.calls else [exchange.answer]
    for phrase, referent in turn.references.items():
        resolved = any(mentions(text, referent) for text in texts)
        objection = "" if resolved else f"{quoted(phrase)} was not taken to mean {quoted(referent)}"
        yield mark("reference", "arguments" if turn.calls else "synthesis", objection)


def final_state_marks(wanted: Sequence[HarnessCall], found: Sequence[Call]) -> Iterator[Mark]:
    for probe, call in zip(wanted, found, strict=True):
        objection = first_objection(probe.result, call.result, is_text=True)
        detail = objection and f"afterwards, the result of {quoted(probe.tool)} {objection}"
        yield mark("final state", "result", detail)


def _listed(tools: Sequence[str]) -> str:
    return ", ".join(map(quoted, tools[:5])) + (", …" if len(tools) > 5 else "")
