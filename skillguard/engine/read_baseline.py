"""The baseline file: findings that were there when the gate was adopted."""

import json
from collections.abc import Iterable
from typing import Annotated

from skillguard.core.finding import Finding
from skillguard.core.problems import BadFile
from skillguard.core.suppression import Accepted
from skillguard.files.decode import Format, Shape, decode
from skillguard.files.documents import load_json
from skillguard.files.fields import RECORD_AGAIN, Stored
from skillguard.files.tree import Tree

FORMAT_VERSION = 1
_REWRITE = "Restore it from git, or write it again with `skillguard baseline`."


class BaselineFile(Shape):
    """skillguard baseline"""

    version: Annotated[int, Format(FORMAT_VERSION)]
    findings: tuple[Accepted, ...]


def read_baseline(tree: Tree, path: str) -> list[Accepted]:
    root = Stored.root(load_json(tree.read_text(path), path))
    try:
        return list(decode(root, BaselineFile).findings)
    except BadFile as problem:
        remedy = problem.remedy.replace(RECORD_AGAIN, _REWRITE)
        raise BadFile(path, problem.cause, remedy, problem.line) from None


def baseline_text(findings: Iterable[Finding]) -> str:
    """One finding to a line, sorted, so that the file diffs and merges well."""
    entries = sorted(Accepted(f.path, f.rule.id, f.key, f.severity, f.magnitude) for f in findings)
    rows = ",\n".join("    " + json.dumps(entry._asdict()) for entry in entries)
    return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [\n{rows}\n  ]\n}}\n'
