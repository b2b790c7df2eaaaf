"""Fits the lexical router's weights, and scores it leaving one repository out.

pip install scikit-learn
python benchmarks/trigger_fit.py DATA
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from trigger_data import repositories

from skillguard.features.triggers.lexical import WEIGHTS, Features, probability
from skillguard.features.triggers.metrics import gates, tally
from skillguard.features.triggers.run.routers import Routing
from skillguard.features.triggers.settings import TriggersSettings


class Row(NamedTuple):
    repository: str
    skill: str
    expected: bool
    features: Features


def fit(rows: Sequence[Row]) -> Features:
    model = LogisticRegression(C=30, class_weight="balanced", solver="newton-cholesky")
    model.fit([row.features[1:] for row in rows], [row.expected for row in rows])
    return Features(*(round(float(w), 2) for w in (*model.intercept_, *model.coef_[0])))


def summary(label: str, scored: Sequence[tuple[Row, float]]) -> str:
    by_skill = defaultdict(list)
    for row, score in scored:
        by_skill[row.repository, row.skill].append((row.expected, score))
    aucs = [
        roc_auc_score(*zip(*pairs, strict=True))
        for pairs in by_skill.values()
        if len({expected for expected, _ in pairs}) == 2
    ]
    passing = fmean(
        all(
            gate.passed
            for gate in gates(tally((e, s >= 0.5) for e, s in pairs), TriggersSettings())
        )
        for pairs in by_skill.values()
    )
    matrix = tally((row.expected, score >= 0.5) for row, score in scored)
    precision, recall, tnr = (matrix.rate(name) or 0.0 for name in ("precision", "recall", "tnr"))
    return (
        f"{label:48} {len(by_skill):4} {len(scored):5}  {(recall + tnr) / 2:.3f}  {fmean(aucs):.3f}"
        f"  {precision:.2f}  {recall:.2f}  {1 - tnr:.2f}  {passing:4.0%}"
    )


def main(data: str) -> None:
    rows = []
    for name, workspace, sets in repositories(data):
        routing = Routing(workspace)
        rows += [
            Row(name, path, query.expected, routing.lexical.features(path, query.text)[0])
            for path, queries in sets.items()
            if routing.skills[path].model_invocable
            for query in queries.queries
        ]
    print(f"{'left out':46} skills     n   bal.    AUC     P     R   FPR  pass")
    scored = []
    for name in sorted({row.repository for row in rows}):
        others = [row for row in rows if row.repository != name]
        weights = fit(others) if others else WEIGHTS
        own = [(r, probability(r.features, weights)) for r in rows if r.repository == name]
        print(summary(name, own))
        scored += own
    print(summary("all, each left out in turn", scored))
    print(summary("all, shipped weights", [(row, probability(row.features)) for row in rows]))
    print(f"fitted on everything: {fit(rows)}")


if __name__ == "__main__":
    main(sys.argv[1])
