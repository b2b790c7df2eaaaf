"""When scenarios block a merge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.evals.grade import LINK_FAULTS, Link
from skillguard.text.numbers import percent
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.features.evals.results import Result
    from skillguard.features.evals.section import ComparisonEntry, EvalsSection, ScenarioEntry
    from skillguard.features.evals.settings import EvalsSettings

SCENARIO_FAILED = Rule(
    "scenario-failed",
    "error",
    "evals",
    "Too few runs of a scenario succeed",
    "A real model, given these tools or this skill, did not do the task. The finding names the "
    "first link that broke. If only the offline estimate objects, it is a warning.",
    "Mend the link that the finding names, then run `skillguard eval --record`.",
    bad="query: Where is order A-1001?\ncalls: [get_order]\n# the model called list_orders",
    good="query: Where is order A-1001?\ncalls: [get_order]\n# the model called get_order",
    minutes=30,
)
SCENARIO_KNOWN_FAILURE = Rule(
    "scenario-known-failure",
    "info",
    "evals",
    "A scenario marked `known_failure` fails as expected, or has stopped failing",
    "It counts in the figures, but does not block. Once it passes, the mark only hides a relapse.",
    "Remove `known_failure` when the scenario passes.",
    bad="known_failure: picks the wrong tool\n# all 5 runs succeed",
    good="# no known_failure, and all 5 runs succeed",
)
SCENARIO_STALE = Rule(
    "scenario-stale",
    "warning",
    "evals",
    "A scenario's runs were recorded before its query, seed, skill or tools changed",
    "They show how the model handled the old version, and nothing about this one.",
    "Run `skillguard eval --record`, and commit the recordings.",
    bad="tools.json: a description was edited\nrecordings/: not changed",
    good="tools.json: a description was edited\nrecordings/: recorded again",
    minutes=10,
    blocks_when_strict=True,
)
SCENARIO_RESULT_CHANGED = Rule(
    "scenario-result-changed",
    "warning",
    "evals",
    "The real server answers a recorded call differently",
    "The recorded answer was written from the old result, so it may no longer be what users get.",
    "If the change is meant, run `skillguard eval --record --again`.",
    bad='recorded: {"status": "shipped"}\nnow: {"state": "sent"}',
    good='recorded: {"state": "sent"}\nnow: {"state": "sent"}',
    minutes=10,
)
EVALS_BELOW_GATE = Rule(
    "evals-below-gate",
    "error",
    "evals",
    "Coreference, workflow completion, reliability or success at depth misses its threshold",
    "An agent that does well on single questions can still lose the thread of a conversation.",
    "Start with the scenarios that fail; each names its first broken link.",
    bad="[evals]\nmin_coreference = 0.9\n# 6 of 10 references resolved",
    good="[evals]\nmin_coreference = 0.9\n# 10 of 10 references resolved",
    minutes=60,
)
BEHAVIOUR_REGRESSED = Rule(
    "behaviour-regressed",
    "error",
    "evals",
    "Significantly fewer scenarios succeed than on the base",
    "By McNemar's test the drop is more than chance. Changed wording alone never counts.",
    "Undo or mend the change; the failing scenarios name the first broken link.",
    bad="base: 20 of 20 scenarios succeed\nhead: 12 of 20",
    good="base: 20 of 20 scenarios succeed\nhead: 20 of 20, in other words",
    minutes=60,
)
SKILL_HARMS = Rule(
    "skill-harms",
    "warning",
    "evals",
    "Significantly fewer scenarios succeed with a skill than without it",
    "The skill costs context and makes the model worse at its own tasks.",
    "Read the runs that fail only with the skill, and cut the instructions that mislead.",
    bad="without the skill: 18 of 20 succeed\nwith it: 9 of 20",
    good="without the skill: 9 of 20 succeed\nwith it: 18 of 20",
    minutes=60,
)

_MENDS: dict[Link, str] = {
    "tool": "Say in each description when to use that tool, and when another. Then record again.",
    "arguments": "Describe each parameter's meaning and format. Then record again.",
    "result": "Correct the server or the scenario's seed: the model asked for the right thing.",
    "synthesis": "Make the result easier to read, or the instructions plainer. Then record again.",
}


def scenario_findings(result: Result, entry: ScenarioEntry) -> Iterator[Finding]:
    scenario = result.scenario
    name = quoted(scenario.name)
    # A mark covers a scenario's variants too, and may be meant for only one of them.
    in_family = scenario.variant_of or scenario.pressure or scenario.faults

    def at(rule: Rule, message: str) -> Finding:
        return rule.at(
            scenario.path, scenario.line, message, key=scenario.name, skill=scenario.skill
        )

    if result.changed:
        yield at(SCENARIO_STALE, f"since {name} was recorded, {_some(result.changed)}")
    if result.drifted_tools:
        tools = _some([quoted(tool) for tool in result.drifted_tools])
        yield at(SCENARIO_RESULT_CHANGED, f"in {name}, {tools} no longer answers as recorded")
    if entry["status"] == "known-failure":
        yield at(
            SCENARIO_KNOWN_FAILURE, f"{name} fails as expected: {quoted(scenario.known_failure)}"
        )
    elif entry["status"] == "failed":
        yield _failure(result, entry)
    elif entry["status"] == "passed" and scenario.known_failure and not in_family:
        yield at(SCENARIO_KNOWN_FAILURE, f"{name} is marked as a known failure, but passes")


def _failure(result: Result, entry: ScenarioEntry) -> Finding:
    scenario, success = result.scenario, entry["success"]
    blocks = not result.meets_gate()
    diagnosis = min(entry["diagnoses"], key=lambda each: blocks and each["estimated"])
    turn = f" at turn {diagnosis['turn']}" if len(scenario.turns) > 1 else ""
    message = (
        f"{quoted(scenario.name)} succeeds in {success['part']} of "
        f"{plural(success['whole'], 'run')}: {LINK_FAULTS[diagnosis['link']]}{turn}"
        f"{' (estimated)' if diagnosis['estimated'] else ''}, as {diagnosis['detail']}"
    )
    causes = "".join(f" It may be because {cause}." for cause in diagnosis["explanations"][:1])
    return SCENARIO_FAILED.at(
        scenario.path,
        diagnosis["line"],
        message,
        help=_MENDS[diagnosis["link"]] + causes,
        severity=None if blocks else "warning",
        key=scenario.name,
        skill=scenario.skill,
    )


def suite_findings(section: EvalsSection, settings: EvalsSettings, path: str) -> Iterator[Finding]:
    """`path` is a scenario file to pin them on."""
    floors = {
        "coreference resolution": (section["coreference"]["rate"], settings.min_coreference),
        "workflow completion": (section["workflows"]["rate"], settings.min_workflow_completion),
        "reliability": (section["reliability"], settings.min_reliability),
    }
    for name, (value, floor) in floors.items():
        if value is not None and value < floor - 1e-9:
            message = f"{name} is {percent(value, floor)}, under the minimum of {percent(floor)}"
            yield EVALS_BELOW_GATE.at(path, 1, message, key=name, magnitude=floor - value)
    fall, limit = section["depth_degradation"], settings.max_depth_degradation
    if fall is not None and fall > limit:
        first, last = section["depth"][0]["turn"], section["depth"][-1]["turn"]
        message = (
            f"success falls by {percent(fall, limit)} from turn {first} to turn {last}, "
            f"over the limit of {percent(limit)}"
        )
        certain = section["evidence"] != "estimated" or settings.gate_estimates
        severity: Severity | None = None if certain else "warning"
        yield EVALS_BELOW_GATE.at(path, 1, message, severity=severity, key="depth", magnitude=fall)


def comparison_findings(comparison: ComparisonEntry, path: str) -> Iterator[Finding]:
    success = comparison["tests"][0]
    if success["difference"] != "worse":
        return
    counts = (
        f"of {comparison['pairs']} scenarios, {success['fell']} stopped succeeding and "
        f"{success['rose']} started (McNemar, p = {success['p']:.2g})"
    )
    if comparison["against"] == "base":
        yield BEHAVIOUR_REGRESSED.at(path, 1, counts, key="base")
    else:
        yield SKILL_HARMS.at(
            comparison["skill"], 1, f"with the skill loaded, {counts}", key="skill"
        )


def _some(items: Sequence[str]) -> str:
    rest = f", and {len(items) - 3} more" if len(items) > 3 else ""
    return ", ".join(items[:3]) + rest
