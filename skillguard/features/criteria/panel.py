"""The matrix from requirement to criterion to test, and its gaps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from skillguard.core.blocks import (
    Block,
    Brief,
    Bullets,
    Code,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Table,
    moved,
)
from skillguard.core.presenter import Presenter
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.criteria.section import (
        CriterionEntry,
        GenerationEntry,
        RequirementEntry,
        TracedDocument,
    )

_MARKS: Mapping[str, Literal["pass", "fail", "warn", "unknown"]] = {
    "approved": "pass",
    "draft": "unknown",
    "manual": "warn",
}
_FACTORS = ("score", "model", "clarity", "completeness", "tags", "source")


class CriteriaPresenter(Presenter):
    order = 80

    def headline(self, report: Report) -> list[Line]:
        documents = report.get("criteria")
        if not documents:
            return ["Criteria: none to trace; run `skillguard criteria generate FILE`"] * (
                documents is not None and "criteria_generated" not in report
            )
        totals = [document["totals"] for document in documents]
        covered = sum(one["covered"] for one in totals)
        before = [one["base_totals"]["covered"] for one in documents if "base_totals" in one]
        approved = sum(one["approved"] for one in totals)
        line = (
            f"Criteria: {moved(str(sum(before)) if before else None, str(covered))} of "
            f"{plural(sum(one['requirements'] for one in totals), 'requirement')} with an approved "
            "criterion"
        )
        tested = sum(one["tested"] for one in totals)
        criteria = plural(approved, "approved criterion", "approved criteria")
        return [f"{line}; {tested} of {criteria} with a test" if approved else line]

    def suite_panels(self, report: Report) -> list[Panel]:
        documents, generated = report.get("criteria", []), report.get("criteria_generated")
        if generated is None:
            return [_matrix(document, report) for document in documents]
        panels = [_confidence(document) for document in documents if _scored(document)]
        return [*panels, *([_generated(generated)] if generated else [])]


def _matrix(document: TracedDocument, report: Report) -> Panel:
    results: dict[tuple[str, str], str] = {
        (one["path"], one["name"]): one["status"] for one in report.get("scenarios", [])
    }
    for server in report.get("servers", ()):
        results |= {(server["path"], case["name"]): case["status"] for case in server["cases"]}
    covered = {
        constraint["id"]: constraint["covered"]
        for skill in report["skills"]
        if skill["path"] == document["source"] and "coverage" in skill
        for constraint in skill["coverage"]["constraints"]
    }
    rows: list[list[Line]] = []
    for requirement in sorted(document["requirements"], key=lambda one: one["group"]):
        place = Place(requirement["path"], requirement["line"], requirement["id"])
        ran: list[Line] = [_ran(covered.get(requirement["id"]))] if covered else []
        rows += [
            [requirement["group"], place, *_cells(document, criterion, results), *ran]
            for criterion in requirement["criteria"]
        ]
    for orphan in document["orphans"]:
        rows.append(["–", "none", *_cells(document, orphan, results), *["–"] * bool(covered)])
    headers = ["Area", "Requirement", "Criterion", "Status", "Tests", *["In runs"] * bool(covered)]
    blocks: list[Block] = [Table(headers, rows, limit=100)] if rows else []
    if gaps := list(_gaps(document)):
        blocks += [Paragraph("Gaps:"), Bullets(gaps)]
    return Panel(f"Acceptance criteria: {document['source'] or document['path']}", blocks)


def _ran(covered: bool | None) -> Line:
    return Status("pass", "covered") if covered else Status("unknown", "uncovered")


def _cells(
    document: TracedDocument, criterion: CriterionEntry, results: Mapping[tuple[str, str], str]
) -> list[Line]:
    tests: list[Inline] = []
    for test in criterion["tests"]:
        result = results.get((test["path"], test["name"]))
        label = f"{test['path'].rpartition('/')[2]}:{test['line']}"
        tests += [", ", Place(test["path"], test["line"], label), f" ({result})" if result else ""]
    status = Status(_MARKS[criterion["status"]], criterion["status"])
    return [
        [_place(document, criterion), " (negative)" if criterion["negative"] else ""],
        Status("fail", "source changed") if criterion["source_changed"] else status,
        tests[1:] or "none",
    ]


def _place(document: TracedDocument, criterion: CriterionEntry) -> Place:
    return Place(document["path"] or "", criterion["line"], criterion["id"])


def _gaps(document: TracedDocument) -> Iterator[Line]:
    requirements = document["requirements"]
    changed = [one for row in requirements for one in row["criteria"] if one["source_changed"]]
    gaps = {
        "No criteria": _places([one for one in requirements if not one["criteria"]]),
        "Missing negatives": _places([one for one in requirements if one["lacks_negatives"]]),
        "Source changed": [_place(document, one) for one in changed],
        "Orphan criteria": [_place(document, one) for one in document["orphans"]],
    }
    for name, places in gaps.items():
        if places:
            listed: list[Inline] = [span for place in places for span in (", ", place)]
            few: Line = [*listed[1:16], ", …" * (len(places) > 8)]
            yield [f"{name} ({len(places)}): ", Brief(few, listed[1:])]


def _places(requirements: Sequence[RequirementEntry]) -> list[Place]:
    return [Place(one["path"], one["line"], one["id"]) for one in requirements]


def _scored(document: TracedDocument) -> list[tuple[RequirementEntry, CriterionEntry]]:
    rows = document["requirements"]
    return [(row, one) for row in rows for one in row["criteria"] if "confidence" in one]


def _confidence(document: TracedDocument) -> Panel:
    rows: list[list[Line]] = []
    for requirement, criterion in _scored(document):
        factors: Mapping[str, object] = criterion["confidence"]
        status = Status(_MARKS[criterion["status"]], criterion["status"])
        figures = [f"{factors[name]:g}" for name in _FACTORS]
        rows.append([Code(requirement["id"]), _place(document, criterion), status, *figures])
    headers = ["Requirement", "Criterion", "Status", *map(str.capitalize, _FACTORS)]
    return Panel(f"Confidence: {document['source']}", [Table(headers, rows, limit=15)])


def _generated(entries: Sequence[GenerationEntry]) -> Panel:
    blocks: list[Block] = [Bullets([_summary(entry) for entry in entries])]
    if any(entry["skipped"] for entry in entries):
        blocks.append(
            Paragraph(
                "Those skipped have criteria already. `--changed` redoes the ones that were "
                "reworded, and `--regenerate` all; a model's criteria need `--model` or its "
                "recording."
            )
        )
    if any(entry["draft"] or entry["manual"] for entry in entries):
        blocks.append(
            Paragraph(
                "Review the drafts and manual entries, and set `status: approved`. "
                "Then run `skillguard criteria export`."
            )
        )
    return Panel("Generated", blocks, prominent=True)


def _summary(entry: GenerationEntry) -> Line:
    parts = [
        f"{entry['selected']} of {plural(entry['requirements'], 'requirement')} selected",
        f"{entry['skipped']} skipped" * bool(entry["skipped"]),
        f"{entry['approved']} approved, {entry['draft']} draft, {entry['manual']} manual",
        f"{plural(entry['kept'], 'edited entry', 'edited entries')} kept" * bool(entry["kept"]),
    ]
    outcome = "Wrote " if entry["written"] else "No change to "
    return [
        Code(entry["source"]),
        f": {'; '.join(filter(None, parts))}. {outcome}",
        Code(entry["path"]),
    ]


PRESENTER = CriteriaPresenter()
