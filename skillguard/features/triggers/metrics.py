"""From a router's answers to the confusion matrix, and the gates on it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skillguard.core.finding import Grade
from skillguard.features.triggers.router import Answer, Router
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.subjects.queries.model import Query
from skillguard.text.numbers import ratio


class Matrix(NamedTuple):
    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0

    @property
    def fractions(self) -> dict[str, tuple[int, int]]:
        """Each rate as successes and trials."""
        return {
            "precision": (self.tp, self.tp + self.fp),
            "recall": (self.tp, self.tp + self.fn),
            "tnr": (self.tn, self.fp + self.tn),
            "fpr": (self.fp, self.fp + self.tn),
        }

    def rate(self, metric: str) -> float | None:
        return ratio(*self.fractions[metric])

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


class Gate(NamedTuple):
    metric: str
    value: float
    limit: float

    @property
    def shortfall(self) -> float:
        return self.value - self.limit if self.metric == "fpr" else self.limit - self.value

    @property
    def passed(self) -> bool:
        return self.shortfall < 1e-9


class Outcome(NamedTuple):
    query: Query
    answer: Answer


class Run(NamedTuple):
    """One skill's queries, put to one router."""

    router: str
    evidence: Grade
    outcomes: list[Outcome]
    stale: int = 0
    """How many recorded answers were stale or missing, so that this estimate stands in."""
    recorded: Sequence[Outcome] = ()
    """Beside such an estimate, the recorded answers that are still current."""

    @property
    def matrix(self) -> Matrix:
        return tally((query.expected, answer.fired) for query, answer in self.outcomes)

    @property
    def at_best(self) -> Matrix:
        """If every answer that is stale or missing were to come out right."""
        fired = {query.key: answer.fired for query, answer in self.recorded}
        return tally((q.expected, fired.get(q.key, q.expected)) for q, _ in self.outcomes)


def run_queries(router: Router, skill: str, queries: Iterable[Query]) -> Run:
    outcomes = [Outcome(query, router.answer(skill, query.text)) for query in queries]
    return Run(router.name, router.evidence, outcomes)


def tally(results: Iterable[tuple[bool, bool]]) -> Matrix:
    """From pairs of (expected, fired)."""
    seen = Counter(results)
    return Matrix(seen[True, True], seen[False, True], seen[True, False], seen[False, False])


def gates(matrix: Matrix, settings: TriggersSettings) -> list[Gate]:
    """A rate with nothing to divide by has no gate."""
    limits = {
        "precision": settings.min_precision,
        "recall": settings.min_recall,
        "fpr": settings.max_fpr,
    }
    return [
        Gate(metric, value, limit)
        for metric, limit in limits.items()
        if (value := matrix.rate(metric)) is not None
    ]


def is_gated(run: Run, settings: TriggersSettings) -> bool:
    return run.evidence != "estimated" or settings.gate_estimates
