"""Records the skills' trigger queries through the same agents."""

from collections.abc import Iterator

from skillguard.clients.models import providers
from skillguard.clients.models.calls import Limits
from skillguard.clients.models.models import Models
from skillguard.features.tasks.running.plan import Plan
from skillguard.features.triggers.run.recorder import Recorder
from skillguard.files.console import tell
from skillguard.text.words import plural
from skillguard.workspace.workspace import Workspace

_SECONDS = 300
_PROGRESS_EVERY = 10


class Queries:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        workspace = plan.workspace
        self._models, self._recorder = self._prepared(workspace)
        # Recording would drop the answers of another model, and somebody paid for those.
        self._others = [one for one in self._recorder.plans if one.replaced_models]
        if self._others:
            own = [one.path for one in self._recorder.plans if not one.replaced_models]
            narrowed = Workspace(workspace.tree, workspace.settings, workspace.request, own)
            self._models, self._recorder = self._prepared(narrowed)

    @property
    def calls(self) -> int:
        return self._models.calls.planned

    @property
    def exist(self) -> bool:
        return bool(self._recorder.plans or self._others)

    def lines(self) -> Iterator[str]:
        if self.calls:
            count = plural(
                sum(one.needed for one in self._recorder.plans), "trigger query", "trigger queries"
            )
            yield f"{count}, edge cases included: {plural(self.calls, 'short call')}"
        for one in self._others:
            yield (
                f"trigger queries of {one.path} stay with {', '.join(one.replaced_models)}: "
                "`skillguard triggers --record` changes the model"
            )

    def record(self) -> None:
        tell("Asking the trigger queries")
        self._recorder.record()

    def _prepared(self, workspace: Workspace) -> tuple[Models, Recorder]:
        plan, options = self._plan, self._plan.options
        asked = (
            providers.Options(name, plan.model_of(name), options.base_url, None, _SECONDS, {})
            for name in plan.agents
        )
        limits = Limits(concurrency=options.concurrency)
        models = Models([*map(providers.create, asked)], limits, _progress, runs=options.runs)
        return models, Recorder(workspace, models)


def _progress(done: int, total: int) -> None:
    if done and (done == total or done % _PROGRESS_EVERY == 0):
        tell(f"  [{done}/{total}] answered")
