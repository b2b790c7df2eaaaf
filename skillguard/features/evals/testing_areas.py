"""Which of the five areas of testing have no evidence yet, and what to add first."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.blocks import Panel, Paragraph

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.servers.section import ServerEntry

# Cheapest first, which is also the order in which each leads the next.
_FIRST_STEPS = {
    "descriptions": "labelled queries in a skill's `evals/triggers.yaml`",
    "server": "a run of `skillguard server --server COMMAND`",
    "behaviour": "a scenario with expected `calls` or `answer`, then `skillguard eval --record`",
    "accuracy": "a `golden` answer in a scenario",
    "conversations": "a scenario with several `turns`, or with `pressure: [15]`",
}
_OF_SCENARIOS = ("behaviour", "accuracy", "conversations")


def areas_panel(report: Report) -> Panel:
    untested = _untested(report)
    if not untested:
        return Panel("Testing areas", [])
    scenarios = report.get("scenarios", [])
    step = _FIRST_STEPS[untested[0]]
    if any(untested[0] in entry["areas"] for entry in scenarios):
        step = "recorded runs of the scenarios you have, with `skillguard eval --record`"
    elif not scenarios and report["command"] == "eval":
        step = "a YAML file that starts with `skillguard_scenarios: 1`, or a skill's `evals.json`"
    line = f"No tests yet: {', '.join(untested)}. Add first: {step}."
    return Panel("Testing areas", [Paragraph(line)])


def _untested(report: Report) -> list[str]:
    """`eval` measures three of the areas, so it says nothing of the other two."""
    scenarios = report.get("scenarios", [])
    tested: set[str] = {
        area for entry in scenarios if entry["evidence"] != "not-tested" for area in entry["areas"]
    }
    if report["command"] == "eval":
        return [area for area in _OF_SCENARIOS if area not in tested]
    has_tools = bool(report.get("tools"))
    # What skills alone lack is said under "Not tested".
    if report["command"] != "check" or not (has_tools or scenarios):
        return []
    if has_tools or any(
        skill["triggers"]["queries"] for skill in report["skills"] if "triggers" in skill
    ):
        tested.add("descriptions")
    servers = report.get("servers", [])
    if not (has_tools or servers) or any(map(_was_run, servers)):
        tested.add("server")
    return [area for area in _FIRST_STEPS if area not in tested]


def _was_run(server: ServerEntry) -> bool:
    return any(case["status"] != "not-run" for case in server["cases"])
