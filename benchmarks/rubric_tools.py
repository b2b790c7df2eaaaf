"""The tools that rubric_labels/ names, read from their repositories.

A label is a model's score from the description alone, on the scale of the published jury. The
descriptions belong to their authors, so only the labels are kept here.
"""

import csv
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from skillguard.features.tools.model import COMPONENTS
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tools.finder import ToolFinder

LABELS = Path(__file__).with_name("rubric_labels")


def labelled_tools(name: str, checkouts: Path) -> Iterator[dict[str, Any]]:
    """As rows of labelled.jsonl. `checkouts` has a folder OWNER+NAME for each repository."""
    with (LABELS / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            finder = _finder(checkouts / row["repository"].replace("/", "+"), row["commit"])
            tools = [tool for tool in finder.tools_in(row["path"]) if tool.name == row["tool"]]
            if not tools:
                raise SystemExit(f"{row['repository']}: {row['path']} has no tool {row['tool']}")
            yield {
                "server": row["repository"],
                "name": row["tool"],
                "description": tools[0].description,
                "scores": {component: int(row[component]) for component in COMPONENTS},
            }


@cache
def _finder(folder: Path, commit: str) -> ToolFinder:
    command = ["git", "-C", str(folder), "rev-parse", "HEAD"]
    if not subprocess.run(command, capture_output=True, text=True).stdout.startswith(commit):
        raise SystemExit(f"{folder} must be a checkout of commit {commit}")
    return ToolFinder(WorkTree(str(folder)))
