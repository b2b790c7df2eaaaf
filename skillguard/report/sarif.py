"""SARIF 2.1.0, within the limits of GitHub's code scanning."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from skillguard.core.finding import SEVERITIES
from skillguard.core.problems import BadFile
from skillguard.engine.report_shape import FindingEntry, Report, RuleEntry
from skillguard.files.storage import stable_json
from skillguard.files.tree import Tree
from skillguard.report.line_hashes import line_hashes

# GitHub shows no more, and would drop the rest without a word.
MAX_RESULTS = 5_000
_MAX_DESCRIPTION = 1024
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_PROBLEMS = _LEVELS | {"info": "recommendation"}
# GitHub reads these as high, medium and low.
_SECURITY_SEVERITIES = {"error": "8.0", "warning": "5.0", "info": "2.0"}


def render_sarif(report: Report, prefix: str = "", tree: Tree | None = None) -> str:
    """`prefix` is the folder in the repository of the checked root, which `tree` reads."""
    ranked = sorted(
        report["findings"], key=lambda f: (SEVERITIES.index(f["severity"]), not f.get("new", True))
    )
    kept = ranked[:MAX_RESULTS]
    worst = {finding["rule"]: finding["severity"] for finding in reversed(kept)}
    indexes = {rule: index for index, rule in enumerate(sorted(worst))}
    hashes = _line_hashes(kept, tree) if tree else {}
    run = {
        "tool": {
            "driver": {
                "name": "skillguard",
                "semanticVersion": report["version"],
                "rules": [_rule(rule, report["rules"][rule], worst[rule]) for rule in indexes],
            }
        },
        "invocations": [_invocation(report, len(ranked) - len(kept))],
        "results": [_result(finding, indexes[finding["rule"]], prefix, hashes) for finding in kept],
        "columnKind": "unicodeCodePoints",
        "properties": {"verdict": report["verdict"]},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return stable_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _line_hashes(findings: list[FindingEntry], tree: Tree) -> dict[tuple[str, int], str]:
    last_lines = {f["path"]: f["line"] for f in sorted(findings, key=lambda f: f["line"])}
    hashes = {}
    for path, last in last_lines.items():
        with suppress(BadFile):
            found = line_hashes(tree.read_bytes(path), last)
            hashes.update({(path, line): each for line, each in enumerate(found, 1)})
    return hashes


def _rule(identifier: str, rule: RuleEntry, severity: str) -> dict[str, Any]:
    properties: dict[str, Any] = {"tags": [rule["group"]], "problem.severity": _PROBLEMS[severity]}
    if rule["group"] == "safety":
        properties["tags"].append("security")
        properties["security-severity"] = _SECURITY_SEVERITIES[severity]
    return {
        "id": identifier,
        "name": identifier.title().replace("-", "")[:255],
        "shortDescription": {"text": rule["summary"][:_MAX_DESCRIPTION]},
        "fullDescription": {"text": rule["why"][:_MAX_DESCRIPTION]},
        "help": {"text": f"{rule['why']}\n\n{rule['help']}"},
        "defaultConfiguration": {"level": _LEVELS[severity]},
        "properties": properties,
    }


def _result(
    finding: FindingEntry, rule_index: int, prefix: str, hashes: Mapping[tuple[str, int], str]
) -> dict[str, Any]:
    uri = quote(prefix + finding["path"], errors="surrogateescape")
    region = {"startLine": max(finding["line"], 1)}
    if "column" in finding:
        region["startColumn"] = finding["column"]
        region |= {"endLine": finding["end_line"], "endColumn": finding["end_column"]}
    # The same as GitHub's upload step works out, since it warns of any other.
    line_hash = hashes.get((finding["path"], finding["line"]), f"{finding['fingerprint']}:1")
    # GitHub ignores `baselineState`, and fails its own check on any error.
    is_old_error = finding["severity"] == "error" and not finding.get("new", True)
    lead = "An older error, which does not block: " if is_old_error else ""
    result = {
        "ruleId": finding["rule"],
        "ruleIndex": rule_index,
        "level": "warning" if is_old_error else _LEVELS[finding["severity"]],
        "message": {"text": _literal(f"{lead}{finding['message']}. {finding['help']}")},
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": uri or ".", "uriBaseId": "%SRCROOT%"},
                    "region": region,
                }
            }
        ],
        "partialFingerprints": {
            "skillguard/v1": finding["fingerprint"],
            "primaryLocationLineHash": line_hash,
        },
    }
    if "new" in finding:
        result["baselineState"] = "new" if finding["new"] else "unchanged"
    return result


def _invocation(report: Report, dropped: int) -> dict[str, Any]:
    notes = [
        f"Not tested: {gap['missing']} ({len(gap['paths'])}). Run: {gap['command']}"
        for gap in report["not_tested"]
    ]
    if dropped:
        notes.append(f"The {dropped:,} least severe findings are left out; see the JSON report.")
    return {
        "executionSuccessful": True,
        "toolExecutionNotifications": [
            {"level": "note", "message": {"text": _literal(note)}} for note in notes
        ],
    }


def _literal(text: str) -> str:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return text.replace("{", "{{").replace("}", "}}")
