"""The baseline file: findings that were there when the gate was adopted."""

import json
from collections.abc import Iterable

from skillguard.core.finding import SEVERITIES, Finding
from skillguard.core.suppression import Accepted
from skillguard.files.documents import load_json
from skillguard.files.tree import Tree

FORMAT_VERSION = 1
_REWRITE = "Restore it from git, or write it again with `skillguard baseline`."


def read_baseline(tree: Tree, path: str) -> list[Accepted]:
    document = load_json(tree.read_text(path), path)
    data = document.value
    if not isinstance(data, dict) or not isinstance(data.get("findings"), list):
        raise document.problem((), "the baseline has no `findings` list", _REWRITE)
    if data.get("version") != FORMAT_VERSION:
        cause = "the baseline's `version` is not one that this release reads"
        raise document.problem(("version",), cause, "Upgrade skillguard.")
    entries = []
    for index, row in enumerate(data["findings"]):
        is_whole = (
            isinstance(row, dict)
            and all(isinstance(row.get(key), str) for key in ("path", "rule", "key"))
            and row.get("severity") in SEVERITIES
            and isinstance(row.get("magnitude", 0), int | float)
        )
        if not is_whole:
            cause = "this entry needs `path`, `rule`, `key` and `severity`"
            raise document.problem(("findings", index), cause, _REWRITE)
        entries.append(
            Accepted(row["path"], row["rule"], row["key"], row["severity"], row.get("magnitude", 0))
        )
    return entries


def baseline_text(findings: Iterable[Finding]) -> str:
    """One finding to a line, sorted, so that the file diffs and merges well."""
    entries = sorted(Accepted(f.path, f.rule.id, f.key, f.severity, f.magnitude) for f in findings)
    rows = ",\n".join("    " + json.dumps(entry._asdict()) for entry in entries)
    return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [\n{rows}\n  ]\n}}\n'
