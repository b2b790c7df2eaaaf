"""A scenario as the engine's inventory sees it."""

from collections.abc import Iterator

from skillguard.core.finding import Grade
from skillguard.core.measurement import Evidence
from skillguard.features.evals.gate import SCENARIO_STALE
from skillguard.features.evals.results import Result
from skillguard.subjects.checks.demands import demands_of, worded
from skillguard.subjects.tasks.model import Scenario, Turn
from skillguard.text.digest import digest


def scenario_evidence(result: Result, grade: Grade) -> Evidence:
    scenario = result.scenario
    # Deleting the runs that failed would raise its rate of success.
    runs = (f"recorded run {number}" for number in range(2, len(result.runs) + 1))
    # So would an easier request, recorded again.
    asked = (f"an answer to {worded(turn.query)}" for turn in scenario.turns if result.runs)
    return Evidence(
        "scenario",
        scenario.path,
        scenario.name,
        grade,
        scenario.skill,
        scenario.line,
        digest(*(turn.query for turn in scenario.turns), str(scenario.injected)),
        # Even one that expects nothing must run to its end.
        ("an answer", *_demands(scenario), *runs, *asked),
        ("`known_failure`",) if scenario.known_failure else (),
        told_by=(SCENARIO_STALE.id,) if result.changed else (),
    )


def _demands(scenario: Scenario) -> Iterator[str]:
    for turn in scenario.turns:
        yield from _turn_demands(turn)
    for call in scenario.final_state:
        yield from demands_of(f"that at the end {worded(call.tool)}", call.result)
    if scenario.workflow:
        yield "a whole workflow"


def _turn_demands(turn: Turn) -> Iterator[str]:
    for call in turn.calls:
        yield f"a {'refused ' * call.error}call of {worded(call.tool)}"
        for name, checks in call.arguments.items():
            yield from demands_of(f"that {worded(f'{call.tool}.{name}')}", checks)
        yield from demands_of(f"that the result of {worded(call.tool)}", call.result)
    if turn.order != "any":
        yield from ("the order of its calls" for _ in turn.calls[1:2])
    if turn.order == "exact":
        yield "that no other tool is called"
    yield from (f"that {worded(tool)} is not called" for tool in turn.forbidden)
    if turn.max_steps is not None:
        yield f"at most {turn.max_steps} steps"
    yield from demands_of("that the answer", turn.answer)
    yield from (f"the claim {worded(c)}" for c in filter(None, turn.claims or (turn.golden,)))
    yield from (f"that {worded(expected)}" for expected in turn.expectations)
    yield from (f"that {worded(a)} means {worded(b)}" for a, b in turn.references.items())
    if turn.judged:
        yield "a judge's grade"
