"""Cross-validates the offline faithfulness check against human labels, and fits its limits.

    python benchmarks/faithfulness.py DATA_FOLDER

The folder holds JSON Lines files with `source`, `evidence`, `response` and `faithful`. The first
part of `source` names the data set. A response counts as faithful when every claim is supported.
"""

import json
import random
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from skillguard.features.evals.accuracy.claims import split_claims
from skillguard.features.evals.accuracy.sources import Sources
from skillguard.features.evals.accuracy.support import NEW_WORD_LIMITS, assess

FOLDS, SHUFFLES, LIMITS = 5, 20, range(13)


class Row(NamedTuple):
    source: list[str]
    evidence: str
    faithful: bool
    style: str
    has_conflict: bool
    most_new_words: int

    def passes(self, limit):
        return not self.has_conflict and self.most_new_words <= limit


def read(folder):
    for path in sorted(Path(folder).glob("*.jsonl")):
        for item in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            sources = Sources([item["evidence"]])
            claims = [assess(claim, sources) for claim in split_claims(item["response"])]
            yield Row(
                item["source"].split("/"),
                item["evidence"],
                item["faithful"],
                sources.style,
                any(claim.conflicts for claim in claims),
                max((len(claim.new_words) for claim in claims), default=0),
            )


def recalls(predictions):
    """The share of faithful responses passed, and of unfaithful ones caught."""
    hits = [
        [said == row.faithful for row, said in predictions if row.faithful == label]
        for label in (True, False)
    ]
    return [statistics.fmean(each) if each else 0.5 for each in hits]


def balanced_accuracy(predictions):
    return statistics.fmean(recalls(predictions))


def fit(rows):
    """For each style the best limit; of equals, the one with the fewest false alarms."""

    def best(style):
        own = [row for row in rows if row.style == style]
        return max(LIMITS, key=lambda n: (balanced_accuracy([(r, r.passes(n)) for r in own]), n))

    return {style: best(style) for style in NEW_WORD_LIMITS}


def cross_validate(rows, seed):
    """Responses to the same evidence stay in one fold."""
    groups = sorted({row.evidence for row in rows})
    random.Random(seed).shuffle(groups)
    fold_of = {evidence: index % FOLDS for index, evidence in enumerate(groups)}
    for fold in range(FOLDS):
        limits = fit([row for row in rows if fold_of[row.evidence] != fold])
        yield from ((r, r.passes(limits[r.style])) for r in rows if fold_of[r.evidence] == fold)


def by_part(predictions):
    parts = defaultdict(list)
    for row, said in predictions:
        for depth in (1, 2):
            parts["/".join(row.source[:depth])].append((row, said))
    return parts


def main(folder):
    rows = list(read(folder))
    validated = [by_part(cross_validate(rows, seed)) for seed in range(SHUFFLES)]
    shipped = by_part((row, row.passes(NEW_WORD_LIMITS[row.style])) for row in rows)
    print(f"fitted limits {fit(rows)}\nshipped limits {dict(NEW_WORD_LIMITS)}\n")
    print(f"{'part':20}{'rows':>6}{'cross-validated':>17}{'shipped':>9}{'passed':>8}{'caught':>8}")
    for part, predictions in sorted(shipped.items()):
        mean = statistics.fmean(balanced_accuracy(parts[part]) for parts in validated)
        passed, caught = recalls(predictions)
        print(
            f"{part:20}{len(predictions):6}{mean:17.3f}"
            f"{balanced_accuracy(predictions):9.3f}{passed:8.2f}{caught:8.2f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
