"""The figures of all scenarios together, and their comparisons."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from skillguard.features.evals import metrics, significance
from skillguard.features.evals.grade import LINKS, RunGrade, Share, Turnout
from skillguard.features.evals.grading import first_broken_link
from skillguard.features.evals.results import Result
from skillguard.features.evals.section import ComparisonEntry, EvalsSection, JuryEntry


class Pair(NamedTuple):
    """One scenario's result, and its runs under the other condition."""

    result: Result
    before: Sequence[RunGrade]


def summarise(results: Sequence[Result], live: bool) -> EvalsSection:
    grades = [result.grades for result in results]
    runs = [run for each in grades for run in each]
    turns = [turn for run in runs for turn in run.turns]
    names = Share.total(turn.names for turn in turns)
    arguments = Share.total(turn.arguments for turn in turns)
    workflows = [run for result in results if result.scenario.workflow for run in result.grades]
    faulty = [run for result in results if result.scenario.injected for run in result.grades]
    completions = [each for each in map(metrics.workflow_completed, workflows) if each is not None]
    curve = metrics.depth_curve(t for r in results if _has_depth(r) for t in r.turns)
    links = Counter(broken[1].link for broken in map(first_broken_link, runs) if broken)
    tested = Counter(
        link for run in runs for link in {m.link for m in run.marks if m.passed is not None}
    )
    graded = metrics.success(runs).whole
    estimated = any(mark.estimated for turn in turns for mark in turn.marks)
    return {
        "evidence": "not-tested" if not graded else "estimated" if estimated else "replayed",
        "tool_results": "live" if live else "recorded",
        "success_rate": metrics.over_runs(grades, lambda run: run.success),
        "evaluator_score": metrics.over_runs(grades, metrics.evaluator_score),
        "steps": metrics.over_runs(grades, lambda run: run.steps),
        "accuracy": metrics.accuracy(turns),
        "coreference": metrics.share_entry(Share.total(turn.references for turn in turns)),
        "workflows": metrics.share_entry(Share.of(completions)),
        "name_recall": metrics.share_entry(names),
        "argument_recall": metrics.share_entry(arguments),
        "reliability": metrics.reliability(names, arguments),
        "graceful_degradation": metrics.share_entry(metrics.success(faulty)),
        "depth": [{"turn": n, "success": metrics.share_entry(each)} for n, each in curve.items()],
        "depth_degradation": metrics.degradation(curve),
        "first_broken_link": {link: links[link] for link in LINKS},
        "tested_at_link": {link: tested[link] for link in LINKS},
        "graded_runs": graded,
        "jury": _jury([turn.jury for turn in turns]),
        "comparisons": list(_skill_comparisons(results)),
    }


def compare(
    against: Literal["base", "without-skill"], pairs: Iterable[Pair]
) -> ComparisonEntry | None:
    """None when no scenario was graded under both conditions."""
    graded = [
        pair
        for pair in pairs
        if pair.result.meets_gate() is not None and pair.result.meets_gate(pair.before) is not None
    ]
    if not graded:
        return None
    level = min(pair.result.settings.significance for pair in graded)
    sides = [pair.before for pair in graded], [pair.result.grades for pair in graded]
    before = [bool(pair.result.meets_gate(pair.before)) for pair in graded]
    after = [bool(pair.result.meets_gate()) for pair in graded]
    old_scores, new_scores = ([_mean_score(runs) for runs in side] for side in sides)
    old_steps, new_steps = ([fmean(run.steps for run in runs) for runs in side] for side in sides)
    tests = [
        significance.mcnemar(before, after, level),
        significance.wilcoxon("evaluator_score", old_scores, new_scores, level),
        significance.wilcoxon("steps", old_steps, new_steps, level),
    ]
    return {"against": against, "pairs": len(graded), "tests": tests}


def _mean_score(runs: Sequence[RunGrade]) -> float:
    return fmean(score for score in map(metrics.evaluator_score, runs) if score is not None)


def _skill_comparisons(results: Sequence[Result]) -> Iterable[ComparisonEntry]:
    pairs: dict[str, list[Pair]] = {}
    for result in results:
        if result.scenario.skill and result.without_skill:
            pairs.setdefault(result.scenario.skill, []).append(Pair(result, result.without_skill))
    for skill in sorted(pairs):
        if comparison := compare("without-skill", pairs[skill]):
            yield {**comparison, "skill": skill}


def _has_depth(result: Result) -> bool:
    """A lone question with no deeper variant says nothing of depth, and would skew turn 1."""
    scenario = result.scenario
    return not scenario.injected and (len(scenario.turns) > 1 or bool(scenario.pressure))


def _jury(juries: Sequence[Turnout]) -> JuryEntry | None:
    judges = {judge for jury in juries for judge in (*jury.judges, *jury.unusable)}
    if not judges:
        return None
    return {
        "judges": sorted(judges),
        "scripted": any(jury.scripted for jury in juries),
        "agreement": metrics.share_entry(Share.total(jury.agreement for jury in juries)),
        "unusable_replies": sum(len(jury.unusable) for jury in juries),
    }
