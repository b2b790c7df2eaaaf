"""From graded runs to the shares of one task."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skillguard.features.tasks.graders import Result, grade
from skillguard.features.tasks.section import Figures, Side
from skillguard.features.tasks.statistics import mean
from skillguard.features.tasks.views import View
from skillguard.files.tree import Tree
from skillguard.subjects.tasks.run import Run
from skillguard.subjects.tasks.task import Task


class Graded(NamedTuple):
    run: Run
    results: list[Result]
    fired: bool


class Scored:
    """One task's runs in one agent, graded by today's checks."""

    def __init__(
        self,
        tree: Tree,
        task: Task,
        agent: str,
        runs: Mapping[Side, Sequence[Run]],
        names: set[str],
    ) -> None:
        """Loading a skill of one of these `names` is firing."""
        self.task = task
        self.agent = agent
        self.sides: dict[Side, list[Graded]] = {"with": [], "without": [], "base": []}
        for side, some in runs.items():
            for run in some:
                view = View(tree, task, run)
                results = [grade(check, view) for check in task.checks]
                self.sides[side].append(Graded(run, results, not names.isdisjoint(run.loaded)))
        self.rates = {
            side: [mean(one.results[at].passed for one in graded) for at in range(len(task.checks))]
            for side, graded in self.sides.items()
        }
        """The share of a side's runs that passed each check."""

    def fired(self, side: Side) -> float | None:
        return mean(one.fired for one in self.sides[side])

    def share(self, side: Side) -> float | None:
        return weighted(self.task, self.rates[side])

    def difference(self, side: Side, other: Side) -> float | None:
        """Over the checks that have a result on both sides."""
        pairs = zip(self.rates[side], self.rates[other], strict=True)
        return weighted(self.task, [None if a is None or b is None else a - b for a, b in pairs])

    @property
    def is_flaky(self) -> bool:
        return any(rate and rate < 1 for rate in (*self.rates["with"], self.fired("with")))


def weighted(task: Task, values: Sequence[float | None]) -> float | None:
    """The mean of a value for each check, over the scored checks that have one."""
    pairs = zip(task.checks, values, strict=True)
    known = [(check.weight, value) for check, value in pairs if check.scored and value is not None]
    total = sum(weight for weight, _ in known)
    return round(sum(weight * value for weight, value in known) / total, 6) if total else None


def by_task(scored: Iterable[Scored]) -> list[list[Scored]]:
    groups: dict[str, list[Scored]] = {}
    for one in scored:
        groups.setdefault(one.task.stem, []).append(one)
    return list(groups.values())


def differences(scored: Iterable[Scored], side: Side, other: Side) -> list[float]:
    """One for each task that has both sides."""
    means = (mean(one.difference(side, other) for one in group) for group in by_task(scored))
    return [value for value in means if value is not None]


def figures(scored: Sequence[Scored], side: Side = "with", other: Side = "without") -> Figures:
    """Each task counts once, however many runs and agents it has."""
    groups = by_task(scored)
    return {
        "fired": mean(g.fired for one in scored if one.task.should_fire for g in one.sides[side]),
        "with": mean(mean(one.share(side) for one in group) for group in groups),
        "without": mean(mean(one.share(other) for one in group) for group in groups),
        "lift": mean(differences(scored, side, other)),
    }
