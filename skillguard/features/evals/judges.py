"""Tier 2: model judges vote on statements about an answer. Their replies are recorded."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from skillguard.clients.models.chat import ChatRequest, prompt
from skillguard.clients.models.jury import Jury, majority
from skillguard.clients.models.models import Asker
from skillguard.features.evals.grade import Share, Turnout
from skillguard.features.evals.run import Call
from skillguard.text.templating import render_template

_VOTES = {"true": True, "yes": True, "false": False, "no": False}
_MOST_CLAIMS = 100


class Case(NamedTuple):
    """What the judges are shown."""

    scenario: str
    queries: Sequence[str]
    calls: Sequence[Call]
    answer: str
    wants_claims: bool = False
    golden: Sequence[str] = ()
    expectations: Sequence[str] = ()


class Ruling(NamedTuple):
    jury: Turnout
    graded: bool = False
    eligible: bool = False
    supported: Sequence[tuple[str, bool]] = ()
    covered: Sequence[tuple[str, bool]] = ()
    met: Sequence[tuple[str, bool]] = ()


class Bench:
    def __init__(self, askers: Sequence[Asker] = ()) -> None:
        self._jury = Jury(askers)

    @property
    def is_empty(self) -> bool:
        return not self._jury.askers

    def rule_on(self, case: Case) -> Ruling | None:
        """None if no judge has seen the case. A statement holds if most usable replies say so."""
        claims, failed = self._decompose(case) if case.wants_claims else ([], [])
        if claims is None:
            return Ruling(Turnout(unusable=tuple(failed))) if failed else None
        groups = (claims, case.golden, case.expectations)
        count = 1 + sum(map(len, groups))
        request = _request("judge", case, claims=claims, count=count)
        poll = self._jury.ask(request, partial(_ballot, count))
        if not (poll.by_judge or poll.unusable):
            return None
        pairs = combinations(poll.ballots, 2)
        agreement = Share.of(a == b for pair in pairs for a, b in zip(*pair, strict=True))
        turnout = Turnout(tuple(poll.by_judge), poll.unusable, agreement, poll.scripted)
        if not poll.by_judge:
            return Ruling(turnout)
        votes = (majority(each) is True for each in zip(*poll.ballots, strict=True))
        eligible = next(votes)
        supported, covered, met = ([(text, next(votes)) for text in group] for group in groups)
        return Ruling(turnout, True, eligible, supported, covered, met)

    def _decompose(self, case: Case) -> tuple[list[str] | None, list[str]]:
        """One judge's split serves all, so that they vote on the same claims."""
        request = _request("claims", case)
        failed: list[str] = []
        for asker in self._jury.askers:
            poll = Jury([asker]).ask(request, _claims)
            if poll.ballots:
                return poll.ballots[0], failed
            failed += poll.unusable
        return None, failed


def _request(template: str, case: Case, **values: object) -> ChatRequest:
    text = render_template(f"prompts/eval_{template}.j2", case=case, **values)
    return ChatRequest(prompt(text), parameters={"json": True}, about={"scenario": case.scenario})


def _claims(answer: dict[str, Any]) -> list[str] | None:
    claims = answer.get("claims")
    if not (isinstance(claims, list) and 0 < len(claims) <= _MOST_CLAIMS):
        return None
    usable = all(isinstance(claim, str) and claim.strip() for claim in claims)
    return [" ".join(claim.split()) for claim in claims] if usable else None


def _ballot(count: int, answers: dict[str, Any]) -> list[bool] | None:
    votes = [str(answers.get(str(number))).lower() for number in range(1, count + 1)]
    return [_VOTES[vote] for vote in votes] if all(vote in _VOTES for vote in votes) else None
