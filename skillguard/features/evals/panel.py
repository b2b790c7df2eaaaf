"""Scenarios: their figures, their failures, and the areas of testing that have none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import (
    Block,
    Brief,
    Bullets,
    Figure,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Strong,
    Table,
    author,
    clipped,
    moved,
)
from skillguard.core.presenter import Presenter
from skillguard.features.evals.eval_figures import comparison_blocks, figure_blocks, tally
from skillguard.features.evals.grade import LINK_FAULTS, LINKS
from skillguard.features.evals.testing_areas import areas_panel
from skillguard.text.numbers import percent
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report
    from skillguard.features.evals.section import EvalsSection, ScenarioEntry

_STATUSES = {
    "failed": Status("fail", "failed"),
    "stale": Status("warn", "stale"),
    "known-failure": Status("warn", "known failure"),
    "not-graded": Status("unknown", "not graded"),
    "passed": Status("pass", "passed"),
}


class EvalsPresenter(Presenter):
    order = 70

    def headline(self, report: Report) -> list[Line]:
        scenarios = report.get("scenarios", [])
        tested = [entry for entry in scenarios if entry["evidence"] != "not-tested"]
        if not tested:
            return []
        section = report["evals"]
        parts = [f"{sum(e['status'] == 'passed' for e in tested)} of {len(tested)} pass"]
        if known := sum(entry["status"] == "known-failure" for entry in tested):
            parts.append(f"{known} {'fails' if known == 1 else 'fail'} as expected (known_failure)")
        if rate := section["success_rate"]:
            parts.append(f"success rate {percent(rate['median'])} ({section['evidence']})")
        if scripted := sum(entry.get("scripted", False) for entry in tested):
            parts.append(f"{scripted} from a scripted model")
        if untested := len(scenarios) - len(tested):
            parts.append(f"{untested} not tested")
        return ["Scenarios: " + ", ".join(parts)]

    def suite_panels(self, report: Report) -> list[Panel]:
        # Those never recorded have their line among what is not tested.
        scenarios = [e for e in report.get("scenarios", []) if e["status"] != "not-recorded"]
        panels = []
        if scenarios:
            section = report["evals"]
            failures = list(_failure_blocks(scenarios, section))
            panels += [
                Panel("Scenarios", [_scenario_table(scenarios), *_origins(scenarios, section)]),
                Panel("Behaviour, accuracy and conversations", list(figure_blocks(section))),
                Panel("Where runs broke", failures),
                Panel("Claims", list(_claim_blocks(scenarios))),
                Panel("Comparisons", list(comparison_blocks(section)), _has_moved(section)),
            ]
        return [panel for panel in (*panels, areas_panel(report)) if panel.blocks]


def _has_moved(section: EvalsSection) -> bool:
    against_base = (each for each in section["comparisons"] if each["against"] == "base")
    return any(test["rose"] or test["fell"] for each in against_base for test in each["tests"][:1])


def _scenario_table(scenarios: Sequence[ScenarioEntry]) -> Table:
    order = list(_STATUSES)
    rows: list[list[Line]] = []
    for entry in sorted(scenarios, key=lambda entry: order.index(entry["status"])):
        base, unaided = entry.get("base_success"), entry.get("success_without_skill")
        graded = "success" in entry and entry["success"]["whole"]
        success = moved(base and tally(base), tally(entry["success"])) if graded else ""
        diagnoses = entry.get("diagnoses")
        rows.append(
            [
                Place(entry["path"], entry["line"], _label(entry)),
                _STATUSES[entry["status"]],
                success + (f" ({tally(unaided)} without the skill)" if graded and unaided else ""),
                f"{entry['steps']['median']:g}" if "steps" in entry else "",
                LINK_FAULTS[diagnoses[0]["link"]] if diagnoses else "",
            ]
        )
    return Table(("Scenario", "Result", "Runs that succeed", "Steps", "First broken link"), rows)


def _label(entry: ScenarioEntry) -> str:
    """Every skill has its own `eval-1`."""
    folders = entry.get("skill", "").split("/")[:-1]
    return f"{folders[-1]}: {entry['name']}" if folders else entry["name"]


def _origins(scenarios: Sequence[ScenarioEntry], section: EvalsSection) -> Iterator[Block]:
    models = {(name, e["scripted"]) for e in scenarios for name in e.get("models", ())}
    line: list[Inline] = []
    for name, scripted in sorted(models):
        line += [" and " if line else "Recorded from ", *author(name, scripted)]
    if line:
        live = section["tool_results"] == "live"
        yield Paragraph([*line, ". The tool results are the live server's." if live else "."])


def _failure_blocks(scenarios: Sequence[ScenarioEntry], section: EvalsSection) -> Iterator[Block]:
    if not section["graded_runs"]:
        return
    broken, tested = section["first_broken_link"], section["tested_at_link"]
    links = [
        {"name": link, "fault": LINK_FAULTS[link], "tested": tested[link], "broke": broken[link]}
        for link in LINKS
    ]
    runs = section["graded_runs"]
    items: list[Line] = [
        [
            Place(entry["path"], each["line"], _label(entry)),
            f", {plural(each['runs'], 'run')}: ",
            Strong(LINK_FAULTS[each["link"]]),
            f" at turn {each['turn']}" if each["turn"] > 1 else "",
            " (estimated)" if each["estimated"] else "",
            f", as {each['detail']}",
            Brief(_causes(each["explanations"][:2]), _causes(each["explanations"])),
            _recording(entry),
        ]
        for entry in scenarios
        for each in entry.get("diagnoses", ())
    ]
    yield Figure("chain", {"links": links, "runs": runs, "whole": runs - sum(broken.values())})
    yield Bullets(items) if items else Paragraph("No graded run broke at any link.")


def _recording(entry: ScenarioEntry) -> Brief:
    """A diagnosis quotes only the start of an answer."""
    path = entry.get("recording")
    return Brief("", [" (", Place(path, None, path.rpartition("/")[2]), ")"] if path else "")


def _causes(causes: Sequence[str]) -> str:
    return "".join(f". It may be because {cause}" for cause in causes)


def _claim_blocks(scenarios: Sequence[ScenarioEntry]) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [
            Place(entry["path"], entry["line"], _label(entry)),
            kind,
            clipped(claim["text"], 200),
            claim["reason"] or "the judges' verdict",
        ]
        for entry in scenarios
        for kind, claims in (
            ("unsupported", entry.get("unsupported")),
            ("missing", entry.get("missing")),
        )
        for claim in claims or ()
    ]
    if rows:
        yield Table(("Scenario", "Is", "Claim", "Why"), rows)


PRESENTER = EvalsPresenter()
