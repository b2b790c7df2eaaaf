"""Runs stages over a workspace and decides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import Finding, Gap, Rule
from skillguard.engine.policy import Policy
from skillguard.engine.read_settings import load_settings
from skillguard.engine.severity import gap_findings
from skillguard.engine.verdict import build_report, inventory_entries

if TYPE_CHECKING:
    from skillguard.core.measurement import Measurement
    from skillguard.engine.report_shape import Report, SkillEntry, SuiteSections
    from skillguard.workspace.change import Change
    from skillguard.workspace.stage import Stage
    from skillguard.workspace.workspace import Workspace


class Outcome(NamedTuple):
    findings: list[Finding]
    measurements: Sequence[Measurement]
    change: Change | None
    policy: Policy
    fixed: int
    lifted: Sequence[Finding]
    """The base's errors that are none in the head: mended, demoted, or gone with their file."""


def run_stages(workspace: Workspace, stages: Iterable[Stage]) -> Report:
    outcome, request = judge(workspace, stages), workspace.request
    if request.command == "lint" and not (request.base or request.strict or request.shard):
        return report_of(workspace, outcome)  # There is nothing to audit.
    from skillguard.engine.audit import audit

    audited = audit(workspace, outcome)
    if request.shard:
        from skillguard.engine.run_digest import run_digest

        sections: SuiteSections = {**audited.sections, "run": run_digest(workspace)}
        audited = audited._replace(sections=sections)
    whole = outcome._replace(
        findings=[*outcome.findings, *_owned(workspace, audited.findings)],
        measurements=[*outcome.measurements, audited],
    )
    return report_of(workspace, whole)


def judge(workspace: Workspace, stages: Iterable[Stage]) -> Outcome:
    """Measure, then settle which findings count and which of them are new."""
    policy = Policy(workspace)
    policy.validate()
    baseline = policy.baseline
    change = None
    if workspace.request.base:
        from skillguard.workspace.change import Change

        change = Change(
            workspace, workspace.request.base, partial(load_settings, request=workspace.request)
        )
    results = [
        stage.measure_change(change) if change else stage.measure(workspace)
        for stage in stages
        if stage.shardable or workspace.is_first_shard
    ]
    if not workspace.is_first_shard:
        # Reading the skills brings their suppressions to light.
        _ = workspace.skills, change and change.base.skills
    findings = _gather(workspace, [(each.findings, each.gaps) for each in results])
    checked = [part for each in results for part in each.checked]

    def was_checked(rule: Rule, path: str) -> bool:
        # `merge` keeps what every shard finds unused in a SKILL.md, so the first one decides.
        is_a_vote = not workspace.is_first_shard and path in workspace.skill_paths
        return is_a_vote or any(part.covers(rule, path) for part in checked)

    findings = policy.grade(policy.unsuppressed(findings, was_checked))
    fixed = 0
    lifted: list[Finding] = []
    if change:
        findings, fixed, lifted = _against_base(change, policy, findings, results, was_checked)
    if baseline is not None:
        from skillguard.engine.matching import excuse

        findings = excuse(findings, baseline)
    return Outcome(_owned(workspace, findings), results, change, policy, fixed, lifted)


def _owned(workspace: Workspace, findings: Iterable[Finding]) -> list[Finding]:
    return [f if f.skill else f._replace(skill=workspace.owner(f.path)) for f in findings]


def _gather(
    workspace: Workspace, parts: Iterable[tuple[Sequence[Finding], Sequence[Gap]]]
) -> list[Finding]:
    """Two stages that read one file report its fault once."""
    gathered: list[Finding] = []
    for findings, gaps in parts:
        earlier = {finding[:5] for finding in gathered} if findings else set()
        gathered += [finding for finding in findings if finding[:5] not in earlier]
        if workspace.request.strict:
            gathered += gap_findings(gaps)
    return gathered


def _against_base(
    change: Change,
    policy: Policy,
    findings: list[Finding],
    results: Sequence[Measurement],
    was_checked: Callable[[Rule, str], bool],
) -> tuple[list[Finding], int, list[Finding]]:
    from skillguard.engine.matching import mark_new

    earlier = _gather(change.base, [(each.base_findings, each.base_gaps) for each in results])
    # The head's severities apply to both sides: promoting a rule makes no old finding new.
    earlier = policy.grade(
        Policy(change.base).unsuppressed(
            earlier, lambda rule, path: was_checked(rule, change.head_path(path))
        )
    )
    findings, gone = mark_new(findings, earlier, change.head_path)
    hidden = {(each.path, each.rule) for each in policy.suppressions}
    fixed = sum(
        finding.severity != "info"
        and finding.rule.id != "unused-suppression"
        and change.head.includes(path := change.head_path(finding.path))
        and (path, finding.rule.id) not in hidden
        for finding in gone
    )
    now, before = ([f for f in side if f.severity == "error"] for side in (findings, earlier))
    return findings, fixed, mark_new(now, before, change.head_path)[1]


def report_of(workspace: Workspace, outcome: Outcome) -> Report:
    request = workspace.request
    sections: SuiteSections = {}
    for measurement in outcome.measurements:
        sections.update(measurement.sections)
    evidence = [item for each in outcome.measurements for item in each.evidence]
    sections["inventory"] = inventory_entries(evidence)
    if outcome.change:
        revision = outcome.change.revision
        sections["base"] = {"ref": revision.ref, "commit": revision.commit, "fixed": outcome.fixed}
    if request.shard:
        sections["shard"] = request.shard
    return build_report(
        request.command,
        request.strict,
        outcome.findings,
        [_skill_entry(workspace, path, outcome) for path in workspace.skill_paths],
        sections,
        [gap for measurement in outcome.measurements for gap in measurement.gaps if gap.paths],
        outcome.policy.suppressed,
    )


def _skill_entry(workspace: Workspace, path: str, outcome: Outcome) -> SkillEntry:
    name, profile = workspace.identities.get(path) or (
        workspace.skill(path).name,
        workspace.skill(path).profile,
    )
    entry: SkillEntry = {"name": name, "path": path, "profile": profile, "verdict": "go"}
    if change := outcome.change:
        if change.base_path(path) is None:
            entry["change"] = "added"
        else:
            entry["change"] = "changed" if path in change.changed_skills else "unchanged"
    for measurement in outcome.measurements:
        entry.update(measurement.skills.get(path, {}))  # type: ignore[typeddict-item]
    return entry
