"""Reads a saved JSON report, which may be the artifact of a stranger's pull request."""

import json
import math
import os
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jsonschema import Draft202012Validator

from skillguard.core.document import Address, Document
from skillguard.core.problems import BadFile, CannotRun
from skillguard.engine.report_shape import InventoryEntry, Report
from skillguard.files.documents import load_json
from skillguard.files.worktree import WorkTree

MAX_REPORT_BYTES = 256 * 1024 * 1024
REWRITE_IT = "Write it again with: skillguard check --format json --output FILE"


def find_reports(paths: Sequence[str]) -> list[str]:
    """Each file, and the JSON files at any depth in each folder."""
    found = []
    for path in paths:
        inside = [
            os.path.join(folder, name)
            for folder, _, names in os.walk(path)
            for name in names
            if name.lower().endswith(".json")
        ]
        if not inside and (os.path.isdir(path) or not os.path.lexists(path)):
            raise CannotRun(
                f"there is no report at {path}", "Check that the run that writes it finished."
            )
        found += sorted(inside) or [path]
    return found


def read_report(path: str) -> Report:
    """A link out of the file's folder is not followed: an artifact could name any file."""
    folder, name = os.path.split(path)
    try:
        document = load_json(WorkTree(folder or ".").read_text(name, MAX_REPORT_BYTES), path)
    except BadFile as problem:
        raise BadFile(path, problem.cause, REWRITE_IT, problem.line) from None
    _check_version(document)
    for address, cause in _faults(document.value):
        place = ".".join(map(str, address))[:100] or "the top level"
        raise document.problem(address, f"this is not a valid report: {place} {cause}", REWRITE_IT)
    report: Report = document.value
    if "inventory" not in report and (inventory := _inventory_of_an_older(document.value)):
        report["inventory"] = inventory
    return report


def _inventory_of_an_older(report: dict[str, Any]) -> list[InventoryEntry]:
    """Before there was an inventory, these two sections were what a report counted."""
    return [
        {"path": e["path"], "kind": kind, "evidence": e["evidence"], "test": False, "count": 1}
        for kind in ("tool", "scenario")
        for e in report.get(kind + "s", ())
    ]


def _check_version(document: Document) -> None:
    version = document.value.get("schema") if isinstance(document.value, dict) else None
    if not isinstance(version, int):
        raise document.problem((), "this is not a skillguard report", REWRITE_IT)
    if version > 1:
        raise document.problem(
            ("schema",), f"its format, {version}, is newer", "Upgrade skillguard."
        )


def _faults(report: Any) -> Iterator[tuple[Address, str]]:
    """Lazily, so that each test may rely on those before it. No value is quoted."""
    for error in _validator().iter_errors(report):
        cause = f"fails the schema's `{error.validator}`"
        if error.validator == "required":
            cause = f"is incomplete: {error.message}"
        yield tuple(error.absolute_path), cause
    if not _is_sound(report):
        yield (), "holds a number that is not finite, or is far too large"
    for section, entries in report.items():
        for index, entry in enumerate(entries if isinstance(entries, list) else ()):
            path = entry.get("path") if isinstance(entry, dict) else None
            if isinstance(path, str) and ".." in path.split("/"):
                yield (section, index, "path"), "leads out of the repository"
    for index, finding in enumerate(report["findings"]):
        if finding["rule"] not in report["rules"]:
            yield ("findings", index, "rule"), "is not listed under `rules`"
    if "shard" in report and not 1 <= report["shard"][0] <= report["shard"][1]:
        yield ("shard",), "is not I and N with I from 1 to N"


def _is_sound(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_sound, value.values() if isinstance(value, dict) else value))
    if isinstance(value, int):
        return value.bit_length() <= 64
    return not isinstance(value, float) or math.isfinite(value)


@cache
def _validator() -> Draft202012Validator:
    schema = files(__package__).joinpath("report.schema.json").read_bytes()
    return Draft202012Validator(json.loads(schema))
