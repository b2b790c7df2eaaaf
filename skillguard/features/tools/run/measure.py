"""From surveys to findings and the report's sections, base against head included."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Grade
from skillguard.core.measurement import Evidence, Measurement
from skillguard.features.tools.gate import comparable, pair_tools, regression
from skillguard.features.tools.model import Assessment
from skillguard.features.tools.rules.description import SMELL
from skillguard.features.tools.rules.tool_set import token_estimate
from skillguard.features.tools.run.rollup import roll_up
from skillguard.features.tools.run.survey import RECORDING, Survey
from skillguard.features.tools.settings import ToolSettings

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SuiteSections
    from skillguard.features.tools.section import ComponentEntry, ToolEntry
    from skillguard.subjects.tools.model import Tool


def measure_survey(survey: Survey) -> Measurement:
    entries = [_entry(each, _settings(survey, each).min_score) for each in survey.assessed]
    findings = roll_up(survey.findings(survey.assessed, survey.servers), survey)
    return Measurement(
        findings,
        sections=_sections(survey, entries),
        gaps=survey.gaps,
        evidence=_evidence(survey.assessed),
        used=[RECORDING],
    )


def measure_both(head: Survey, base: Survey, head_path: Callable[[str], str]) -> Measurement:
    pairs = pair_tools(head.tools, base.tools, head_path)
    twins = {id(head.tools[new]): base.tools[old] for new, old in pairs.items()}
    earlier = {id(each.tool): each for each in base.assessed}
    entries = []
    drops: list[Finding] = []
    for assessment in head.assessed:
        entry = _entry(assessment, _settings(head, assessment).min_score)
        entry["change"] = "added"
        if before := earlier.get(id(twins.get(id(assessment.tool)))):
            entry["change"] = "unchanged" if _same_definition(assessment, before) else "changed"
            now, then = comparable(assessment, before)
            if now.jury is assessment.jury:
                entry["base_scores"] = dict(then.scores)
            drops += filter(None, [regression(assessment, before, _settings(head, assessment))])
        entries.append(entry)
    sections = _sections(head, entries)
    kept = set(pairs.values())
    gone = [tool for index, tool in enumerate(base.tools) if index not in kept]
    if removed := sorted({tool.name for tool in gone if head.workspace.in_scope(tool.path)}):
        sections["removed_tools"] = removed
    relevant = {id(tool) for tool in gone if head.workspace.in_scope(tool.path)}
    relevant.update(id(twins.get(id(each.tool))) for each in head.assessed)
    dropped = {(finding.path, finding.key) for finding in drops}

    def undropped(findings: list[Finding]) -> list[Finding]:
        """One finding for each tool: a drop stands in for its smell."""
        return [f for f in findings if f.rule is not SMELL or (f.path, f.key) not in dropped]

    old = undropped(_as_if_moved(base, head, pairs))
    return Measurement(
        roll_up(undropped(head.findings(head.assessed, head.servers)), head, old) + drops,
        sections=sections,
        gaps=head.gaps,
        base_findings=old,
        base_gaps=base.gaps,
        used=[RECORDING],
        evidence=_evidence(head.assessed, twins),
        base_evidence=_evidence(a for a in base.assessed if id(a.tool) in relevant),
    )


def _evidence(assessed: Iterable[Assessment], twins: Mapping[int, Tool] = {}) -> list[Evidence]:
    """A tool's digest is what its twin in the base was called, so that the two are matched."""
    return [
        Evidence(
            "tool",
            each.tool.path,
            each.tool.name,
            _grade(each),
            line=each.tool.line,
            digest=f"{(origin := twins.get(id(each.tool), each.tool)).path} {origin.name}",
            is_test=False,
        )
        for each in assessed
    ]


def _grade(assessment: Assessment) -> Grade:
    return "replayed" if assessment.jury else "estimated" if assessment.scores else "not-tested"


def _as_if_moved(base: Survey, head: Survey, pairs: dict[int, int]) -> list[Finding]:
    """The base's findings with each tool where it is now, so that old debt moves with it."""
    moved = {id(tool): tool for tool in base.tools}
    for new, old in pairs.items():
        now = head.tools[new]
        moved[id(base.tools[old])] = base.tools[old]._replace(path=now.path, name=now.name)
    # What has left the scope, or never was in it, was not mended by this change.
    in_scope = head.workspace.in_scope
    return base.findings(
        [
            each._replace(tool=moved[id(each.tool)])
            for each in base.assessed
            if in_scope(moved[id(each.tool)].path)
        ],
        [server._replace(tools=[moved[id(t)] for t in server.tools]) for server in base.servers],
    )


def _same_definition(one: Assessment, other: Assessment) -> bool:
    parts = ("name", "description", "input_schema", "output_schema")
    return all(getattr(one.tool, part) == getattr(other.tool, part) for part in parts)


def _settings(survey: Survey, assessment: Assessment) -> ToolSettings:
    return survey.workspace.settings.table(ToolSettings, assessment.tool.path)


def _sections(survey: Survey, entries: list[ToolEntry]) -> SuiteSections:
    if not entries:
        return {}
    return {
        "tools": sorted(entries, key=lambda entry: (entry["path"], entry["line"])),
        "tool_sets": [
            {
                "path": server.path,
                "tools": len(server.tools),
                "tokens": sum(map(token_estimate, server.tools)),
            }
            for server in survey.servers
            if any(tool.path in survey.paths for tool in server.tools)
        ],
    }


def _entry(assessment: Assessment, min_score: int) -> ToolEntry:
    tool, jury = assessment.tool, assessment.jury
    components: dict[str, ComponentEntry] = {}
    for name, words in assessment.earned_by.items():
        components[name] = {"earned_by": list(words)}
        if name in assessment.advice:
            components[name]["advice"] = assessment.advice[name]
    entry: ToolEntry = {
        "name": tool.name,
        "path": tool.path,
        "line": tool.line,
        "evidence": _grade(assessment),
        "scores": dict(assessment.scores),
        "smells": assessment.smells(min_score),
        "components": components,
        "padding": [*assessment.vague, *assessment.padding],
        "parameters": [parameter.name for parameter in tool.parameters],
        "unknown": sorted(tool.unknown),
    }
    if jury:
        entry["judges"] = [name + " (scripted)" * jury.scripted for name in jury.judges]
        entry["jury"] = dict(jury.means)
    return entry
