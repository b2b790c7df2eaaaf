"""What `check` adds for each skill beyond `lint`: near copies, and the reviewer's checklist."""

from skillguard.model.measurement import Measurement
from skillguard.model.settings.lint import LintSettings
from skillguard.pipeline.change import Change
from skillguard.pipeline.stages import Stage
from skillguard.pipeline.workspace import Workspace
from skillguard.rules.skill.checklist import review_checklist
from skillguard.rules.skill.copies import check_copies


class ReviewStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        return _copies(workspace)._replace(
            skills={
                skill.path: {"checklist": review_checklist(skill)} for skill in workspace.skills
            }
        )

    def measure_change(self, change: Change) -> Measurement:
        head = self.measure(change.head)
        entry_files = {*change.head.all_skill_paths, *change.base.all_skill_paths}
        unchanged = change.changed.isdisjoint(entry_files)
        return head.against(head if unchanged else _copies(change.base))


def _copies(workspace: Workspace) -> Measurement:
    def threshold(path: str) -> float:
        return workspace.settings.table(LintSettings, path).max_similarity

    return Measurement(list(check_copies(workspace.skills, workspace.catalogue, threshold)))


STAGE = ReviewStage()
