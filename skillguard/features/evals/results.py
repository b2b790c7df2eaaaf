"""From graded runs to the report's entry for one scenario."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from skillguard.features.evals import metrics
from skillguard.features.evals.grade import Claim, Mark, RunGrade, Share, TurnGrade
from skillguard.features.evals.grading import first_broken_link
from skillguard.features.evals.run import Run
from skillguard.features.evals.section import (
    ClaimEntry,
    DiagnosisEntry,
    ScenarioArea,
    ScenarioEntry,
    ScenarioStatus,
)
from skillguard.features.evals.settings import EvalsSettings
from skillguard.subjects.tasks.model import Scenario

Explain = Callable[[Run, Mark], list[str]]
"""The description or error findings that may lie behind a failed mark."""


class Result(NamedTuple):
    scenario: Scenario
    settings: EvalsSettings
    runs: Sequence[Run] = ()
    grades: Sequence[RunGrade] = ()
    """One for each run."""
    without_skill: Sequence[RunGrade] = ()
    changed: Sequence[str] = ()
    """Why some recorded runs could not be used."""
    drifted_tools: Sequence[str] = ()
    """Those whose live results differ from the recorded ones."""
    recording: str = ""

    @property
    def turns(self) -> list[TurnGrade]:
        return [turn for grade in self.grades for turn in grade.turns]

    def meets_gate(self, grades: Sequence[RunGrade] | None = None) -> bool | None:
        """Whether the task succeeds, by evidence that may block. None if nothing was graded."""
        runs = self.grades if grades is None else grades
        rate = metrics.success(runs, with_estimates=self.settings.gate_estimates).rate
        return None if rate is None else rate >= self.settings.min_success_rate

    @property
    def status(self) -> ScenarioStatus:
        rate = metrics.success(self.grades).rate
        if rate is None:
            return "not-graded" if self.grades else "stale" if self.changed else "not-recorded"
        if rate >= self.settings.min_success_rate:
            return "passed"
        return "known-failure" if self.scenario.known_failure else "failed"


def scenario_entry(result: Result, explain: Explain) -> ScenarioEntry:
    scenario, status = result.scenario, result.status
    entry: ScenarioEntry = {
        "name": scenario.name,
        "path": scenario.path,
        "evidence": "replayed" if status in ("passed", "failed", "known-failure") else "not-tested",
        "line": scenario.line,
        "status": status,
        "areas": _areas(scenario),
    }
    if scenario.skill:
        entry["skill"] = scenario.skill
    if scenario.covers:
        entry["covers"] = list(scenario.covers)
    if scenario.variant_of:
        entry["variant_of"] = scenario.variant_of
    if result.changed:
        entry["changed"] = list(result.changed)
    if result.grades:
        _add_figures(entry, result)
        entry["recording"] = result.recording
        entry["diagnoses"] = _diagnoses(result, explain)
    return entry


def _add_figures(entry: ScenarioEntry, result: Result) -> None:
    entry["models"] = sorted({run.model for run in result.runs})
    entry["scripted"] = any(run.scripted for run in result.runs)
    entry["runs"] = len(result.runs)
    entry["success"] = metrics.share_entry(metrics.success(result.grades))
    if (unaided := metrics.success(result.without_skill)) != Share():
        entry["success_without_skill"] = metrics.share_entry(unaided)
    if score := metrics.spread(map(metrics.evaluator_score, result.grades)):
        entry["evaluator_score"] = score
    if steps := metrics.spread(grade.steps for grade in result.grades):
        entry["steps"] = steps
    if accuracy := metrics.accuracy(result.turns):
        graded = [turn.accuracy for turn in result.turns if turn.accuracy]
        entry["accuracy"] = accuracy
        entry["unsupported"] = _failed_claims(claim for each in graded for claim in each.made)
        entry["missing"] = _failed_claims(claim for each in graded for claim in each.golden)


def _areas(scenario: Scenario) -> list[ScenarioArea]:
    turns = scenario.turns
    tested: dict[ScenarioArea, bool] = {
        "behaviour": any(t.calls or t.forbidden or t.expectations or t.answer for t in turns),
        "accuracy": any(t.golden or t.claims or t.judged or t.answer for t in turns),
        "conversations": len(turns) > 1 or scenario.workflow or scenario.injected is not None,
    }
    return [area for area, is_tested in tested.items() if is_tested]


def _failed_claims(claims: Iterable[Claim]) -> list[ClaimEntry]:
    counts = Counter(claim for claim in claims if not claim.holds)
    return [{"text": c.text, "reason": c.reason, "runs": n} for c, n in counts.most_common()]


def _diagnoses(result: Result, explain: Explain) -> list[DiagnosisEntry]:
    """One for each way of failing, the commonest first."""
    found: dict[tuple[int, str, str], DiagnosisEntry] = {}
    for run, grade in zip(result.runs, result.grades, strict=True):
        if broken := first_broken_link(grade):
            turn, mark = broken
            key = (turn.depth, mark.link, mark.evaluator)
            if key not in found:
                found[key] = {
                    "link": mark.link,
                    "evaluator": mark.evaluator,
                    "turn": turn.depth,
                    "line": turn.line,
                    "detail": mark.detail,
                    "estimated": mark.estimated,
                    "runs": 0,
                    "explanations": explain(run, mark),
                }
            found[key]["runs"] += 1
    return sorted(found.values(), key=lambda diagnosis: -diagnosis["runs"])
