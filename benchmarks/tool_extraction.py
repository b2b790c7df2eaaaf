"""Compares the tools read from a server's source with those that it is known to have.

    python benchmarks/tool_extraction.py SERVERS.tsv --clones FOLDER
    python benchmarks/tool_extraction.py LISTINGS CHECKOUT

The table has the columns `repo` (owner/name), `commit`, `language` and `tools` (joined by ";").
`--clones` is as in history.py. Only source is read, and no saved list of tools. The baseline takes
the quoted word after `tool(` or `name`, and the function under a tool's decorator.

The second form also compares descriptions and parameters. LISTINGS holds the live NAME.json of each
reference server, and CHECKOUT is modelcontextprotocol/servers.
"""

import argparse
import re
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from breaking_commits import names_in, stand_in_for_missing_files
from history import CouldNotRun, check_out, find_clones, in_checkouts, read_table

from skillguard.core.problems import BadFile
from skillguard.core.settings import Settings
from skillguard.features.servers.run.versions import declared_in
from skillguard.files.worktree import WorkTree
from skillguard.subjects.source.files import SOURCE_SUFFIXES, is_left_out, read_source
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.workspace.request import Request
from skillguard.workspace.workspace import Workspace

SERVERS = ("filesystem", "memory", "git", "time", "everything")
NAIVE = re.compile(r"""(?i)(?:tool\(|\bname ?[:=])\s*["']([\w.-]+)["']|\.tool\b.*\n.*def (\w+)""")
COLUMNS = ("tools", "found", "schema read", "others", "baseline found", "baseline others")


def searched_for(tree: WorkTree) -> set[str]:
    names = set()
    for path in tree.files:
        with suppress(BadFile):
            if path.endswith(SOURCE_SUFFIXES) and not is_left_out(path):
                names.update(map("".join, NAIVE.findall(read_source(tree, path).text)))
    return names


def compare_with_table(table: Path, clones: list[Path]) -> None:
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row, folder in in_checkouts(read_table(table), find_clones(clones)):
        known, tools, naive = set(names_in(row)), [], set()
        try:
            stand_in_for_missing_files(folder, row["commit"])
            check_out(folder, row["commit"])
            tree = WorkTree(str(folder))
            tools = declared_in(Workspace(tree, Settings(), Request(), [""])).source
            naive = searched_for(tree)
        except CouldNotRun as problem:
            print(f"{row['repo']} could not be read: {problem}")
        read = {tool.name for tool in tools}
        whole = {tool.name for tool in tools if "input_schema" not in tool.unknown}
        sets = (known, known & read, known & whole, read - known, known & naive, naive - known)
        for group in (row["language"], "all"):
            totals[group].update(dict(zip(COLUMNS, map(len, sets), strict=True)))
        print(f"{row['repo']} {len(known & read)} of {len(known)}", flush=True)
        for label, names in (("missed", known - read), ("others", read - known)):
            if names:
                print(f"    {len(names)} {label}: {' '.join(sorted(names)[:8])}")
    print(f"\n| Language | {' | '.join(COLUMNS)} | share found |\n{'|---' * (len(COLUMNS) + 2)}|")
    for group, counts in sorted(totals.items(), key=lambda each: (each[0] == "all", each[0])):
        cells = " | ".join(str(counts[column]) for column in COLUMNS)
        print(f"| {group} | {cells} | {counts['found'] / max(counts['tools'], 1):.1%} |")


def compare_with_listings(folder: Path, checkout: Path) -> None:
    listings = ToolFinder(WorkTree(str(folder)))
    print("server       live  found  same description  same parameters  only in source")
    for server in SERVERS:
        live = listings.tools_in(f"{server}.json")
        finder = ToolFinder(WorkTree(str(checkout / "src" / server)))
        read = {tool.name: tool for path in finder.tree.files for tool in finder.tools_in(path)}
        pairs = [(tool, read[tool.name]) for tool in live if tool.name in read]
        described = sum(one.description == other.description for one, other in pairs)
        alike = sum(
            [(each.name, each.required) for each in one.parameters]
            == [(each.name, each.required) for each in other.parameters]
            for one, other in pairs
        )
        extra = len(read) - len(pairs)
        print(f"{server:11} {len(live):5} {len(pairs):6} {described:17} {alike:16} {extra:15}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("known", type=Path, help="the table, or LISTINGS")
    parser.add_argument("checkout", type=Path, nargs="?")
    parser.add_argument("--clones", type=Path, action="append")
    options = parser.parse_args()
    if options.checkout:
        compare_with_listings(options.known, options.checkout)
    elif options.clones:
        compare_with_table(options.known, options.clones)
    else:
        parser.error("give --clones with a table, or CHECKOUT with LISTINGS")


if __name__ == "__main__":
    main()
