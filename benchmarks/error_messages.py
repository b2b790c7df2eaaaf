"""Scores the error-message classifier against labels.

    python benchmarks/error_messages.py LABELLED.jsonl... [--misses]

Each row has `text` and true or false for `problem`, `input`, `detail`, `recovery` and `leak`.
"""

import argparse
import json
from pathlib import Path

from skillguard.features.errors.model import ELEMENTS
from skillguard.features.errors.wording.assess import assess
from skillguard.text.numbers import decimal, ratio


def score(path: Path, show_misses: bool) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]
    results = [assess(row["text"]) for row in rows]
    print(f"{path.name}: {len(rows)} messages")
    for label in (*ELEMENTS, "leak"):
        pairs = [
            (row[label], bool(getattr(result, "leaks" if label == "leak" else label)), row["text"])
            for row, result in zip(rows, results, strict=True)
            if label in row
        ]
        positives = [said for truth, said, _ in pairs if truth]
        negatives = [said for truth, said, _ in pairs if not truth]
        recall, alarms = (ratio(sum(group), len(group)) for group in (positives, negatives))
        balanced = None if recall is None or alarms is None else (recall + 1 - alarms) / 2
        print(
            f"  {label:9} balanced accuracy {decimal(balanced)}, "
            f"found {sum(positives)}/{len(positives)}, "
            f"false alarms {sum(negatives)}/{len(negatives)}"
        )
        for truth, said, text in pairs:
            if show_misses and truth != said:
                print(f"      {'missed' if truth else 'false '} {text[:150]!r}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Score the error-message classifier.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    arguments = parser.parse_args()
    for file in arguments.files:
        score(file, arguments.misses)
