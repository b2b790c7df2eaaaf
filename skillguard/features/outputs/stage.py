"""Output compliance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skillguard.core.finding import Gap
from skillguard.core.measurement import Checked, Measurement
from skillguard.features.outputs.run.places import RECORDING, workspace_runs
from skillguard.features.outputs.settings import OutputsSettings
from skillguard.subjects.tasks.as_traces import task_traces
from skillguard.subjects.traces.find import find_traces
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.clients.models.models import Models
    from skillguard.features.outputs.section import OutputsSection
    from skillguard.features.sections import SkillSections
    from skillguard.workspace.change import Change
    from skillguard.workspace.workspace import Workspace


class OutputsStage(Stage):
    def __init__(
        self,
        traces: Sequence[str] = (),
        responses: Sequence[str] = (),
        models: Models | None = None,
        prompts: Sequence[str] = (),
    ) -> None:
        self.traces = traces
        self.responses = responses
        self.models = models
        self.prompts = prompts

    def measure(self, workspace: Workspace) -> Measurement:
        sections, found = self._inspect(workspace)
        skills: dict[str, SkillSections] = {
            path: {"outputs": sections.get(path) or {"evidence": "not-tested"}}
            for path in workspace.skill_paths
        }
        untested = tuple(path for path in workspace.skill_paths if not sections.get(path))
        command = "skillguard outputs --record --model NAME"
        gap = Gap("outputs", "no recorded responses", command, untested)
        return found._replace(
            skills=skills, gaps=[gap] if untested else [], checked=[Checked({"outputs"})]
        )

    def measure_change(self, change: Change) -> Measurement:
        head = self.measure(change.head)
        is_same = not (change.touches_skills or self.responses or self.models)
        base = head if is_same else OutputsStage(self.traces).measure(change.base)
        for path, sections in head.skills.items():
            before = base.skills.get(change.base_path(path) or "", {}).get("outputs")
            if before and "total" in before and "total" in sections["outputs"]:
                sections["outputs"]["base_compliant"] = before["compliant"]
                sections["outputs"]["base_total"] = before["total"]
        return head.against(base)

    def _inspect(
        self, workspace: Workspace
    ) -> tuple[dict[str, OutputsSection | None], Measurement]:
        tree, skills = workspace.tree, workspace.skills
        excludes = workspace.settings.excludes or (lambda _: False)
        files = {skill.path: tree.under(skill.file("evals/outputs")) for skill in skills}
        runs, traces = workspace_runs(workspace), find_traces(workspace, self.traces)
        task_runs = [] if self.traces or self.responses else task_traces(workspace)
        asked = task_runs or self.responses or (self.models and self.models.live)
        if not (asked or runs or traces or any(files.values()) or _expects_any(workspace)):
            return {}, Measurement()
        from skillguard.features.outputs.run.measure import Inspection

        inspection = Inspection(workspace)
        if self.responses:
            inspection.add_named(self.responses)
        else:
            for skill, paths in files.items():
                kept = [path for path in paths if not excludes(path) and "/iteration-" not in path]
                inspection.add_files(skill, kept)
            inspection.add_runs({skill: runs[skill] for skill in files if skill in runs})
        if traces and (self.traces or not self.responses):
            inspection.add_traces(traces)
        inspection.add_task_runs(task_runs)
        sections = {one.path: inspection.check(one, self.models, self.prompts) for one in skills}
        used = [skill.file(place) for skill in skills for place in (RECORDING, "evals/outputs")]
        # A workspace's earlier iterations and baselines are left out on purpose.
        used += (path for path in workspace.all_files if runs and "iteration-" in path)
        return sections, Measurement(inspection.findings, evidence=inspection.evidence, used=used)


def _expects_any(workspace: Workspace) -> bool:
    return any(
        workspace.tree.lists(skill.file(RECORDING))
        or workspace.settings.table(OutputsSettings, skill.path).min_responses
        for skill in workspace.skills
    )


STAGE = OutputsStage()
