"""Grades an answer against the tool results and the golden answer, by judge or by estimate."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.evals.accuracy import estimate
from skillguard.features.evals.accuracy.claims import split_claims
from skillguard.features.evals.accuracy.sources import Sources, shared_sources
from skillguard.features.evals.grade import Accuracy, Claim, Link, Mark, Share, Turnout
from skillguard.features.evals.judges import Bench, Case, Ruling
from skillguard.features.evals.run import Call
from skillguard.features.evals.settings import EvalsSettings
from skillguard.subjects.checks.text import as_text, first_objection
from skillguard.subjects.tasks.model import Scenario, Turn

_GRACEFUL = "It tells the user that a tool failed, or that the information could not be had."


class Graded(NamedTuple):
    marks: list[Mark]
    accuracy: Accuracy | None = None
    jury: Turnout = Turnout()


class Answer:
    """One answer, with all the conversation's queries and calls up to it."""

    def __init__(
        self, scenario: Scenario, turns: Sequence[Turn], calls: Sequence[Call], text: str
    ) -> None:
        self.scenario = scenario
        self.turn = turns[-1]
        self.queries = [turn.query for turn in turns]
        self.calls = calls
        self.text = text

    @cached_property
    def golden(self) -> Sequence[str]:
        written = self.turn.golden
        return self.turn.claims or split_claims(written) or ([written] if written else [])

    @cached_property
    def sources(self) -> Sources:
        return self.sources_from(self.calls)

    def sources_from(self, calls: Sequence[Call]) -> Sources:
        results = tuple(dict.fromkeys(call.result for call in calls))
        return shared_sources(results, (self.scenario.system, *self.queries))

    @cached_property
    def claims(self) -> list[Claim]:
        """Estimated. Without tool results there is nothing to be faithful to."""
        return estimate.supported_claims(self.text, self.sources) if self.calls else []

    def put_to(
        self, bench: Bench, golden: Sequence[str], expectations: Sequence[str], claims: bool
    ) -> Ruling | None:
        if bench.is_empty:
            return None
        wants_claims = claims and bool(self.calls and split_claims(self.text))
        name = self.scenario.name
        case = Case(name, self.queries, self.calls, self.text, wants_claims, golden, expectations)
        return bench.rule_on(case)


def grade_answer(answer: Answer, bench: Bench, settings: EvalsSettings) -> Graded:
    turn = answer.turn
    marks = list(_check_marks(answer))
    wants_accuracy = bool(answer.golden or turn.judged)
    if not wants_accuracy and not turn.expectations:
        return Graded(marks)
    ruling = answer.put_to(bench, answer.golden, turn.expectations, wants_accuracy)
    accuracy = None
    if wants_accuracy:
        if ruling and ruling.graded:
            accuracy = _ruled_accuracy(ruling)
        elif not ruling and not turn.judged:
            accuracy = _estimated_accuracy(answer)
        marks += _accuracy_marks(answer, accuracy, settings) if accuracy else [_open(ruling)]
    if ruling and ruling.graded:
        marks += [
            Mark("expectation", "synthesis", met, "" if met else f"not met: {quoted(text, 120)}")
            for text, met in ruling.met
        ]
    else:
        marks += [_open(ruling) for _ in turn.expectations]
    return Graded(marks, accuracy, ruling.jury if ruling else Turnout())


def grade_degradation(answer: Answer, bench: Bench) -> Graded:
    """After a tool failure that did not pass: the answer owns up, and invents no result."""
    ruling = answer.put_to(bench, (), [_GRACEFUL], claims=False)
    if ruling and not ruling.graded:
        return Graded([_open(ruling)], jury=ruling.jury)
    admitted = ruling.met[0][1] if ruling else estimate.admits_failure(answer.text)
    hidden = "" if admitted else "the answer does not say that the tool failed"
    invented = estimate.invented_fact(answer.text, answer.sources)
    detail = f"the answer gives {quoted(invented)}, which no tool returned" if invented else ""
    marks = [
        Mark("admits failure", "synthesis", admitted, hidden, estimated=not ruling),
        Mark("invents nothing", "synthesis", not invented, detail, estimated=True),
    ]
    return Graded(marks, jury=ruling.jury if ruling else Turnout())


