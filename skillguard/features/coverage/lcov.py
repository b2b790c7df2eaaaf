"""Skill coverage as an LCOV tracefile, for editors, genhtml and coverage services."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from skillguard.features.coverage.section import ConstraintEntry
from skillguard.text.terminal import printable

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report


def render_lcov(report: Report) -> str:
    """Each constraint is a function; a line is hit when every constraint on it is covered."""
    lines = []
    for skill in report["skills"]:
        by_file: dict[str, list[ConstraintEntry]] = {}
        for entry in skill["coverage"]["constraints"] if "coverage" in skill else ():
            by_file.setdefault(entry["path"], []).append(entry)
        for path, entries in by_file.items():
            name = re.sub(r"\W", "_", skill["name"], flags=re.ASCII)
            lines += [f"TN:{name}", f"SF:{printable(path)}", *_record(entries), "end_of_record"]
    return "".join(f"{line}\n" for line in lines)


def _record(entries: list[ConstraintEntry]) -> list[str]:
    hits: dict[int, bool] = {}
    for entry in entries:
        for line in range(entry["line"], entry["end_line"] + 1):
            hits[line] = hits.get(line, True) and entry["covered"]
    names = [re.sub(r"[^\w-]", "_", entry["id"]) for entry in entries]
    return [
        *(f"FN:{entry['line']},{name}" for entry, name in zip(entries, names, strict=True)),
        *(f"FNDA:{entry['covered']:d},{name}" for entry, name in zip(entries, names, strict=True)),
        f"FNF:{len(entries)}",
        f"FNH:{sum(entry['covered'] for entry in entries)}",
        *(f"DA:{line},{hit:d}" for line, hit in sorted(hits.items())),
        f"LF:{len(hits)}",
        f"LH:{sum(hits.values())}",
    ]
