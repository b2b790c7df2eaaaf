"""Each of the answers in a sentence, base → head where there is a base."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.blocks import Inline, Status, moved
from skillguard.features.tasks.statistics import FEWEST_TASKS
from skillguard.features.tasks.wording import dollars, duration, points, signed, tokens
from skillguard.text.numbers import percent
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import SkillEntry
    from skillguard.features.tasks.section import ArmEntry, Comparison, TasksSection

_MARKS = {"better": Status("pass"), "worse": Status("fail")}


def fired(section: TasksSection) -> list[Inline]:
    base, parts = section.get("base"), []
    if (share := section["fired"]) is not None:
        runs = [
            run["fired"]
            for case in section["cases"]
            for run in case["runs"]
            if case["should_fire"] and run["arm"] == "with"
        ]
        shown = moved(base and percent(base["fired"]), percent(share))
        parts.append(f"{shown}, in {sum(runs)} of {plural(len(runs), 'run')}")
    if section["misfired"] is not None:
        parts.append(f"in {percent(section['misfired'])} of the runs where it should not")
    is_right = share in (None, 1) and not section["misfired"]
    return [Status("pass" if is_right else "fail" if share == 0 else "warn"), " ", "; ".join(parts)]


def followed(skill: SkillEntry) -> list[Inline]:
    coverage = skill.get("coverage")
    if coverage is None:
        return []
    if coverage["evidence"] == "not-tested" or not coverage["total"]:
        why = "it gives no instruction that a run could show" if coverage.get("traces") else ""
        return [Status("unknown"), " ", why or "no run loaded the skill"]
    sure, before = coverage["sure"], coverage.get("base_sure")
    covered = moved(before and f"{before['covered']:,}", f"{sure['covered']:,}")
    violated = moved(before and f"{before['violated']:,}", f"{sure['violated']:,}")
    text = f"{covered} of {plural(coverage['total'], 'instruction')}, {violated} violated"
    if guessed := coverage["total"] - sure["total"]:
        guess = coverage["covered"] - sure["covered"]
        text += f"; {plural(guessed, 'is', 'are')} prose that no judge read"
        text += f" (a guess: {guess:,} followed)"
    outputs = skill.get("outputs")
    if outputs and outputs.get("total"):
        clean = f"{outputs['compliant']} of {plural(outputs['total'], 'output')}"
        text += f"; no fault found in {clean}"
    mark = Status("fail" if sure["violated"] else "pass" if sure["covered"] else "unknown")
    return [mark, " ", text]


def helped(section: TasksSection) -> list[Inline]:
    if section["with"] is None:
        return [Status("unknown"), " no check has a result"]
    base, comparison = section.get("base"), section["comparison"]
    passed = moved(base and percent(base["with"]), percent(section["with"]))
    if section["lift"] is None or section["baseline"] == "base":
        return [Status("unknown"), f" {passed} of checks pass; there is no run without the skill"]
    return [
        _MARKS.get(comparison["effect"], Status("unknown")),
        f" {passed} of checks pass with it, {percent(section['without'])} without: ",
        _certainty(comparison),
    ]


def since_base(section: TasksSection) -> list[Inline]:
    comparison = section["base"]["comparison"] if "base" in section else None
    if not comparison or not (comparison["rose"] or comparison["fell"]):
        return []
    counts = f" {plural(comparison['rose'], 'task')} rose and {comparison['fell']} fell: "
    return [_MARKS.get(comparison["effect"], Status("unknown")), counts, _certainty(comparison)]


def cost(section: TasksSection) -> list[Inline]:
    arms = section["arms"]
    before = _usage(arms["base"]) if "base" in arms else None
    text = f"{moved(before, _usage(arms['with']))} a run"
    return [text + (f"; without it, {_usage(arms['without'])}" if "without" in arms else "")]


def _certainty(comparison: Comparison) -> str:
    change, count = points(comparison["change"]), plural(comparison["tasks"], "task")
    if not (bounds := comparison["interval"]):
        return f"{change}, but too few to tell ({count}; it takes {FEWEST_TASKS})"
    unclear = ", so it may be chance" if comparison["effect"] == "unclear" else ""
    return f"{change} (95% interval {signed(bounds[0])} to {signed(bounds[1])}, {count}){unclear}"


def _usage(arm: ArmEntry) -> str:
    parts = (
        "" if arm["cost"] is None else dollars(arm["cost"]),
        "" if arm["tokens"] is None else f"{tokens(arm['tokens'])} tokens",
        duration(arm["seconds"]),
    )
    return ", ".join(filter(None, parts))
