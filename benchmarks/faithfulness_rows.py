"""Prints labelled rows for faithfulness.py, leaving out all evidence that a sample holds.

    python benchmarks/faithfulness_rows.py QUINTD_CLONE BEGIN_CLONE SAMPLE.jsonl > FOLDER/rows.jsonl

The clones are of github.com/kasnerz/quintd and github.com/google/BEGIN-dataset.
"""

import csv
import json
import sys
from functools import cache
from pathlib import Path

DOMAINS = ("gsmarena", "ice_hockey", "owid", "wikidata")
INCORRECT_OR_NOT_CHECKABLE = {0, 1}


def json_lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


@cache
def generated(folder, domain, model):
    path = folder / f"outputs/test/{domain}/default/{model}.json"
    return json.loads(path.read_text(encoding="utf-8"))["generated"]


def quintd(clone):
    """Faithful: marked fully correct, with no span. Other borderline rows are left out."""
    folder = clone / "data/quintd-1"
    for path in sorted(folder.glob("annotations/human/*.jsonl")):
        for row in json_lines(path):
            spans = {span["type"] for span in row["annotations"]}
            faithful = row["flags"]["is_fully_correct"] and not spans
            clear = faithful or spans & INCORRECT_OR_NOT_CHECKABLE
            if clear and row["dataset"] in DOMAINS and not row["flags"]["is_off_topic"]:
                output = generated(folder, row["dataset"], row["model"])[row["table_idx"]]
                prompt = (
                    output["in"] if isinstance(output["in"], str) else output["in"][-1]["content"]
                )
                evidence = prompt.split("```")[1].strip()
                yield f"quintd/{row['dataset']}", evidence, output["out"], faithful


def begin(clone):
    with (clone / "wow/begin_test_wow.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if (label := row["begin_label"]) != "Generic":
                yield "begin/wow", row["knowledge"], row["response"], label == "Fully attributable"


def main(quintd_clone, begin_clone, sample):
    seen = {row["evidence"].strip().lower() for row in json_lines(sample)}
    for row in (*quintd(quintd_clone), *begin(begin_clone)):
        if row[1].strip().lower() not in seen:
            print(
                json.dumps(
                    dict(zip(("source", "evidence", "response", "faithful"), row, strict=True))
                )
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
