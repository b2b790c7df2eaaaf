"""Tier 2: model judges vote on statements about an answer. Their replies are recorded."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from skillguard.clients.models.chat import ChatRequest, NotRecorded, Reply, prompt
from skillguard.clients.models.json_reply import extract_json
from skillguard.clients.models.models import Asker
from skillguard.features.evals.grade import Jury, Share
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
    jury: Jury
    graded: bool = False
    eligible: bool = False
    supported: Sequence[tuple[str, bool]] = ()
    covered: Sequence[tuple[str, bool]] = ()
    met: Sequence[tuple[str, bool]] = ()


class Bench:
    def __init__(self, askers: Sequence[Asker] = ()) -> None:
        self._askers = sorted(askers, key=lambda asker: asker.model)

    @property
    def is_empty(self) -> bool:
        return not self._askers

    def rule_on(self, case: Case) -> Ruling | None:
        """None if no judge has seen the case. A statement holds if most usable replies say so."""
        claims, failed = self._decompose(case) if case.wants_claims else ([], [])
        if claims is None:
            return Ruling(Jury(unusable=tuple(failed))) if failed else None
        groups = (claims, case.golden, case.expectations)
        count = 1 + sum(map(len, groups))
        request = _request("judge", case, claims=claims, count=count)
        replies = {a.model: reply for a in self._askers if (reply := _ask(a, request))}
        if not replies:
            return None
        read = {model: _ballot(reply, count) for model, reply in replies.items()}
        ballots = {model: ballot for model, ballot in read.items() if ballot}
        pairs = combinations(ballots.values(), 2)
        jury = Jury(
            tuple(ballots),
            tuple(model for model in read if model not in ballots),
            Share.of(a == b for pair in pairs for a, b in zip(*pair, strict=True)),
            any(reply.scripted for reply in replies.values()),
        )
        if not ballots:
            return Ruling(jury)
        votes = (2 * sum(each) > len(each) for each in zip(*ballots.values(), strict=True))
        eligible = next(votes)
        supported, covered, met = ([(text, next(votes)) for text in group] for group in groups)
        return Ruling(jury, True, eligible, supported, covered, met)

    def _decompose(self, case: Case) -> tuple[list[str] | None, list[str]]:
        """One judge's split serves all, so that they vote on the same claims."""
        request = _request("claims", case)
        failed: list[str] = []
        for asker in self._askers:
            if reply := _ask(asker, request):
                claims = _object_in(reply).get("claims")
                usable = isinstance(claims, list) and len(claims) <= _MOST_CLAIMS
                if usable and claims and all(isinstance(c, str) and c.strip() for c in claims):
                    return [" ".join(claim.split()) for claim in claims], failed
                failed.append(asker.model)
        return None, failed


def _request(template: str, case: Case, **values: object) -> ChatRequest:
    text = render_template(f"prompts/eval_{template}.j2", case=case, **values)
    return ChatRequest(prompt(text), parameters={"json": True}, about={"scenario": case.scenario})


def _ask(asker: Asker, request: ChatRequest) -> Reply | None:
    try:
        return asker.ask(request)
    except NotRecorded:
        return None


def _object_in(reply: Reply) -> dict[str, Any]:
    # Unrepaired, so that a replay reads the same with and without the optional extras.
    found = extract_json(reply.text, dict, repair=False)
    return found.value if found else {}


def _ballot(reply: Reply, count: int) -> list[bool] | None:
    answers = _object_in(reply)
    votes = [str(answers.get(str(number))).lower() for number in range(1, count + 1)]
    return [_VOTES[vote] for vote in votes] if all(vote in _VOTES for vote in votes) else None
