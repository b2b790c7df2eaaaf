"""Asks whether the verdict rests on what it seems to. No baseline or suppression excuses this."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, quoted
from skillguard.core.measurement import Measurement
from skillguard.engine.audit_rules import EVIDENCE_LOST, NOTHING_CHECKED, SHALLOW_CLONE
from skillguard.engine.policy import Policy

if TYPE_CHECKING:
    from skillguard.engine.report_shape import ChangeEntry
    from skillguard.engine.run import Outcome
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


def audit(workspace: Workspace, outcome: Outcome) -> Measurement:
    change = outcome.change
    # Graded by the base's settings, or a change could silence the report of itself.
    policy = Policy(change.base if change else workspace)
    result = _audit_change(change, outcome, policy) if change else Measurement()
    findings = list(result.findings)
    if workspace.is_first_shard:
        if workspace.request.strict and not _checked_anything(workspace, outcome):
            path = min(workspace.scope, default="") or "."
            findings += policy.grade([NOTHING_CHECKED.at(path, 1, "nothing was checked here")])
        if workspace.request.command == "check":
            from skillguard.engine.unread import unread

            result = result._replace(gaps=list(unread(workspace, outcome)))
    return result._replace(findings=[f._replace(new=True) if change else f for f in findings])


def _audit_change(change: Change, outcome: Outcome, policy: Policy) -> Measurement:
    from skillguard.engine import inventory, losses
    from skillguard.engine.departures import departures
    from skillguard.engine.skill_changes import SkillChanges
    from skillguard.engine.weakening import weakenings

    def graded(finding: Finding) -> list[Finding]:
        # Whoever blocks a loosened gate does not mean to let its tests be deleted instead.
        if finding.rule is EVIDENCE_LOST:
            level = change.base.settings.level("gate-weakened", finding.path)
            finding = finding._replace(severity="error") if level == "error" else finding
        return policy.grade([finding])

    skills = SkillChanges(change)
    findings: list[Finding] = []
    entries: list[ChangeEntry] = []
    if change.head.is_first_shard:
        own = (*weakenings(change, outcome.policy), *skills.findings)
        findings += [kept for finding in own for kept in graded(finding)]
        entries += skills.entries
    told = [finding for finding in outcome.findings if finding.new]
    for each in outcome.measurements:
        comparison = inventory.compare(each.base_evidence, each.evidence, change.head_path)
        entries += losses.change_entries(comparison, change.head.tree.lists)
        findings += policy.grade(losses.loosenings(comparison))
        for loss in losses.losses(comparison, skills.is_retired):
            for finding in graded(loss.finding):
                if not any(map(loss._replace(finding=finding).is_told_by, told)):
                    findings.append(finding)
    entries += departures(change, outcome.lifted, {entry["path"] for entry in entries}, skills)
    if change.revision.may_be_ahead and change.head.is_first_shard:
        cause = f"the clone is shallow, so the base is the tip of {quoted(change.revision.ref)}"
        findings += policy.grade([SHALLOW_CLONE.at(".", 1, f"{cause} and not the fork point")])
    return Measurement(findings, sections={"changes": entries})


def _checked_anything(workspace: Workspace, outcome: Outcome) -> bool:
    if workspace.skill_paths and workspace.request.command in ("check", "lint"):
        return True
    return any(
        each.skills
        or each.findings
        or any(gap.paths and gap.blocks_when_strict for gap in each.gaps)
        or any(item.grade != "not-tested" for item in each.evidence)
        or _has_entries(each)
        for each in outcome.measurements
    )


def _has_entries(measurement: Measurement) -> bool:
    """A list of things in the head, as against one of the names that a change removed."""
    lists = (section for section in measurement.sections.values() if isinstance(section, list))
    return any(isinstance(entry, dict) for section in lists for entry in section)