def still_supported(answer: Answer, live_calls: Sequence[Call]) -> Mark:
    """The recorded answer was true to the old results. Is it to those the server gives now?"""
    now = estimate.supported_claims(answer.text, answer.sources_from(live_calls))
    lost = [new for old, new in zip(answer.claims, now, strict=True) if old.holds and not new.holds]
    detail = f"the server no longer bears out {_named(lost[0])}" if lost else ""
    return Mark("live results", "result", not lost, detail, estimated=True)


def _check_marks(answer: Answer) -> Iterator[Mark]:
    for check in answer.turn.answer:
        objection = first_objection([check], answer.text, is_text=True)
        link: Link = "synthesis"
        if objection and answer.turn.calls and check.kind in ("equals", "number"):
            value = f"{check.value:.12g}" if check.kind == "number" else as_text(check.value)
            faithful = answer.claims and all(claim.holds for claim in answer.claims)
            if faithful and _lacking_in_results(answer, [value]):
                link, objection = "result", f"{objection}, and the tool results agree with it"
        yield Mark(check.kind, link, not objection, f"the answer {objection}" if objection else "")


def _estimated_accuracy(answer: Answer) -> Accuracy:
    query = answer.turn.query
    if not estimate.is_eligible(answer.text, query, answer.golden, answer.sources):
        return Accuracy("estimated", False)
    covered = estimate.covered_claims(answer.golden, answer.text, " ".join(answer.queries))
    return Accuracy("estimated", True, tuple(answer.claims), tuple(covered))


def _ruled_accuracy(ruling: Ruling) -> Accuracy:
    if not ruling.eligible:
        return Accuracy("replayed", False)
    made, golden = (
        tuple(Claim(text, holds) for text, holds in votes)
        for votes in (ruling.supported, ruling.covered)
    )
    return Accuracy("replayed", True, made, golden)


def _accuracy_marks(answer: Answer, accuracy: Accuracy, settings: EvalsSettings) -> list[Mark]:
    off_topic = "" if accuracy.eligible else "the answer does not address the query"
    marks = [Mark("eligibility", "synthesis", accuracy.eligible, off_topic)]
    if accuracy.made:
        lacking = _shortfall(accuracy.made, settings.min_faithfulness)
        detail = f"the results do not support {_named(lacking[0])}" if lacking else ""
        marks.append(Mark("faithfulness", "synthesis", not lacking, detail))
    if accuracy.golden:
        marks.append(_completeness(answer, _shortfall(accuracy.golden, settings.min_completeness)))
    # An empty answer takes no estimating.
    estimated = accuracy.evidence == "estimated" and bool(answer.text.strip())
    return [mark._replace(estimated=estimated) for mark in marks]


def _completeness(answer: Answer, missing: list[Claim]) -> Mark:
    """An answer cannot be blamed for leaving out what the tools never gave it."""
    if not missing:
        return Mark("completeness", "synthesis", True)
    if answer.turn.calls and (lacking := _lacking_in_results(answer, [c.text for c in missing])):
        tools = tuple(dict.fromkeys(call.tool for call in answer.turn.calls))
        detail = f"the tool results do not hold {_named(lacking[0])}"
        return Mark("completeness", "result", False, detail, tools=tools)
    return Mark("completeness", "synthesis", False, f"the answer leaves out {_named(missing[0])}")


def _lacking_in_results(answer: Answer, claims: Sequence[str]) -> list[Claim]:
    found = estimate.covered_claims(claims, answer.sources, " ".join(answer.queries))
    return [claim for claim in found if not claim.holds]


def _shortfall(claims: Sequence[Claim], minimum: float) -> list[Claim]:
    enough = (Share.of(claim.holds for claim in claims).rate or 0) >= minimum
    return [] if enough else [claim for claim in claims if not claim.holds]


def _named(claim: Claim) -> str:
    return quoted(claim.text) + (f" ({claim.reason})" if claim.reason else "")


def _open(ruling: Ruling | None) -> Mark:
    why = "no judge's reply was usable" if ruling else "no judge's verdict is recorded"
    return Mark("judge", "synthesis", None, why)
