"""The baseline file: findings that were there when the gate was adopted."""

import json
from collections.abc import Iterable
from typing import Annotated

from skillguard.core.finding import Finding, Severity
from skillguard.core.problems import BadFile
from skillguard.core.suppression import Accepted
from skillguard.files.decode import Format, Shape, Via, decode
from skillguard.files.documents import load_json
from skillguard.files.fields import RECORD_AGAIN, Node, Stored
from skillguard.files.tree import Tree

FORMAT_VERSION = 1
_REWRITE = "Restore it from git, or write it again with `skillguard baseline`."


def _magnitude(node: Node) -> float:
    """Release 0.1.0 wrote some as `true` or `false`."""
    return float(node.value) if isinstance(node.value, bool) else node.number()


class Entry(Shape):
    path: str
    rule: str
    key: str
    severity: Severity
    magnitude: Annotated[float, Via(_magnitude, float | bool)] = 0.0


class BaselineFile(Shape):
    """skillguard baseline"""

    version: Annotated[int, Format(FORMAT_VERSION)]
    findings: tuple[Entry, ...]


def read_baseline(tree: Tree, path: str) -> list[Accepted]:
    root = Stored.root(load_json(tree.read_text(path), path))
    try:
        entries = decode(root, BaselineFile).findings
    except BadFile as problem:
        remedy = problem.remedy.replace(RECORD_AGAIN, _REWRITE)
        raise BadFile(path, problem.cause, remedy, problem.line) from None
    return [Accepted(e.path, e.rule, e.key, e.severity, e.magnitude) for e in entries]


def baseline_text(findings: Iterable[Finding]) -> str:
    """One finding to a line, sorted, so that the file diffs and merges well."""
    entries = sorted(Accepted(f.path, f.rule.id, f.key, f.severity, f.magnitude) for f in findings)
    rows = ",\n".join("    " + json.dumps(entry._asdict()) for entry in entries)
    return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [\n{rows}\n  ]\n}}\n'
