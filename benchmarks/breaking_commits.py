"""Replays labelled commits of MCP servers: is each break reported, and does safe work pass?

    python benchmarks/breaking_commits.py COMMITS.tsv --clones FOLDER

The table has the columns `repo` (owner/name), `commit`, `language`, `breaks` ("yes" or "no"),
`tools` (those that break, joined by ";") and `what`. `--clones` is a folder of clones named
owner+name, or a table with the columns `repo` and `git_dir`; the clones are only read.

Each commit is checked against its first parent. A break counts as blocked or warned of when a
`server-breaking-change` names one of its tools. A safe commit counts as blocked on any new error,
whatever its rule. The baseline blocks each commit that deletes a line of source outside the tests.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import Any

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
OUTCOMES = ("blocked", "warned", "passed", "failed")


def names_in(row: Row) -> list[str]:
    return [name.strip() for name in (row.get("tools") or "").split(";") if name.strip()]


def label_of(row: Row) -> str:
    return {"yes": "break", "no": "safe"}[row["breaks"].strip().lower()]


def stand_in_for_missing_files(folder: Path, *commits: str) -> None:
    """A mirror may lack the largest files. In this scratch clone they read as empty."""
    listed = git(folder, "rev-list", "--objects", "--no-walk", "--missing=print", *commits)
    for missing in re.findall(r"(?m)^\?(\w+)", listed):
        empty = git(folder, "hash-object", "-w", "/dev/null")
        git(folder, "update-ref", f"refs/replace/{missing}", empty)


def new_findings(folder: Path, skillguard: str) -> list[dict[str, Any]]:
    report = run(folder, skillguard, "check", "--base", "HEAD^", "--format", "json")
    new = [each for each in report["findings"] if each.get("new") and each["severity"] != "info"]
    said = [each for each in new if each["rule"] == RULE or each["severity"] == "error"]
    return sorted(said, key=lambda each: each["severity"])


def is_about(finding: dict[str, Any], name: str) -> bool:
    """A prefix that is set at run time shows as an ellipsis."""
    openings = (f"for `{name}`", f"for `…{name}`")
    return finding["rule"] == RULE and finding["message"].startswith(openings)


def outcome_of(row: Row, said: list[dict[str, Any]]) -> str:
    if label_of(row) == "break":
        said = [each for each in said if each["rule"] == RULE]
        if names := names_in(row):
            said = [each for each in said if any(is_about(each, name) for name in names)]
    levels = {each["severity"] for each in said}
    return "blocked" if "error" in levels else "warned" if levels else "passed"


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
    named: list[bool] = []
    blocked_by: Counter[str] = Counter()
    for row, folder in in_checkouts(rows, find_clones(options.clones)):
        label = label_of(row)
        try:
            stand_in_for_missing_files(folder, row["commit"], row["commit"] + "^")
            check_out(folder, row["commit"])
            said = new_findings(folder, options.skillguard)
            outcome = outcome_of(row, said)
            counts["baseline", label, "blocked" if deletes_source(folder) else "passed"] += 1
        except CouldNotRun as problem:
            outcome, said = "failed", []
            print(problem)
        counts.update((group, label, outcome) for group in (row["language"], "all"))
        unnamed = [name for name in names_in(row) if not any(is_about(e, name) for e in said)]
        if label == "break":
            named += (name not in unnamed for name in names_in(row))
        else:
            blocked_by.update({each["rule"] for each in said if each["severity"] == "error"})
        print(row["repo"], row["commit"][:12], label, outcome, row.get("what") or "", flush=True)
        if label == "break" and unnamed:
            print(f"    not named: {' '.join(unnamed)}")
        for each in said[:4]:
            print(f"    {each['severity']} {each['rule']} {each['path']}: {each['message'][:170]}")
    print(f"\n| Commits | Label | {' | '.join(OUTCOMES)} |\n|---|---|---|---|---|---|")
    for group in (*sorted({row["language"] for row in rows}), "all", "baseline"):
        for label in ("break", "safe"):
            cells = " | ".join(str(counts[group, label, outcome]) for outcome in OUTCOMES)
            print(f"| {group} | {label} | {cells} |")
    print(f"\n{sum(named)} of {len(named)} broken tools are named.")
    for rule, commits in blocked_by.most_common():
        print(f"Safe commits blocked by {rule}: {commits}")


if __name__ == "__main__":
    main()
