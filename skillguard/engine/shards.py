"""Joins the reports of `--shard I/N` runs into the report of one whole run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, cast

from skillguard.core.problems import BadFile, CannotRun
from skillguard.engine.read_report import REWRITE_IT, find_reports, read_report
from skillguard.engine.report_shape import FindingEntry, GapEntry, InventoryEntry, Report, RunEntry
from skillguard.engine.verdict import decide

NamedReport = tuple[str, Report]

_SAME_RUN = "Run every shard on the same commit, with the same flags and version."


@contextmanager
def saved_report(paths: Sequence[str]) -> Iterator[Report]:
    """Show it inside the block: the schema cannot tell whether a report's parts agree."""
    try:
        yield _load_whole(paths)
    except (CannotRun, BadFile, OSError):
        raise
    except Exception as error:
        # The error's own text could quote the report, which may be a stranger's.
        raise CannotRun(
            f"{', '.join(paths)}: this is not a valid report: "
            f"its parts do not agree ({type(error).__name__})",
            REWRITE_IT,
        ) from error


def _load_whole(paths: Sequence[str]) -> Report:
    """One saved report, or all the shards of one. The verdict is worked out afresh."""
    reports = [(path, read_report(path)) for path in find_reports(paths)]
    if len(reports) == 1 and "shard" not in reports[0][1]:
        report = reports[0][1]
    else:
        report = _join(_in_order(reports))
    decide(report)
    return report


def _in_order(reports: Sequence[NamedReport]) -> list[Report]:
    """Refuses anything but each shard of one run, once."""
    by_index: dict[int, NamedReport] = {}
    first_name, first = reports[0]
    for name, report in reports:
        if "shard" not in report:
            raise CannotRun(
                f"{name} is a whole report, not a shard", "Give it alone, or leave it out."
            )
        expected = _identity(first)
        for aspect, value in _identity(report).items():
            if value != expected[aspect]:
                raise CannotRun(f"{first_name} and {name} differ in {aspect}", _SAME_RUN)
        index = report["shard"][0]
        if index in by_index:
            raise CannotRun(f"{by_index[index][0]} and {name} are both shard {index}", "Give one.")
        by_index[index] = name, report
    count = first["shard"][1]
    if absent := count - len(by_index):
        missing = (f"{index}/{count}" for index in range(1, count + 1) if index not in by_index)
        raise CannotRun(
            f"{absent} of {count} shards {'is' if absent == 1 else 'are'} missing: "
            + ", ".join(islice(missing, 10))
            + (", …" if absent > 10 else ""),
            "Give the report of every shard: a part cannot say GO.",
        )
    return [by_index[index][1] for index in sorted(by_index)]


def _identity(report: Report) -> dict[str, object]:
    run: Mapping[str, object] = report.get("run", {})
    return {
        "their number of shards": report["shard"][1],
        "skillguard's version": report["version"],
        "their command": report["command"],
        "--strict": report["strict"],
        "their base": report["base"]["commit"] if "base" in report else None,
        **{f"their {aspect}": run.get(aspect) for aspect in RunEntry.__annotations__},
        "their skills": [
            (skill["name"], skill["path"], skill["profile"], skill.get("change"))
            for skill in report["skills"]
        ],
    }


def _join(shards: Sequence[Report]) -> Report:
    findings = _findings(shards)
    rules = {name: rule for shard in shards for name, rule in shard["rules"].items()}
    whole: dict[str, Any] = {
        "verdict": "go",
        "remediation": [],
        "findings": findings,
        "skills": [_skill(parts) for parts in zip(*(s["skills"] for s in shards), strict=True)],
        "rules": {finding["rule"]: rules[finding["rule"]] for finding in findings},
        "not_tested": _gaps(gap for shard in shards for gap in shard["not_tested"]),
        "suppressed": sum(shard["suppressed"] for shard in shards),
    }
    whole["inventory"] = _inventory(e for shard in shards for e in shard.get("inventory", ()))
    if "base" in shards[0]:
        changes = (entry for shard in shards for entry in shard.get("changes", ()))
        whole["changes"] = list({repr(entry): entry for entry in changes}.values())
        whole["base"] = {**shards[0]["base"], "fixed": sum(s["base"]["fixed"] for s in shards)}
    sections = _by_key(shards)
    del sections["shard"]
    sections.pop("run", None)
    joined = {key: whole[key] if key in whole else _section(key, sections[key]) for key in sections}
    return cast(Report, joined)


def _findings(shards: Sequence[Report]) -> list[FindingEntry]:
    """A broken file that several shards need is reported by each, and counts once."""
    found: dict[object, FindingEntry] = {}
    reporters: Counter[object] = Counter()
    for finding in (finding for shard in shards for finding in shard["findings"]):
        # If the base needed a suppression in any shard, its falling out of use is new.
        ignored = "new" if _needs_every_shard(finding) else None
        identity = tuple(item for item in finding.items() if item[0] != ignored)
        if identity not in found or finding.get("new"):
            found[identity] = finding
        reporters[identity] += 1
    return [
        finding
        for identity, finding in found.items()
        if not _needs_every_shard(finding) or reporters[identity] == len(shards)
    ]


def _needs_every_shard(finding: FindingEntry) -> bool:
    """A skill's suppression that one shard had no use for may have served another."""
    return finding["rule"] == "unused-suppression" and finding["path"] == finding.get("skill")


def _gaps(gaps: Iterable[GapEntry]) -> list[GapEntry]:
    joined: dict[tuple[str, str], GapEntry] = {}
    for gap in gaps:
        known = joined.setdefault((gap["kind"], gap["missing"]), gap.copy())
        known["paths"] = sorted({*known["paths"], *gap["paths"]})
    return list(joined.values())


def _inventory(entries: Iterable[InventoryEntry]) -> list[InventoryEntry]:
    joined: dict[object, InventoryEntry] = {}
    for entry in entries:
        identity = entry["path"], entry["kind"], entry["evidence"], entry["test"]
        joined.setdefault(identity, {**entry, "count": 0})["count"] += entry["count"]
    return list(joined.values())


def _skill(parts: Sequence[Any]) -> dict[str, Any]:
    sections = _by_key(parts)
    sections["verdict"] = ["go"]
    return {key: _agreed(f"`{key}` of {parts[0]['path']}", sections[key]) for key in sections}


def _section(key: str, parts: list[Any]) -> Any:
    filled = [part for part in parts if part] or parts[:1]
    if len(filled) > 1 and all(map(_is_by_path, filled)) and filled[0] != filled[1]:
        return sorted((entry for part in filled for entry in part), key=lambda e: e["path"])
    return _agreed(f"`{key}`", filled)


def _is_by_path(part: object) -> bool:
    return isinstance(part, list) and all(isinstance(e, dict) and "path" in e for e in part)


def _agreed(subject: str, values: list[Any]) -> Any:
    if any(value != values[0] for value in values):
        raise CannotRun(f"the shards disagree on {subject}", _SAME_RUN)
    return values[0]


def _by_key(mappings: Iterable[Any]) -> dict[str, list[Any]]:
    grouped: dict[str, list[Any]] = {}
    for mapping in mappings:
        for key, value in mapping.items():
            grouped.setdefault(key, []).append(value)
    return grouped
