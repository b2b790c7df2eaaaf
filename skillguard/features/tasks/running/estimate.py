"""The plan in words, with what it may cost."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skillguard.features.tasks.caveats import before_running
from skillguard.features.tasks.running.plan import Plan, Wanted
from skillguard.features.tasks.statistics import mean
from skillguard.features.tasks.wording import dollars, duration, tokens
from skillguard.subjects.tasks.run import Run
from skillguard.text.words import plural

# A guess for a first test: six turns, each of which resends a client's instructions.
_TOKENS_PER_RUN, _SECONDS_PER_RUN = 120_000, 60
_DOLLARS_PER_RUN = (0.03, 0.40)
_SIDES = {"with": "with the skill", "without": "without", "base": "with the base's"}
_MOST_SKILLS = 15


def plan_lines(plan: Plan) -> Iterator[str]:
    by_skill: dict[str, list[Wanted]] = {}
    for wanted in plan.wanted:
        by_skill.setdefault(wanted.trial.task.skill, []).append(wanted)
    for path, own in list(by_skill.items())[:_MOST_SKILLS]:
        distinct = list({wanted.trial.task.stem: wanted.trial.task for wanted in own}.values())
        tasks = plural(len(distinct), "task")
        sides = Counter(wanted.side for wanted in own)
        runs = ", ".join(f"{count} {_SIDES[side]}" for side, count in sides.items())
        reasons = "; ".join(dict.fromkeys(wanted.why for wanted in own))
        yield f"{plan.workspace.skill(path).name}: {tasks}; runs: {runs} ({reasons})"
        for caveat in before_running(plan.workspace, distinct, plan.agents):
            yield f"  note: {caveat}"
    if len(by_skill) > _MOST_SKILLS:
        yield f"and {plural(len(by_skill) - _MOST_SKILLS, 'more skill')}"
    if kept := sum(map(len, plan.kept.values())):
        yield f"{plural(kept, 'recorded run')} still good"
    for reason, count in plan.skipped.items():
        yield f"{plural(count, 'task')} not run{'' if count == 1 else ', each'} because {reason}"


def estimate(plan: Plan, unplanned: int) -> str:
    """`unplanned` are the runs of tasks that are yet to be drafted."""
    count = len(plan.wanted) + unplanned
    past = [run for trial in plan.trials for run in _telling(trial.stored)]
    if not past:
        low, high = (dollars(count * each) for each in _DOLLARS_PER_RUN)
        time = duration(count * _SECONDS_PER_RUN / min(count, plan.options.concurrency))
        return (
            f"a rough guess, with no run to go by: {tokens(count * _TOKENS_PER_RUN)} tokens, "
            f"{low} to {high} at API prices, {time}"
        )
    usual = {field: mean(getattr(run, field) for run in past) for field in ("tokens", "cost")}
    usual["seconds"] = mean(run.seconds for run in past)

    def total(field: str) -> float | None:
        if (typical := usual[field]) is None:
            return None
        own = (mean(getattr(r, field) for r in _telling(w.trial.stored)) for w in plan.wanted)
        return sum(value or typical for value in own) + unplanned * typical

    used, cost, seconds = total("tokens"), total("cost"), total("seconds") or 0
    parts = (
        "" if used is None else f"{tokens(used)} tokens",
        "" if cost is None else dollars(cost),
        duration(seconds / min(count, plan.options.concurrency)),
    )
    return f"about {', '.join(filter(None, parts))}, going by {plural(len(past), 'earlier run')}"


def _telling(runs: Sequence[Run]) -> list[Run]:
    return [run for run in runs if not (run.fault or run.scripted)]
