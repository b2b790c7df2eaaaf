"""Measures the constraint extractor and the judge against labelled skill and trace pairs.

    python benchmarks/coverage_accuracy.py pairs FOLDER [--misses]
    python benchmarks/coverage_accuracy.py sample FOLDER [--seed N]

`pairs` reads FOLDER/*/{SKILL.md,trace.jsonl,labels.json}. A label is found when a constraint
spans its line; of several, the one closest in wording is its match. `sample` prints 100 random
constraints of the skills under FOLDER, to be labelled real or not.
"""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from skillguard.features.coverage.judge import judge_events
from skillguard.files.worktree import WorkTree
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.reader import TraceReader
from skillguard.text.numbers import percent, ratio, wilson_interval
from skillguard.text.words import stems
from skillguard.workspace.skills import read_skill


def load(folder):
    tree = WorkTree(str(folder))
    skill = read_skill(tree, "SKILL.md")
    return tree, skill, extract_constraints(tree, skill).constraints


def match(label, constraints):
    wording = set(stems(f"{label.get('condition', '')} {label.get('behaviour', '')}"))
    return max(
        (c for c in constraints if c.path == "SKILL.md" and c.line <= label["line"] <= c.end_line),
        key=lambda c: (
            c.forbids == (label["kind"] == "must-not"),
            len(wording.intersection(stems(c.text))),
        ),
        default=None,
    )


def score_pair(folder, show_misses):
    tree, skill, constraints = load(folder)
    events = list(TraceReader(tree, "trace.jsonl", KnownSkills([skill])))
    verdicts = judge_events(constraints, skill.path, events)
    loading = [event for event in events if event.kind in ("user", "load", "echo", "context")]
    counts = Counter(load_only=exercised(judge_events(constraints, skill.path, loading)))
    for label in json.loads((folder / "labels.json").read_text(encoding="utf-8"))["constraints"]:
        counts["labels"] += 1
        constraint = match(label, constraints)
        if constraint is None:
            if show_misses:
                print(f"  not found: line {label['line']}")
            continue
        verdict = verdicts[constraint.id]
        agrees = verdict.exercised == label["covered"]
        counts.update(["found", verdict.evidence, *["agree", f"agree {verdict.evidence}"] * agrees])
        counts["over"] += verdict.exercised and not agrees
        counts["no trace"] += (constraint.kind != "branch") == label["covered"]
        if show_misses and not agrees:
            what = constraint.predicate[:110]
            print(f"  {label['line']}: {verdict.status} ({verdict.reason}) {what}")
    return counts


def exercised(verdicts):
    return sum(verdict.exercised for verdict in verdicts.values())


def covered_by_other_traces(folder, others):
    _, skill, constraints = load(folder)
    readers = (TraceReader(WorkTree(str(o)), "trace.jsonl", KnownSkills([skill])) for o in others)
    return sum(exercised(judge_events(constraints, skill.path, reader)) for reader in readers)


def share(part, whole):
    low, high = wilson_interval(part, whole) or (None, None)
    return f"{part}/{whole} = {percent(ratio(part, whole))} ({percent(low)} to {percent(high)})"


def pairs(root, show_misses):
    folders = sorted(path.parent for path in root.glob("*/labels.json"))
    total = Counter()
    for folder in folders:
        counts = score_pair(folder, show_misses)
        print(f"{folder.name}: {counts['labels']} labels, {counts['found']} found, ", end="")
        print(f"{counts['agree']} agree")
        total.update(counts)
    print("extraction recall     ", share(total["found"], total["labels"]))
    print("exercised agreement   ", share(total["agree"], total["found"]))
    for grade in ("measured", "estimated"):
        print(f"  where {grade:<14}", share(total[f"agree {grade}"], total[grade]))
    print("  wrongly exercised   ", total["over"])
    print("without the trace     ", share(total["no trace"], total["found"]))
    print("exercised by load only", total["load_only"])
    if not show_misses:
        crossed = (covered_by_other_traces(f, [o for o in folders if o != f]) for f in folders)
        print("by other pairs' traces", sum(crossed))


def sample(root, seed):
    folders = sorted(path.parent for path in root.rglob("SKILL.md"))
    found = [(folder.name, c) for folder in folders for c in load(folder)[2]]
    print(f"{len(found)} constraints in {len(folders)} skills")
    for name, c in random.Random(seed).sample(found, min(100, len(found))):
        print(f"{name}/{c.path}:{c.line}\t{c.predicate}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=("pairs", "sample"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.what == "pairs":
        pairs(arguments.folder, arguments.misses)
    else:
        sample(arguments.folder, arguments.seed)
