"""Compares the tools read from a server's source with those that it lists live.

    python benchmarks/tool_extraction.py LISTINGS CHECKOUT

LISTINGS holds NAME.json for each server, and CHECKOUT is modelcontextprotocol/servers.
"""

import argparse
from pathlib import Path

from skillguard.files.worktree import WorkTree
from skillguard.subjects.tools.finder import ToolFinder

SERVERS = ("filesystem", "memory", "git", "time", "everything")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listings")
    parser.add_argument("checkout", type=Path)
    arguments = parser.parse_args()
    listings = ToolFinder(WorkTree(arguments.listings))
    print("server       live  found  same description  same parameters  only in source")
    for server in SERVERS:
        live = listings.tools_in(f"{server}.json")
        finder = ToolFinder(WorkTree(str(arguments.checkout / "src" / server)))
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


if __name__ == "__main__":
    main()
