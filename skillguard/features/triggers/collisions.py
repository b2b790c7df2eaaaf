"""Which skills take the queries that belong to another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillguard.features.triggers.comparison import Pair
from skillguard.features.triggers.metrics import Outcome

_WORDS_SHOWN = 4


class Theft(NamedTuple):
    taker: str
    queries: list[str]
    words: list[str]
    total: int
    """How many positive queries the victim has."""
    untaken: int
    """How many of them no other skill takes."""


def thefts(outcomes: Sequence[Outcome]) -> list[Theft]:
    """By taker, the greediest first."""
    return _by_taker(outcomes, outcomes)


def new_thefts(pairs: Sequence[Pair]) -> list[Theft]:
    """Of the queries that were their skill's alone at the base."""
    everything = [Outcome(pair.query, pair.after) for pair in pairs]
    kept = (Outcome(pair.query, pair.after) for pair in pairs if pair.before.winner is None)
    return _by_taker(kept, everything)


def _by_taker(outcomes: Iterable[Outcome], everything: Sequence[Outcome]) -> list[Theft]:
    taken = defaultdict(list)
    for outcome in outcomes:
        if outcome.query.expected and outcome.answer.winner:
            taken[outcome.answer.winner].append(outcome)
    winners = [answer.winner for query, answer in everything if query.expected]
    found = []
    for taker, lost in taken.items():
        words = Counter(word for _, answer in lost for word in answer.winner_because)
        found.append(
            Theft(
                taker,
                [query.text for query, _ in lost],
                [word for word, _ in words.most_common(_WORDS_SHOWN)],
                len(winners),
                winners.count(None),
            )
        )
    return sorted(found, key=lambda theft: (-len(theft.queries), theft.taker))
