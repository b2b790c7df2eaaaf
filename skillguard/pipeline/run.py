"""Runs stages over a workspace and decides."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillguard.gate.verdict import build_report
from skillguard.pipeline.stages import Stage
from skillguard.pipeline.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.model.report import Report, SkillEntry, SuiteSections


def run_stages(workspace: Workspace, stages: Iterable[Stage]) -> Report:
    from skillguard.gate.matching import mark_new
    from skillguard.gate.severity import apply_settings, gap_findings

    request = workspace.request
    change = None
    if request.base:
        from skillguard.pipeline.change import Change

        change = Change(workspace, request.base)
    results = [
        stage.measure_change(change) if change else stage.measure(workspace) for stage in stages
    ]
    gaps = [gap for result in results for gap in result.gaps if gap.paths]
    findings = [finding for result in results for finding in result.findings]
    if request.strict:
        findings += gap_findings(gaps)
    findings = apply_settings(findings, workspace.settings, request.strict)
    findings = [f._replace(skill=f.skill or workspace.owner(f.path)) for f in findings]
    if change:
        before = [finding for result in results for finding in result.base_findings]
        before += gap_findings([gap for result in results for gap in result.base_gaps])
        before = apply_settings(before, workspace.settings, request.strict)
        findings, _ = mark_new(findings, before, change.head_path)
    skills: list[SkillEntry] = []
    for skill in workspace.skills:
        entry: SkillEntry = {
            "name": skill.name,
            "path": skill.path,
            "profile": skill.profile,
            "verdict": "go",
        }
        if change:
            changed = skill.path in change.changed_skills
            known = change.base_path(skill.path)
            entry["change"] = "added" if not known else "changed" if changed else "unchanged"
        for result in results:
            entry.update(result.skills.get(skill.path, {}))  # type: ignore[typeddict-item]
        skills.append(entry)
    sections: SuiteSections = {}
    for result in results:
        sections.update(result.sections)
    report = build_report(request.command, request.strict, findings, skills, sections, gaps, 0)
    if change:
        report["base"] = {"ref": change.revision.ref, "commit": change.revision.commit, "fixed": 0}
    return report
