"""Replays labelled commits of MCP servers: is each break reported, and does safe work pass?

    python benchmarks/tool_breaks.py benchmarks/tool_break_commits.tsv --clones FOLDER

The table has the columns `repo` (owner/name), `language`, `commit`, `label` ("break" or "safe")
and `tools` (those that break, joined by commas). `--clones` is a folder of clones named
owner+name, or a table with the columns `repo` and `git_dir`; the clones are only read.

Each commit is checked against its parent. A break counts as reported when a
`server-breaking-change` names one of its tools. A safe commit counts as blocked on any new error.
The baseline blocks each commit that deletes a line of source outside the tests.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from history import (
    SKILLGUARD,
    CouldNotRun,
    Row,
    check_out,
    find_clones,
    git,
    in_checkouts,
    read_table,
    run,
)

from skillguard.subjects.source.files import SOURCE_SUFFIXES, is_left_out

RULE = "server-breaking-change"


def outcome_of(row: Row, folder: Path, skillguard: str) -> tuple[str, list[dict]]:
    report = run(folder, skillguard, "check", "--base", "HEAD^", "--format", "json")
    new = [each for each in report["findings"] if each.get("new") and each["severity"] != "info"]
    said = [each for each in new if each["rule"] == RULE or each["severity"] == "error"]
    counted = said
    if row["label"] == "break":
        names = [f"for `{name.strip()}`" for name in row["tools"].split(",")]
        counted = [f for f in said if f["rule"] == RULE and f["message"].startswith(tuple(names))]
    levels = {each["severity"] for each in counted}
    return "blocked" if "error" in levels else "warned" if levels else "passed", said


def deletes_source(folder: Path) -> bool:
    rows = git(folder, "diff", "--numstat", "--no-renames", "HEAD^", "HEAD").splitlines()
    return any(
        deleted != "0" and path.endswith(SOURCE_SUFFIXES) and not is_left_out(path)
        for _, deleted, path in (row.split("\t") for row in rows)
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("table", type=Path)
    parser.add_argument("--clones", type=Path, action="append", required=True)
    parser.add_argument("--only", default="", metavar="REGEX", help="replay the rows that match")
    parser.add_argument("--skillguard", default=SKILLGUARD, help="another build to measure")
    options = parser.parse_args()
    rows = [r for r in read_table(options.table) if re.search(options.only, "\t".join(r.values()))]
    counts: Counter[tuple[str, str, str]] = Counter()
    for row, folder in in_checkouts(rows, find_clones(options.clones)):
        try:
            check_out(folder, row["commit"])
            outcome, said = outcome_of(row, folder, options.skillguard)
            naive = "blocked" if deletes_source(folder) else "passed"
            counts["baseline", row["label"], naive] += 1
        except CouldNotRun as problem:
            outcome, said = "failed", []
            print(problem)
        counts.update((group, row["label"], outcome) for group in (row["language"], "all"))
        print(row["repo"], row["commit"][:12], row["label"], outcome, flush=True)
        for each in said[:4]:
            print(f"    {each['severity']} {each['rule']} {each['path']}: {each['message'][:170]}")
    outcomes = ("blocked", "warned", "passed", "failed")
    print(f"\n| Commits | Label | {' | '.join(outcomes)} |\n|---|---|---|---|---|---|")
    for group in (*sorted({row["language"] for row in rows}), "all", "baseline"):
        for label in ("break", "safe"):
            cells = " | ".join(str(counts[group, label, outcome]) for outcome in outcomes)
            print(f"| {group} | {label} | {cells} |")


if __name__ == "__main__":
    main()
