"""The figures of a set of graded runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, quantiles

from skillguard.features.evals.grade import RunGrade, Share, TurnGrade, outcome
from skillguard.features.evals.section import AccuracyEntry, ShareEntry, SpreadEntry

Runs = Sequence[RunGrade]


def success(runs: Runs, *, with_estimates: bool = True) -> Share:
    """Runs in which every evaluator passed, over the runs that could be graded."""
    graded = [run for run in runs if run.success is not None]
    if with_estimates:
        return Share.of(bool(run.success) for run in graded)
    return Share.of(not failed_for_certain(run) for run in graded)


def failed_for_certain(run: RunGrade) -> bool:
    return any(mark.passed is False and not mark.estimated for mark in run.marks)


def evaluator_score(run: RunGrade) -> float | None:
    return Share.of(mark.passed for mark in run.marks if mark.passed is not None).rate


def spread(values: Iterable[float | None]) -> SpreadEntry | None:
    known = [float(value) for value in values if value is not None]
    if not known:
        return None
    q1, median, q3 = quantiles(known, method="inclusive") if len(known) > 1 else known * 3
    return {"median": round(median, 12), "q1": round(q1, 12), "q3": round(q3, 12)}


def over_runs(
    scenarios: Sequence[Runs], value: Callable[[RunGrade], float | None]
) -> SpreadEntry | None:
    """The mean over scenarios is taken for each run number, then the spread of those means.

    A scenario with fewer runs than the others repeats its own, so that each mean covers all.
    """
    known = [[each for each in map(value, runs) if each is not None] for runs in scenarios]
    known = list(filter(None, known))
    rounds = range(max(map(len, known), default=0))
    return spread(fmean(values[index % len(values)] for values in known) for index in rounds)


def accuracy(turns: Iterable[TurnGrade]) -> AccuracyEntry | None:
    graded = [turn.accuracy for turn in turns if turn.accuracy]
    if not graded:
        return None
    judged = all(each.evidence == "replayed" for each in graded)
    return {
        "evidence": "replayed" if judged else "estimated",
        "eligibility": share_entry(Share.of(each.eligible for each in graded)),
        "faithfulness": share_entry(Share.of(c.holds for each in graded for c in each.made)),
        "completeness": share_entry(Share.of(c.holds for each in graded for c in each.golden)),
    }


def reliability(names: Share, arguments: Share) -> float | None:
    """With no argument expected anywhere, name recall stands alone."""
    known = [share.rate for share in (names, arguments) if share.rate is not None]
    return fmean(known) if known else None


def workflow_completed(run: RunGrade) -> bool | None:
    """The right calls were made and left the right state, however the answer was worded."""
    return outcome([mark for mark in run.marks if mark.link != "synthesis"] or run.marks)


def depth_curve(turns: Iterable[TurnGrade]) -> dict[int, Share]:
    outcomes = defaultdict(list)
    for turn in turns:
        if turn.success is not None:
            outcomes[turn.depth].append(turn.success)
    return {depth: Share.of(outcomes[depth]) for depth in sorted(outcomes)}


def degradation(curve: dict[int, Share]) -> float | None:
    """Success at the first graded turn, less that at the deepest."""
    rates = [share.rate or 0.0 for share in curve.values()]
    return round(rates[0] - rates[-1], 12) if len(rates) > 1 else None


def share_entry(share: Share) -> ShareEntry:
    return {"part": share.part, "whole": share.whole, "rate": share.rate}
