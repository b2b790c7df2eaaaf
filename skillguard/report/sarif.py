"""SARIF 2.1.0, within the limits of GitHub's code scanning."""

from typing import Any
from urllib.parse import quote

from skillguard.core.finding import SEVERITIES
from skillguard.engine.report_shape import FindingEntry, Report, RuleEntry
from skillguard.files.storage import stable_json

# GitHub refuses a run with more.
MAX_RESULTS = 25_000
_MAX_DESCRIPTION = 1024
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def render_sarif(report: Report, prefix: str = "") -> str:
    """`prefix` is the checked root's folder in the repository, such as "agents/"."""
    ranked = sorted(
        report["findings"], key=lambda f: (SEVERITIES.index(f["severity"]), not f.get("new", True))
    )
    kept = ranked[:MAX_RESULTS]
    worst = {finding["rule"]: finding["severity"] for finding in reversed(kept)}
    indexes = {rule: index for index, rule in enumerate(sorted(worst))}
    run = {
        "tool": {
            "driver": {
                "name": "skillguard",
                "semanticVersion": report["version"],
                "rules": [_rule(rule, report["rules"][rule], worst[rule]) for rule in indexes],
            }
        },
        "invocations": [_invocation(report, len(ranked) - len(kept))],
        "results": [_result(finding, indexes[finding["rule"]], prefix) for finding in kept],
        "properties": {"verdict": report["verdict"]},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return stable_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _rule(identifier: str, rule: RuleEntry, severity: str) -> dict[str, Any]:
    return {
        "id": identifier,
        "name": identifier.title().replace("-", "")[:255],
        "shortDescription": {"text": rule["summary"][:_MAX_DESCRIPTION]},
        "fullDescription": {"text": rule["why"][:_MAX_DESCRIPTION]},
        "help": {"text": f"{rule['why']}\n\n{rule['help']}"},
        "defaultConfiguration": {"level": _LEVELS[severity]},
        "properties": {"tags": [rule["group"]]},
    }


def _result(finding: FindingEntry, rule_index: int, prefix: str) -> dict[str, Any]:
    uri = quote(prefix + finding["path"], errors="surrogateescape")
    result = {
        "ruleId": finding["rule"],
        "ruleIndex": rule_index,
        "level": _LEVELS[finding["severity"]],
        "message": {"text": _literal(f"{finding['message']}. {finding['help']}")},
        "locations": [
            {
                "physicalLocation": {
                    "artifactLocation": {"uri": uri or ".", "uriBaseId": "%SRCROOT%"},
                    "region": {"startLine": max(finding["line"], 1)},
                }
            }
        ],
        # GitHub's upload step adds a line hash, and warns about each one that it did not make.
        "partialFingerprints": {"skillguard/v1": finding["fingerprint"]},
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
