"""Paired tests of one set of results against another. A pair is a scenario, not a run:
runs of one scenario are not independent, and counting them would overstate the evidence.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from statistics import fmean
from typing import Literal

from skillguard.features.evals.section import Difference, SignificanceEntry

_EXACT_BELOW = 25


def mcnemar(before: Sequence[bool], after: Sequence[bool], level: float) -> SignificanceEntry:
    entry = _entry("success", before, after)
    rose, fell = entry["rose"], entry["fell"]
    entry["effect"] = (rose - fell) / len(before)
    if rose != fell and find_spec("scipy"):
        from scipy import stats

        if rose + fell < _EXACT_BELOW:
            entry["p"] = float(stats.binomtest(rose, rose + fell).pvalue)
        else:
            entry["p"] = float(stats.chi2.sf((rose - fell) ** 2 / (rose + fell), 1))
    elif rose == fell:
        entry["p"] = 1.0
    return _decided(entry, len(before), level, improved=rose > fell)


def wilcoxon(
    metric: Literal["evaluator_score", "steps"],
    before: Sequence[float],
    after: Sequence[float],
    level: float,
) -> SignificanceEntry:
    entry = _entry(metric, before, after)
    changes = [change for change in _changes(before, after) if change]
    if not changes:
        entry["p"], entry["effect"] = 1.0, 0.0
    elif find_spec("scipy"):
        from scipy import stats

        ranks = stats.rankdata([abs(change) for change in changes])
        signed = sum(r if change > 0 else -r for r, change in zip(ranks, changes, strict=True))
        entry["effect"] = round(float(signed / sum(ranks)), 6)
        entry["p"] = float(stats.wilcoxon(changes).pvalue) if len(changes) > 1 else 1.0
    grew = (entry["effect"] or 0) > 0
    return _decided(entry, len(before), level, improved=grew != (metric == "steps"))


def fewest_pairs(level: float) -> int:
    """Below this many, no result is significant even if every pair moves the same way."""
    return next(count for count in range(1, 100) if 2 * 0.5**count < level)


def _changes(before: Sequence[float], after: Sequence[float]) -> list[float]:
    # Rounded, so that equal changes rank as ties.
    return [round(new - old, 9) for old, new in zip(before, after, strict=True)]


def _entry(
    metric: Literal["success", "evaluator_score", "steps"],
    before: Sequence[float],
    after: Sequence[float],
) -> SignificanceEntry:
    changes = _changes(before, after)
    return {
        "metric": metric,
        "test": "mcnemar" if metric == "success" else "wilcoxon",
        "before": fmean(before),
        "after": fmean(after),
        "rose": sum(change > 0 for change in changes),
        "fell": sum(change < 0 for change in changes),
        "p": None,
        "effect": None,
        "difference": "not-computed",
    }


def _decided(
    entry: SignificanceEntry, pairs: int, level: float, improved: bool
) -> SignificanceEntry:
    p, moved = entry["p"], entry["rose"] + entry["fell"]
    difference: Difference = "same"
    if pairs < fewest_pairs(level) or 0 < moved < fewest_pairs(level):
        difference = "too-few"
    elif p is None:
        difference = "not-computed"
    elif p < level:
        difference = "better" if improved else "worse"
    # Few digits, so that the report is the same on every build of SciPy.
    return {**entry, "p": None if p is None else float(f"{p:.6g}"), "difference": difference}
