"""Compliance as the report's section. It cites responses and never quotes them."""

from collections.abc import Sequence

from skillguard.features.outputs.model import Check, Compliance, Requirement, cannot_tell
from skillguard.features.outputs.section import OutputsSection, RequirementEntry, ResponseEntry


def summarise(requirements: Sequence[Requirement], results: Sequence[Compliance]) -> OutputsSection:
    responses = [_response(result) for result in results]
    checks: dict[Requirement, list[Check]] = {wanted: [] for wanted in requirements}
    for result in results:
        for wanted, check in result.checks:
            checks[wanted].append(check)
    replayed = all(
        entry["origin"] in ("recording", "task") and not entry["scripted"] for entry in responses
    )
    return {
        "evidence": "replayed" if replayed else "measured",
        "compliant": sum(entry["compliant"] for entry in responses),
        "total": len(responses),
        "responses": responses,
        "requirements": [_requirement(wanted, found) for wanted, found in checks.items()],
    }


def _response(result: Compliance) -> ResponseEntry:
    response = result.response
    violated = [wanted.id for wanted, check in result.checks if check.status == "violated"]
    return {
        "path": response.parts[0].path,
        "line": response.parts[0].line_of(1),
        "label": response.label,
        "origin": response.origin,
        "scripted": response.scripted,
        "compliant": not (result.empty or result.sentinels or violated),
        "empty": result.empty,
        "sentinels": len(result.sentinels),
        "generic_phrases": len(result.generic_phrases),
        "violated": violated,
    }


def _requirement(wanted: Requirement, checks: Sequence[Check]) -> RequirementEntry:
    statuses = [check.status for check in checks]
    deciding = min(
        checks,
        key=lambda c: (
            ("violated", "met", "cannot-tell").index(c.status),
            c.evidence != "measured",
        ),
        default=cannot_tell("every response is empty"),
    )
    return {
        "id": wanted.id,
        "kind": wanted.kind,
        "text": wanted.text,
        "path": wanted.path,
        "line": wanted.line,
        "status": deciding.status,
        "evidence": "not-tested" if deciding.status == "cannot-tell" else deciding.evidence,
        "reason": deciding.reason,
        "met": statuses.count("met"),
        "violated": statuses.count("violated"),
        "cannot_tell": statuses.count("cannot-tell"),
    }
