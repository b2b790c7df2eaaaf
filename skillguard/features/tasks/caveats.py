"""Where a run differs from real use, or its figures mean less than they seem to."""

from collections.abc import Collection, Iterator, Sequence

from skillguard.core.finding import quoted
from skillguard.features.tasks.scores import Scored
from skillguard.subjects.plugins.find import packaging
from skillguard.subjects.tasks.task import CLAUDE_CODE, Task
from skillguard.text.words import plural
from skillguard.workspace.workspace import Workspace


def before_running(
    workspace: Workspace, tasks: Sequence[Task], agents: Collection[str]
) -> Iterator[str]:
    """`tasks` are those of one skill."""
    skill = workspace.skill(tasks[0].skill)
    plugin = packaging(workspace).holder(skill.path)
    if plugin and plugin.servers:
        names = ", ".join(map(quoted, plugin.servers))
        yield f"its plugin's MCP servers are not started ({names}), so their tools are missing"
    uncalled = sum(task.should_fire and not task.prompt.startswith("/") for task in tasks)
    if uncalled and not skill.model_invocable:
        yield (
            f"it sets `disable-model-invocation`, and the prompt of {plural(uncalled, 'task')} "
            f"does not start with {quoted('/' + skill.name)}"
        )
    others = ", ".join(sorted(set(agents) - {CLAUDE_CODE}))
    if others and any(any(task.for_claude_code) for task in tasks):
        yield f"the model, tools and system prompt that its cases set are not applied in {others}"


def of_runs(scored: Sequence[Scored]) -> Iterator[str]:
    compared = [one for one in scored if one.sides["without"]]
    others = [set(g.run.others) for one in compared for g in one.sides["with"]]
    if names := ", ".join(map(quoted, sorted(set().union(*others)))):
        yield (
            f"{sum(map(bool, others))} of {plural(len(others), 'run')} with it loaded {names}, "
            "which the other arm lacks too, so the lift is the whole plugin's"
        )
