"""Whether a recorded run still stands for its scenario, and if not, what changed."""

from collections.abc import Mapping, Sequence

from skillguard.clients.models.chat import ToolSpec
from skillguard.clients.models.recording import digest
from skillguard.core.finding import quoted
from skillguard.features.evals.reach import Reach
from skillguard.features.evals.run import Run
from skillguard.subjects.tasks.model import Scenario


def scenario_inputs(scenario: Scenario) -> dict[str, str]:
    """Only what shapes a run. Expectations can be edited freely: they are applied on replay."""
    parts = {
        "the queries": [(turn.query, turn.canned_reply) for turn in scenario.turns],
        "the system prompt": scenario.system,
        "the seed": (scenario.seed_files or scenario.seed_calls)
        and [scenario.seed_files, [call[:2] for call in scenario.seed_calls]],
        "the injected fault": scenario.injected,
        "the calls of final_state": [call[:2] for call in scenario.final_state],
    }
    return {name: fingerprint(part) for name, part in parts.items() if part}


def fingerprint(part: object) -> str:
    return digest(part)[:12]


def changes(
    run: Run,
    inputs: Mapping[str, str],
    tools: Sequence[ToolSpec] | None,
    reach: Reach | None = None,
) -> list[str]:
    """`tools` is None when today's definitions are not known.

    Edits to tools beyond `reach` are listed last, and only for a run that is stale anyway.
    """
    found = _differences(run.inputs, inputs)
    besides: list[str] = []
    if tools is not None and tuple(tools) != run.tools:
        before, after = ({tool.name: tool for tool in side} for side in (run.tools, tools))
        for name in sorted(before.keys() | after.keys()):
            old, new = before.get(name), after.get(name)
            if edits := _tool_changes(quoted(name), old, new):
                # A run that was offered no tool says nothing of a model that has some.
                counts = reach is None or not before or reach.includes(name, old, new)
                (found if counts else besides).extend(edits)
    return found and found + besides


def _differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [
        f"{name} {'is new' if name not in before else 'changed' if name in after else 'is gone'}"
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    ]


def _tool_changes(name: str, before: ToolSpec | None, after: ToolSpec | None) -> list[str]:
    if before is None or after is None:
        return [f"the tool {name} is {'new' if after else 'gone'}"]
    differs = {
        "description": before.description.split() != after.description.split(),
        "input schema": before.input_schema != after.input_schema,
    }
    return [f"the {part} of {name} changed" for part, changed in differs.items() if changed]
