"""A task as the engine's inventory sees it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from skillguard.core.finding import quoted
from skillguard.core.measurement import Evidence
from skillguard.features.tasks.rules import TASK_RUNS_STALE
from skillguard.features.tasks.scores import Scored
from skillguard.subjects.tasks.recorded import Trial
from skillguard.subjects.tasks.task import Calls, Check, Exists, Matches, Order, Statement, Task
from skillguard.text.digest import digest


def task_evidence(
    task: Task, given: str, trials: Sequence[Trial], scored: Sequence[Scored]
) -> Evidence:
    """`given` is the digest of its input files and set-up."""
    runs = [run for trial in trials for run in _runs(trial)]
    if runs:
        # Runs are compared with the base's only on the same request, so a new one hides a fall.
        runs += (
            f"a pass on {quoted(task.prompt, 60)} [{digest(task.prompt)[:6]}]",
            f"its inputs [{given[:6]}]",
        )
    return Evidence(
        "task",
        task.path,
        task.id,
        "replayed" if any(trial.runs("with") for trial in trials) else "not-tested",
        task.skill,
        task.line,
        digest(task.prompt),
        [*_demands(task, scored), *runs],
        ["`draft`"] if task.draft else [],
        told_by=[TASK_RUNS_STALE.id],
    )


def _demands(task: Task, scored: Sequence[Scored]) -> Iterator[str]:
    yield "that the skill is loaded" if task.should_fire else "that the skill is not loaded"
    for at, check in enumerate(task.checks):
        if not check.scored:
            continue
        # More weight on a check that passes helps as much as less on one that fails.
        yield f"{_worded(check)} at weight {check.weight:g}"
        is_graded = any(one.rates["with"][at] is not None for one in scored)
        if is_graded and isinstance(check.test, Statement):
            yield f"a judge's verdict on {_worded(check)}"


def _worded(check: Check) -> str:
    """Without its name, which may change freely. The key stands for what the words leave out."""
    match check.test:
        case Statement(text):
            words = quoted(text, 60)
        case Matches(pattern):
            words = f"the pattern {quoted(pattern, 60)}"
        case Calls(call) | Order(call):
            words = f"a check of {quoted(call.tool)}"
        case Exists(glob):
            words = f"a check of the file {quoted(glob, 60)}"
        case within:
            words = f"at most {within.most:,} {within.measure}"
    return f"{words} [{check.key[:6]}]"


def _runs(trial: Trial) -> Iterator[str]:
    """Deleting the runs that failed, or changing the agent or model, could raise the figures."""
    for arm in ("with", "without"):
        runs = trial.runs(arm)
        if trial.stale_because and not runs:
            # That they are stale has a finding of its own.
            sound = [run for run in trial.stored if run.arm == arm and not run.fault]
            versions = Counter((run.skill, run.given) for run in sound).most_common(1)
            runs = [run for run in sound if (run.skill, run.given) == versions[0][0]]
        for number, run in enumerate(runs, 1):
            model = f" on {quoted(run.asked_model)}" if run.asked_model else ""
            kind = "scripted run" if run.scripted else "run"
            yield f"{kind} {number} {arm} the skill in {trial.agent}{model}"
