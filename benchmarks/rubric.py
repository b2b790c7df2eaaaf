"""Fits the description rubric to a jury's scores, and measures it on servers left out of the fit.

    python benchmarks/rubric.py DATA CHECKOUTS [--write | --unseen]

DATA holds labelled.jsonl: one tool a line, with `server`, `name`, `description` and `scores`.
CHECKOUTS holds the repositories of rubric_labels/, each at its commit in a folder OWNER+NAME.
The fit is to DATA and development.tsv; --write saves it as the rubric's fitted.py.
--unseen scores the saved fit on unseen.tsv. Do not develop against that score.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from rubric_filler import fillers, paddings
from rubric_tools import labelled_tools
from scipy.optimize import minimize
from scipy.special import expit

from skillguard.features.tools.rubric import score as scoring
from skillguard.features.tools.rubric.fitted import SCALES
from skillguard.features.tools.rubric.reading import Reading, read_description
from skillguard.features.tools.rubric.score import SMELL_BELOW, Scale, ceiling, prose_scores

FEATURES = {
    "purpose": ("facts", "prose_facts", "returns"),
    "guidelines": ("usage", "directions", "boundaries", "prose_facts"),
    "limitations": ("limits", "facts", "prose_facts"),
    "parameters": ("parameters", "parameter_size", "parameter_detail"),
    "examples": ("prose_size", "size", "prose_facts", "returns"),
    "length": ("size", "facts"),
}
PADDED = ("purpose", "guidelines", "limitations", "parameters")
PENALTY = 0.001
FOLDS = 10
BLUR = 0.25


class Row(NamedTuple):
    server: str
    name: str
    description: str
    jury: dict[str, float]
    reading: Reading


def load(folder: Path, checkouts: Path) -> list[Row]:
    lines = (folder / "labelled.jsonl").read_text(encoding="utf-8").splitlines()
    published = map(json.loads, filter(None, lines))
    return as_rows([*published, *labelled_tools("development", checkouts)])


def as_rows(labelled: Iterable[dict[str, Any]]) -> list[Row]:
    return [
        Row(
            r["server"],
            r["name"],
            r["description"],
            r["scores"],
            read_description(r["name"], r["description"]),
        )
        for r in labelled
    ]


def fit(rows: list[Row]) -> dict[str, Scale]:
    features = [row.reading.features() for row in rows]
    return {component: fit_component(rows, features, component) for component in FEATURES}


def fit_component(rows: list[Row], features: list[dict[str, float]], component: str) -> Scale:
    """Logistic regression on smell or pass, with both classes weighted alike.

    No weight may be negative, so saying more never costs a point. The steps between the other
    scores are cuts on the same sum.
    """
    names = FEATURES[component]
    x = np.array([[each[name] for name in names] for each in features])
    jury = np.array([row.jury[component] for row in rows])
    passes = jury >= SMELL_BELOW
    share = np.where(passes, 0.5 / passes.sum(), 0.5 / (~passes).sum())
    share *= [ceiling(row.reading, component) >= SMELL_BELOW for row in rows]
    # A mean of 2.67 or 3.0 is a split jury, and tells less than a 1 or a 5.
    target = expit((jury - 2.83) * 8)

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        weights, total = theta[:-1], x @ theta[:-1] - theta[-1]
        error = share * (expit(total) - target)
        value = share @ (np.logaddexp(0, total) - target * total) + PENALTY * weights @ weights
        return value, np.append(x.T @ error + 2 * PENALTY * weights, -error.sum())

    bounds = [(0, None)] * len(names) + [(None, None)]
    theta = minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=bounds).x.round(2)
    totals = x @ theta[:-1]
    line = max(best_step(totals, passes, share), 0.5)
    even = np.ones(len(rows))
    two, four, five = (best_step(totals, jury >= edge, even) for edge in (1.5, 3.5, 4.5))
    four = max(four, line + 0.5)
    steps = (max(min(two, line - 0.5), 0.01), line, four, max(five, four + 0.5))
    weights = {name: float(weight) for name, weight in zip(names, theta, strict=False) if weight}
    return Scale(weights, tuple(round(step, 2) for step in steps))


def best_step(totals: np.ndarray, above: np.ndarray, cost: np.ndarray) -> float:
    """The cut with the least cost of errors, blurred so that it keeps clear of the tools seen."""
    cuts = np.linspace(totals.min(), totals.max(), 300)
    passed = expit((totals - cuts[:, None]) / BLUR)
    return float(cuts[np.argmin(np.abs(passed - above) @ cost)])


def cross_validate(rows: list[Row]) -> list[dict[str, int]]:
    """Each tool is scored by a fit that saw no tool of its server."""
    servers = sorted({row.server for row in rows})
    fold = {server: place % FOLDS for place, server in enumerate(servers)}
    fits = [fit([row for row in rows if fold[row.server] != each]) for each in range(FOLDS)]
    return [prose_scores(row.reading, fits[fold[row.server]]) for row in rows]


def by_length(rows: list[Row], fitted_on: list[Row], component: str) -> float:
    """The trivial baseline's balanced accuracy: a description passes if it is long enough."""

    def accuracy(some: list[Row], cut: int) -> float:
        passes = np.array([row.jury[component] >= SMELL_BELOW for row in some])
        long = np.array([len(row.description) >= cut for row in some])
        return float(long[passes].mean() + (~long[~passes]).mean()) / 2

    return accuracy(rows, max(range(0, 1000, 10), key=lambda cut: accuracy(fitted_on, cut)))


