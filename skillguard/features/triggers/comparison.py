"""One skill's routing at the base and at the head."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from skillguard.features.triggers.metrics import Matrix, Run, tally
from skillguard.features.triggers.router import Answer
from skillguard.subjects.queries.model import Query

_NOTICEABLE_FALL = 0.1
_KEPT_STRENGTH = 0.85


class Pair(NamedTuple):
    query: Query
    before: Answer
    after: Answer


class Removal(NamedTuple):
    pair: Pair
    how: Literal["deleted", "relabelled"]


class Comparison(NamedTuple):
    """Both revisions' queries, each put to both revisions' catalogues."""

    head_set: list[Pair]
    base_set: list[Pair]
    removals: list[Removal]

    @property
    def pairs(self) -> list[Pair]:
        """The head's queries, and those that it deleted."""
        return self.head_set + [
            pair for pair, how in self.removals if how == "deleted" and _is_known(pair)
        ]

    @property
    def flips(self) -> list[Pair]:
        """Those newly wrong come first."""
        flipped = [pair for pair in self.pairs if pair.before.fired != pair.after.fired]
        return sorted(flipped, key=lambda pair: pair.after.fired == pair.query.expected)

    @property
    def base_set_before(self) -> Matrix:
        return tally((pair.query.expected, pair.before.fired) for pair in self.base_set)

    @property
    def base_set_after(self) -> Matrix:
        return tally((pair.query.expected, pair.after.fired) for pair in self.base_set)

    @property
    def drop(self) -> float:
        """The fall in the positives' mean score, on whichever revision's set it is larger."""
        return max(_drop(self.base_set), _drop(self.head_set))


def compare(
    head: Run,
    base_queries: Sequence[Query],
    ask_base: Callable[[str], Answer],
    ask_head: Callable[[str], Answer],
) -> Comparison:
    """A query that either side has no current answer for is left out of the pairs."""
    head_set = {
        query.key: Pair(query, ask_base(query.text), after) for query, after in head.outcomes
    }
    base_set, removals = [], []
    for query in base_queries:
        kept = head_set.get(query.key)
        if kept and kept.query.text == query.text:
            pair = kept._replace(query=query)
        else:
            pair = Pair(query, ask_base(query.text), ask_head(query.text))
        base_set.append(pair)
        if kept is None or kept.query.expected != query.expected:
            removals.append(Removal(pair, "relabelled" if kept else "deleted"))
    return Comparison(
        list(filter(_is_known, head_set.values())), list(filter(_is_known, base_set)), removals
    )


def _is_known(pair: Pair) -> bool:
    return pair.before.state == pair.after.state == "fresh"


def _drop(pairs: Sequence[Pair]) -> float:
    """Zero when a single query, or only a stronger rival, accounts for the fall."""
    positives = [(before, after) for query, before, after in pairs if query.expected]
    if sum(before.score - after.score >= _NOTICEABLE_FALL for before, after in positives) < 2:
        return 0.0
    if sum(after.strength - _KEPT_STRENGTH * before.strength for before, after in positives) > 0:
        return 0.0
    return max(0.0, sum(before.score - after.score for before, after in positives) / len(positives))
