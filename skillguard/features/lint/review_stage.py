"""What `check` adds for each skill beyond `lint`: near copies, and the reviewer's checklist."""

from skillguard.core.measurement import Checked, Measurement
from skillguard.features.lint.rules.checklist import review_checklist
from skillguard.features.lint.rules.copies import check_copies
from skillguard.features.lint.settings import LintSettings
from skillguard.workspace.change import Change
from skillguard.workspace.stage import Stage
from skillguard.workspace.workspace import Workspace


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

    return Measurement(
        list(check_copies(workspace.skills, workspace.catalogue, threshold)),
        checked=[Checked({"body-near-duplicate"})],
    )


STAGE = ReviewStage()
