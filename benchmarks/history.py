"""Replays real commits: are the faults that maintainers fixed caught, and does good work pass?

    python benchmarks/history.py fixes FIXES.tsv --clones FOLDER [--peers FOLDER]
    python benchmarks/history.py merged MERGED.tsv --clones FOLDER

Both tables have the columns `repo` (owner/name) and `commit`. `--clones` is a folder of clones
named owner+name, or a table with the columns `repo` and `git_dir`; the clones are only read.
`--peers` holds the programs agnix and skillsaw.

A fix counts as a candidate when an error or warning is on its parent and gone after it. Whether
that finding is about the fault takes reading, so each is printed. Two optional columns narrow the
search: `files` (joined by ";") and `must_mention` (phrases joined by "," or " or ").
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

SKILLGUARD = Path(sys.executable).with_name("skillguard")
Row = dict[str, str]


class Said(NamedTuple):
    severity: str
    rule: str
    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.severity} {self.rule} {self.path}: {self.message[:200]}"


class CouldNotRun(Exception):
    pass


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def find_clones(places: list[Path]) -> dict[str, Path]:
    clones: dict[str, Path] = {}
    for place in places:
        if place.is_dir():
            clones |= {clone.name.replace("+", "/", 1): clone for clone in place.iterdir()}
        else:
            clones |= {row["repo"]: Path(row["git_dir"]) for row in read_table(place)}
    return clones


def git(folder: Path, *arguments: str | Path) -> str:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True)
    if done.returncode:
        raise CouldNotRun(done.stderr.strip()[:200])
    return done.stdout.strip()


def check_out(folder: Path, commit: str) -> None:
    """Goes on without the largest files, which a mirror may lack."""
    git(folder, "update-ref", "--no-deref", "HEAD", git(folder, "rev-parse", f"{commit}^0"))
    try:
        git(folder, "reset", "-q", "--hard")
    except CouldNotRun:
        git(folder, "read-tree", "HEAD")
        subprocess.run(["git", "-C", folder, "checkout-index", "-afq"], capture_output=True)
    git(folder, "clean", "-qffdx")


def in_checkouts(rows: list[Row], clones: dict[str, Path]) -> Iterator[tuple[Row, Path]]:
    """One work tree for each repository, so that a step writes only the files that differ."""
    for repo, its_rows in groupby(sorted(rows, key=lambda r: r["repo"]), lambda r: r["repo"]):
        if repo not in clones:
            sys.exit(f"--clones has no clone of {repo}.")
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, repo.partition("/")[2])
            git(Path(scratch), "clone", "-q", "--shared", "-n", clones[repo].resolve(), folder)
            yield from ((row, folder) for row in its_rows)


def run(folder: Path, *command: str | Path) -> Any:
    environment = os.environ | {"SKILLGUARD_CACHE_DIR": str(folder.parent / ".cache")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    try:
        return json.loads(done.stdout)
    except ValueError:
        raise CouldNotRun(done.stderr.strip()[-200:]) from None


def findings(tool: str, folder: Path, options: argparse.Namespace, *more: str) -> list[Said]:
    """The errors and warnings, without those that the base had."""
    if tool == "agnix":
        found = run(folder, options.peers / tool, "--format", "json", ".")["diagnostics"]
        keys = ("level", "rule", "file", "message")
    elif tool == "skillsaw":
        found = run(folder, options.peers / tool, "lint", "--format", "json", ".")["violations"]
        keys = ("severity", "rule_id", "file_path", "message")
    else:
        command = (options.skillguard, options.command, "--format", "json", *more)
        found = run(folder, *command, *options.flags.split())["findings"]
        keys = ("severity", "rule", "path", "message")
    said = (Said(*(str(each[key]) for key in keys)) for each in found if each.get("new", True))
    return [each for each in said if each.severity in ("error", "warning")]


def mended(before: list[Said], after: list[Said]) -> list[Said]:
    """A finding whose numbers alone have changed, such as a line or a count, is still there."""
    left = Counter(re.sub(r"\d+", "", str(said)) for said in after)
    gone = []
    for said in before:
        key = re.sub(r"\d+", "", str(said))
        left[key] -= 1
        if left[key] < 0:
            gone.append(said)
    return gone


def relevance(said: Said, row: Row) -> int:
    """One for lying in or naming a file of the fault, and two for using its words."""
    text = f"{said.rule} {said.path} {said.message}".lower()
    files = filter(None, (row.get("files") or "").lower().split(";"))
    phrases = filter(None, re.split(r",\s*| or ", (row.get("must_mention") or "").lower()))
    return any(file in text for file in files) + 2 * any(phrase in text for phrase in phrases)


def replay_fixes(steps: Iterator[tuple[Row, Path]], options: argparse.Namespace) -> None:
    tools = ["skillguard", *(["agnix", "skillsaw"] if options.peers else [])]
    counts: Counter[tuple[str, str]] = Counter()
    total = 0
    for row, folder in steps:
        total += 1
        print(f"\n{row['repo']} {row['commit'][:12]} {row.get('fault', '')}", flush=True)
        for tool in tools:
            try:
                check_out(folder, row.get("parent") or row["commit"] + "^")
                before = findings(tool, folder, options)
                check_out(folder, row["commit"])
                gone = mended(before, findings(tool, folder, options))
            except CouldNotRun as problem:
                counts[tool, "failed"] += 1
                print(f"  {tool}: could not run: {problem}")
                continue
            gone.sort(key=lambda said: -relevance(said, row))
            named = bool(gone) and relevance(gone[0], row) >= 2
            counts.update({(tool, "gone"): int(bool(gone)), (tool, "named"): int(named)})
            print(f"  {tool}: {'named' if named else 'candidate' if gone else 'missed'}")
            show(gone, options.show)
    print(f"\n| Of {total} fixes | A finding went | It has the fault's words | Could not run |")
    print("|---|---|---|---|")
    for tool in tools:
        cells = " | ".join(str(counts[tool, column]) for column in ("gone", "named", "failed"))
        print(f"| {tool} | {cells} |")


def replay_merged(steps: Iterator[tuple[Row, Path]], options: argparse.Namespace) -> None:
    outcomes: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    for row, folder in steps:
        try:
            check_out(folder, row["commit"])
            new = sorted(findings("skillguard", folder, options, "--base", "HEAD^"))
        except CouldNotRun as problem:
            outcomes["could not run"] += 1
            print(f"{row['repo']} {row['commit'][:12]} could not run: {problem}")
            continue
        outcome = "quiet" if not new else "blocked" if new[0].severity == "error" else "warned"
        outcomes[outcome] += 1
        rules.update({f"{said.severity} {said.rule}" for said in new})
        print(f"{row['repo']} {row['commit'][:12]} {outcome}", flush=True)
        show(new, options.show)
    print(f"\nOf {outcomes.total()} commits:", ", ".join(f"{n} {o}" for o, n in outcomes.items()))
    for rule, commits in rules.most_common():
        print(f"{commits:4} {rule}")


def show(found: list[Said], each_rule: int) -> None:
    seen: Counter[str] = Counter()
    for said in found:
        seen[said.rule] += 1
        if seen[said.rule] <= each_rule:
            print(f"    {said}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("kind", choices=("fixes", "merged"))
    add("table", type=Path)
    add("--clones", type=Path, action="append", required=True)
    add("--peers", type=lambda path: Path(path).resolve())
    add("--only", default="", metavar="REGEX", help="replay the rows that match")
    add("--command", choices=("check", "lint"), default="check", help="lint is quicker")
    add("--flags", default="", help="more flags for skillguard: --flags='--select plugins'")
    add("--skillguard", default=SKILLGUARD, help="another build to measure")
    add("--show", type=int, default=2, metavar="N", help="findings to print for each rule")
    options = parser.parse_args()
    rows = [r for r in read_table(options.table) if re.search(options.only, "\t".join(r.values()))]
    replay = replay_fixes if options.kind == "fixes" else replay_merged
    replay(in_checkouts(rows, find_clones(options.clones)), options)


if __name__ == "__main__":
    main()
