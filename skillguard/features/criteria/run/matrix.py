"""Traces the criteria of a workspace, from requirement to test."""

from collections.abc import Iterator, Mapping, Sequence

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.measurement import Evidence, Measurement
from skillguard.core.problems import BadFile
from skillguard.features.criteria.criterion import CriteriaFile, Criterion
from skillguard.features.criteria.gate import UNKNOWN, check_document
from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.rules.quality import check_file_negatives, lacks_negatives
from skillguard.features.criteria.rules.wording import is_negative
from skillguard.features.criteria.run.files import all_criteria, in_scope
from skillguard.features.criteria.run.linked_tests import find_tests
from skillguard.features.criteria.run.sources import (
    is_skill,
    named_documents,
    read_requirements,
    require_source,
    states_nothing,
)
from skillguard.features.criteria.section import (
    ConfidenceEntry,
    CriterionEntry,
    LinkedTest,
    RequirementEntry,
    TracedDocument,
    TraceTotals,
)
from skillguard.features.criteria.settings import CriteriaSettings
from skillguard.features.criteria.tagging import Vocabulary
from skillguard.features.criteria.tracing import Row, link
from skillguard.text.digest import digest
from skillguard.workspace.workspace import Workspace

Tests = Mapping[str, Sequence[LinkedTest]]


def trace(workspace: Workspace) -> Measurement:
    everything, problems = all_criteria(workspace)
    files = in_scope(workspace, everything)
    findings = [invalid_file(one) for one in problems if workspace.in_scope(one.path)]
    is_asked_for = workspace.request.command == "criteria"
    if is_asked_for:
        known = [path for file in everything for path in (file.path, file.source or "")]
        named = named_documents(workspace, [*known, *(one.path for one in problems)])
        files += [CriteriaFile("", source=path) for path in named]
    if not files:
        return Measurement(findings, sections={"criteria": []} if is_asked_for else {})
    ids = {criterion.id for file in everything for criterion in file.criteria}
    tests = find_tests(workspace, ids)
    documents = []
    for file in files:
        settings = workspace.settings.table(CriteriaSettings, file.path or file.source)
        try:
            document = _document(file, _requirements(workspace, file), tests, settings)
        except BadFile as problem:
            findings.append(invalid_file(problem))
            continue
        documents.append(document)
        findings += check_document(document, settings, is_skill(workspace, file.source or ""))
        findings += check_file_negatives(file, settings.min_negative_ratio)
    if not problems:  # The ids of a broken file are not known.
        findings += _unknown_ids(workspace, tests, ids)
    return Measurement(
        findings,
        sections={"criteria": documents},
        evidence=[
            _evidence(file, one, tests) for file in files for one in file.criteria if one.counts
        ],
        used=[file.source for file in files if file.source],
    )


def _evidence(file: CriteriaFile, criterion: Criterion, tests: Tests) -> Evidence:
    """It is tested when a test names it."""
    return Evidence(
        "criterion",
        file.path,
        criterion.id or criterion.title,
        "measured" if tests.get(criterion.id) else "not-tested",
        line=criterion.line,
        digest=digest(*(step.text for step in criterion.steps)),
        demands=("its steps", "a test") if criterion.status == "approved" else ("its steps",),
    )


def _requirements(workspace: Workspace, file: CriteriaFile) -> list[Requirement]:
    if file.source is None:
        return []
    require_source(workspace, file)
    requirements = read_requirements(workspace, file.source)
    if not (requirements or file.path):
        raise states_nothing(file.source)
    return requirements


def _unknown_ids(workspace: Workspace, tests: Tests, ids: set[str]) -> Iterator[Finding]:
    for name in sorted(tests.keys() - ids):
        for test in tests[name]:
            if workspace.in_scope(test["path"]):
                yield UNKNOWN.at(test["path"], test["line"], f"no criterion has the id `{name}`")


def _document(
    file: CriteriaFile,
    requirements: Sequence[Requirement],
    tests: Tests,
    settings: CriteriaSettings,
) -> TracedDocument:
    matrix, vocabulary = link(requirements, file.criteria), Vocabulary(settings)
    rows = [_requirement(row, tests, vocabulary, settings) for row in matrix.rows]
    orphans = [_criterion(one, tests, False) for one in matrix.orphans if one.counts]
    entries = [*(one for row in rows for one in row["criteria"]), *orphans]
    approved = [one for one in entries if one["status"] == "approved"]
    totals = TraceTotals(
        requirements=len(rows),
        with_criteria=sum(bool(row["criteria"]) for row in rows),
        covered=sum(any(map(_is_in_force, row["criteria"])) for row in rows),
        approved=len(approved),
        tested=sum(bool(one["tests"]) for one in approved),
    )
    return TracedDocument(
        source=file.source,
        path=file.path or None,
        totals=totals,
        requirements=rows,
        orphans=orphans,
    )


def _is_in_force(criterion: CriterionEntry) -> bool:
    return criterion["status"] == "approved" and not criterion["source_changed"]


def _requirement(
    row: Row, tests: Tests, vocabulary: Vocabulary, settings: CriteriaSettings
) -> RequirementEntry:
    requirement, changed = row.requirement, {one.id for one in row.changed}
    return RequirementEntry(
        id=requirement.id,
        hash=requirement.hash,
        path=requirement.path,
        line=requirement.line,
        text=requirement.text,
        type=requirement.type,
        version=requirement.version,
        tags=list(vocabulary.of_requirement(requirement).names),
        group=vocabulary.group_of(requirement),
        confidence=requirement.confidence,
        lacks_negatives=lacks_negatives(row.counted, settings.min_negative_ratio),
        criteria=[_criterion(one, tests, one.id in changed) for one in row.counted],
    )


def _criterion(criterion: Criterion, tests: Tests, source_changed: bool) -> CriterionEntry:
    entry = CriterionEntry(
        id=criterion.id,
        title=criterion.title,
        line=criterion.line,
        status=criterion.status,
        negative=is_negative(criterion),
        source_changed=source_changed,
        tags=list(criterion.tags),
        tests=list(tests.get(criterion.id, ())),
    )
    if factors := criterion.confidence:
        entry["confidence"] = ConfidenceEntry(
            score=factors.score,
            model=factors.model,
            clarity=factors.clarity,
            completeness=factors.completeness,
            tags=factors.tags,
            source=factors.source,
        )
    return entry