def report_accuracy(rows: list[Row], scores: list[dict[str, int]], fitted_on: list[Row]) -> None:
    print(f"{len(rows)} tools of {len({row.server for row in rows})} servers")
    print(f"{'component':12} balanced  smells found  passes kept  mean error  length alone")
    balanced, trivial = [], []
    for component in FEATURES:
        pairs = [(r.jury[component], s[component]) for r, s in zip(rows, scores, strict=True)]
        found = mean(ours < SMELL_BELOW for jury, ours in pairs if jury < SMELL_BELOW)
        kept = mean(ours >= SMELL_BELOW for jury, ours in pairs if jury >= SMELL_BELOW)
        error = mean(abs(jury - ours) for jury, ours in pairs)
        balanced.append((found + kept) / 2)
        trivial.append(by_length(rows, fitted_on, component))
        figures = f"{balanced[-1]:8.3f} {found:13.3f} {kept:12.3f} {error:11.2f}"
        print(f"{component:12} {figures} {trivial[-1]:13.3f}")
    print(f"{'mean':12} {mean(balanced):8.3f} {mean(trivial):52.3f}")


def report_filler(rows: list[Row], scales: dict[str, Scale]) -> None:
    lifted: dict[str, int] = {}
    for row in rows:
        before = prose_scores(row.reading, scales)
        smells = [component for component in PADDED if before[component] < SMELL_BELOW]
        for kind, filler in fillers(row.name, row.description).items():
            after = [
                prose_scores(read_description(row.name, text), scales)
                for text in paddings(row.description, filler)
            ]
            rose = any(scores[component] >= SMELL_BELOW for scores in after for component in smells)
            lifted[kind] = lifted.get(kind, 0) + rose
    print("\nTools that filler lifts out of any of four smells, appended in any of three ways")
    for kind, count in lifted.items():
        print(f"{kind:28} {count / len(rows):6.1%}")


def write(scales: dict[str, Scale]) -> None:
    lines = [
        '"""Fitted by benchmarks/rubric.py to the jury of Hasan et al. and to our labels."""',
        "",
        "from skillguard.features.tools.rubric.score import Scale",
        "",
        "SCALES = {",
    ]
    for component, scale in scales.items():
        weights = [f'            "{name}": {weight},' for name, weight in scale.weights.items()]
        lines += [f'    "{component}": Scale(', "        {", *weights, "        },"]
        lines += [f"        {scale.steps},", "    ),"]
    Path(scoring.__file__).with_name("fitted.py").write_text("\n".join([*lines, "}", ""]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("checkouts", type=Path)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--write", action="store_true")
    mode.add_argument("--unseen", action="store_true")
    arguments = parser.parse_args()
    rows = load(arguments.data, arguments.checkouts)
    if arguments.unseen:
        unseen = as_rows(labelled_tools("unseen", arguments.checkouts))
        report_accuracy(unseen, [prose_scores(row.reading, SCALES) for row in unseen], rows)
        return
    report_accuracy(rows, cross_validate(rows), rows)
    scales = fit(rows)
    if arguments.write:
        write(scales)
    report_filler(rows, scales)


if __name__ == "__main__":
    main()
