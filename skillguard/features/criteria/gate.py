"""The gaps between requirements, criteria and tests."""

from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.criteria.section import CriterionEntry, RequirementEntry, TracedDocument
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.text.numbers import percent

WITHOUT_CRITERIA = Rule(
    "requirement-without-criteria",
    "warning",
    "criteria",
    "A requirement of a traced document has no acceptance criterion",
    "Nothing says how to tell that it was met. For a skill this is only a note, "
    "since coverage measures its constraints.",
    "Run `skillguard criteria generate` on the document, or write a criterion for it. "
    "One that is flagged as manual needs `--model`, or you.",
    bad="FR-7: A locked account must refuse sign-in.",
    good="- id: AC-12\n  source: FR-7\n  title: A locked account is refused",
    minutes=10,
    blocks_when_strict=True,
)
ORPHAN = Rule(
    "criterion-orphan",
    "error",
    "criteria",
    "A criterion's requirement does not exist",
    "It tests something that nobody asks for any more. It is an error only once approved.",
    "Point `source` at the requirement that it tests, or delete the criterion.",
    bad="source: FR-99",
    good="source: FR-7",
)
SOURCE_CHANGED = Rule(
    "criterion-source-changed",
    "error",
    "criteria",
    "A requirement was reworded after its criterion was written",
    "The criterion may still test the old rule. It is an error only once approved.",
    "Run `skillguard criteria generate --changed`, or review it and update `source.hash`.",
    bad="FR-7: Lock after 3 failures.\nthen: the account locks after 5 failures",
    good="FR-7: Lock after 3 failures.\nthen: the account locks after 3 failures",
)
UNTESTED = Rule(
    "criterion-untested",
    "info",
    "criteria",
    "No test names an approved criterion",
    "A criterion that nothing runs protects nothing.",
    "Run `skillguard criteria export`, or put its id in the test that covers it.",
    bad="def test_lockout():",
    good="def test_lockout():  # AC-12",
    minutes=15,
    blocks_when_strict=True,
)
UNKNOWN = Rule(
    "criterion-unknown",
    "warning",
    "criteria",
    "A test names a generated criterion that no longer exists",
    "The criterion was regenerated or deleted, so the test may check an old scenario.",
    "Run `skillguard criteria export` again, or update the id.",
    bad="@AC-0badc0de",
    good="@AC-3f9a1c07",
)
UNDER_GATE = Rule(
    "criteria-coverage",
    "error",
    "criteria",
    "Too few requirements have approved criteria, or too few of those have tests",
    "The settings `min_covered` and `min_tested` state how much must be traced.",
    "Close the gaps that `skillguard criteria trace` lists.",
    bad="min_covered = 0.9, and 6 of 10 requirements have an approved criterion",
    good="min_covered = 0.9, and 9 of 10 requirements have an approved criterion",
    minutes=30,
)


def check_document(
    document: TracedDocument, settings: CriteriaSettings, is_skill: bool
) -> Iterator[Finding]:
    path = document["path"] or document["source"] or ""
    for requirement in document["requirements"]:
        if not requirement["criteria"]:
            yield WITHOUT_CRITERIA.at(
                requirement["path"],
                requirement["line"],
                f"{quoted(requirement['text'])} has no acceptance criterion",
                severity="info" if is_skill else None,
                key=requirement["id"],
            )
        for criterion in requirement["criteria"]:
            yield from _check_criterion(path, criterion, requirement)
    for orphan in document["orphans"] if document["source"] else ():
        message = f"{quoted(orphan['id'])} tests no requirement of {quoted(document['source'])}"
        yield ORPHAN.at(path, orphan["line"], message, severity=_severity(orphan), key=orphan["id"])
    yield from _check_shares(path, document, settings)


def _check_criterion(
    path: str, criterion: CriterionEntry, requirement: RequirementEntry
) -> Iterator[Finding]:
    name, line = quoted(criterion["id"]), criterion["line"]
    if criterion["source_changed"]:
        yield SOURCE_CHANGED.at(
            path,
            line,
            f"the requirement of {name} now reads {quoted(requirement['text'])}",
            help=f"Review the criterion, then set its `source.hash` to {requirement['hash']}. "
            "If nobody edited it, `skillguard criteria generate --changed` replaces it.",
            severity=_severity(criterion),
            key=f"{criterion['id']} {requirement['hash']}",
        )
    if criterion["status"] == "approved" and not criterion["tests"]:
        yield UNTESTED.at(path, line, f"no test names {name}")


def _check_shares(
    path: str, document: TracedDocument, settings: CriteriaSettings
) -> Iterator[Finding]:
    totals = document["totals"]
    for part, whole, least, what in (
        (
            *(totals["covered"], totals["requirements"], settings.min_covered),
            "requirements have an approved criterion",
        ),
        (
            totals["tested"],
            totals["approved"],
            settings.min_tested,
            "approved criteria have a test",
        ),
    ):
        if whole and part / whole < least:
            message = f"{part} of {whole} {what}, under the gate of {percent(least)}"
            yield UNDER_GATE.at(path, 1, message, key=what, magnitude=1 - part / whole)


def _severity(criterion: CriterionEntry) -> Severity:
    return "error" if criterion["status"] == "approved" else "warning"
