"""One skill's scored tasks, as its section of the report."""

from collections.abc import Mapping, Sequence

from skillguard.features.tasks.samples import (
    CHARACTERS_PER_SKILL,
    FEWEST_CHARACTERS,
    sample_of,
    size_of,
)
from skillguard.features.tasks.scores import Graded, Scored, differences, figures, weighted
from skillguard.features.tasks.section import (
    AgentEntry,
    ArmEntry,
    CaseEntry,
    CaseStatus,
    CheckEntry,
    Flag,
    RunEntry,
    Side,
    TasksSection,
)
from skillguard.features.tasks.statistics import compare, mean
from skillguard.subjects.tasks.task import Statement, Task

_SIDES: tuple[Side, ...] = ("with", "without", "base")


def skill_section(
    tasks: Sequence[Task],
    scored: Mapping[str, Sequence[Scored]],
    statuses: Mapping[str, tuple[CaseStatus, str]],
    not_applied: list[str],
) -> TasksSection:
    """`scored` and `statuses` are by each task's stem."""
    every = [one for task in tasks for one in scored[task.stem]]
    sides = {side: [graded for one in every for graded in one.sides[side]] for side in _SIDES}
    has_changed = any(
        {g.run.skill for g in one.sides["base"]} - {g.run.skill for g in one.sides["with"]}
        for one in every
    )
    other: Side = "base" if has_changed and sides["with"] and not sides["without"] else "without"
    room = CHARACTERS_PER_SKILL // max(1, len(tasks) * sum(map(bool, sides.values())))
    found = figures(every, "with", other)
    section: TasksSection = {
        "evidence": "replayed" if sides["with"] else "not-tested",
        "fired": found["fired"],
        "with": found["with"],
        "without": found["without"],
        "lift": found["lift"],
        "baseline": "base" if other == "base" else "without",
        "comparison": compare(differences(every, "with", other)),
        "misfired": mean(
            graded.fired
            for one in every
            if not one.task.should_fire
            for graded in one.sides["with"]
        ),
        "undecided": sum(
            result.passed is None
            for graded in (*sides["with"], *sides[other])
            for result in graded.results
        ),
        "arms": {side: _arm(graded) for side, graded in sides.items() if graded},
        "agents": _agents(every, other),
        "not_applied": not_applied,
        "cases": [
            _case(task, scored[task.stem], *statuses[task.stem], other, room) for task in tasks
        ],
    }
    if sides["base"]:
        comparison = compare(differences(every, "with", "base"))
        section["base"] = {**figures(every, "base"), "comparison": comparison}
    return section


def _arm(graded: Sequence[Graded]) -> ArmEntry:
    runs = [one.run for one in graded]
    return {
        "runs": len(runs),
        "tokens": mean(run.tokens for run in runs),
        "seconds": mean(run.seconds for run in runs),
        "cost": mean(run.cost for run in runs),
        "stopped": sum(bool(run.limit) for run in runs),
    }


def _agents(scored: Sequence[Scored], other: Side) -> list[AgentEntry]:
    entries: list[AgentEntry] = []
    for agent in sorted({one.agent for one in scored if one.sides["with"]}):
        own = [one for one in scored if one.agent == agent]
        runs = [graded.run for one in own for graded in (*one.sides["with"], *one.sides[other])]
        entries.append(
            {
                "agent": agent,
                "versions": sorted({run.client_version for run in runs} - {""}),
                "models": sorted({run.model for run in runs} - {""}),
                "judges": sorted({run.judge for run in runs} - {""}),
                "scripted": any(run.scripted for run in runs),
                "recorded": min(run.date for run in runs),
                **figures(own, "with", other),
            }
        )
    return entries


def _case(
    task: Task, scored: Sequence[Scored], status: CaseStatus, reason: str, other: Side, room: int
) -> CaseEntry:
    found = figures(scored, "with", other)
    entry: CaseEntry = {
        "id": task.id,
        "path": task.path,
        "line": task.line,
        "prompt": task.prompt,
        "status": status,
        "reason": reason,
        "should_fire": task.should_fire,
        "draft": task.draft,
        "flaky": any(one.is_flaky for one in scored),
        "fired": mean(one.fired("with") for one in scored),
        "with": found["with"],
        "without": found["without"],
        "lift": found["lift"],
        "checks": [_check(task, at, scored, other) for at in range(len(task.checks))],
        "runs": [run for side in _SIDES for run in _runs(task, scored, side, room)],
    }
    if any(one.sides["base"] for one in scored):
        entry["base"] = mean(one.share("base") for one in scored)
    return entry


def _check(task: Task, at: int, scored: Sequence[Scored], other: Side) -> CheckEntry:
    check = task.checks[at]
    aided, unaided = (mean(one.rates[side][at] for one in scored) for side in ("with", other))
    # Against the base version, a check that passes in both has merely not regressed.
    is_idle = aided == unaided == 1 and task.should_fire and other == "without"
    is_hopeless = aided == unaided == 0
    flag: Flag | None = "always-passes" if is_idle else "never-passes" if is_hopeless else None
    return {
        "name": check.name,
        "path": check.path,
        "line": check.line,
        "judged": isinstance(check.test, Statement),
        "weight": check.weight,
        "scored": check.scored,
        "with": aided,
        "without": unaided,
        "flag": flag if check.scored else None,
    }


def _runs(task: Task, scored: Sequence[Scored], side: Side, room: int) -> list[RunEntry]:
    graded = [each for one in scored for each in one.sides[side]]
    entries = [_run(task, each, side) for each in graded]
    if entries:
        worst, entry = min(
            zip(graded, entries, strict=True), key=lambda pair: pair[1]["score"] or 0
        )
        entry["sample"] = sample_of(worst.run, room)
        share = (room - size_of(entry["sample"])) // max(1, len(entries) - 1)
        for each, other in zip(graded, entries, strict=True):
            if other is not entry and share >= FEWEST_CHARACTERS:
                other["sample"] = sample_of(each.run, share)
        entry["results"] = [
            {"passed": passed, "reason": reason, "quote": quote}
            for passed, reason, quote in worst.results
        ]
    return entries


def _run(task: Task, graded: Graded, side: Side) -> RunEntry:
    run, passed = graded.run, [result.passed for result in graded.results]
    return {
        "agent": run.agent,
        "arm": side,
        "path": run.path,
        "line": run.line,
        "fired": graded.fired,
        "score": weighted(task, passed),
        "passed": passed,
        "turns": run.turns,
        "tokens": run.tokens,
        "seconds": run.seconds,
        "cost": run.cost,
        "limit": run.limit,
    }
