"""The paid steps of `skillguard test`. Each saves what it gets as it arrives."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from skillguard.core.finding import shortened
from skillguard.features.tasks.running import drafts, judging
from skillguard.features.tasks.running.crew import Crew
from skillguard.features.tasks.running.judges import Answer, Judge, Unanswered
from skillguard.features.tasks.running.performing import Performer
from skillguard.features.tasks.running.plan import Plan, Wanted
from skillguard.features.tasks.views import View
from skillguard.features.tasks.wording import dollars, duration, tokens
from skillguard.files.console import tell
from skillguard.files.worktree import WorkTree
from skillguard.subjects.tasks.recorded import Trial
from skillguard.subjects.tasks.recordings import Recording
from skillguard.subjects.tasks.run import Run
from skillguard.text.words import plural

_NO_EVIDENCE = (
    "judge: some replies had no verdict, or quoted what is not in the run. "
    "Name a stronger model with --judge."
)


def draft_tasks(plan: Plan, skills: Sequence[str], crew: Crew) -> None:
    workspace, agent = plan.workspace, next(iter(plan.agents.values()))
    author = Judge(agent, plan.options.model, plan.options._replace(judge=""), crew.cancel)
    aims = drafts.uncovered(workspace)
    asked = {path: drafts.question(workspace, workspace.skill(path), aims[path]) for path in skills}

    def draft(path: str) -> None:
        if not crew.may_start(agent.name):
            return
        skill, saved, fault = workspace.skill(path), None, ""
        try:
            answer = author.ask(asked[path])
            crew.pay(answer.cost)
            saved = drafts.save(workspace, skill, answer.value, aims[path])
        except Unanswered as problem:
            fault = str(problem)
        if saved:
            crew.note(agent.name, path, f"{skill.name}: {plural(saved[1], 'task')} in {saved[0]}")
        else:
            unusable = "drafts: the reply held no task. Write evals/evals.json, or try again."
            crew.note(agent.name, path, skill.name, fault or unusable)

    tell("Drafting")
    crew.work(draft, skills)


def make_runs(plan: Plan, crew: Crew) -> None:
    performer = Performer(plan, crew.cancel)
    made: dict[str, list[Run]] = {}

    def perform(wanted: Wanted) -> None:
        trial = wanted.trial
        if not crew.may_start(trial.agent):
            return
        run = performer.perform(wanted, crew.budget)
        crew.pay(run.cost)
        if _is_worth_storing(run, trial):
            recordings[trial.path].put(run)
            made.setdefault(trial.path, []).append(run)
        line = f"{_label(plan, trial)} {wanted.side} #{wanted.number}"
        if not run.fault:
            line += f": {_outcome(plan, trial, run)}"
        crew.note(trial.agent, trial.path, line, run.fault)

    tell("Running")
    with _opened(plan, [wanted.trial for wanted in plan.wanted], made) as recordings:
        crew.work(perform, plan.wanted)


def judge_runs(plan: Plan, dockets: Sequence[judging.Docket], crew: Crew) -> None:
    def decide(docket: judging.Docket) -> None:
        trial, run, fault = docket.trial, docket.run, ""
        if not crew.may_start(trial.agent):
            return
        judge = Judge(plan.agents[trial.agent], run.asked_model, plan.options, crew.cancel)

        def ask(question: str) -> Answer:
            answer = judge.ask(question)
            crew.pay(answer.cost)
            return answer

        try:
            for run in judging.judged(
                docket, View(plan.workspace.tree, trial.task, docket.run), ask
            ):
                recordings[trial.path].put(run)
        except Unanswered as problem:
            fault = str(problem)
        fault = fault or ("" if judging.is_settled(docket, run) else _NO_EVIDENCE)
        crew.note(trial.agent, trial.path, f"{_label(plan, trial)} {run.arm} #{run.number}", fault)

    tell("Judging")
    with _opened(plan, [docket.trial for docket in dockets], {}) as recordings:
        crew.work(decide, dockets)


def remove_orphans(plan: Plan) -> None:
    """Only once every task in their folder has runs again, and never in a part of the work."""
    recorded, tree = plan.recorded, WorkTree(plan.workspace.tree.root)
    if plan.options.names or plan.workspace.request.shard:
        return
    waiting = {os.path.dirname(wanted.trial.path) for wanted in plan.wanted}
    for path in recorded.orphans:
        if os.path.dirname(path) not in waiting and path.rsplit(".", 2)[1] in plan.agents:
            os.unlink(tree.absolute(path))
            tell(f"Removed {path}: no task has its prompt any more.")


@contextmanager
def _opened(
    plan: Plan, trials: Sequence[Trial], made: dict[str, list[Run]]
) -> Iterator[dict[str, Recording]]:
    distinct = {trial.path: trial for trial in trials}
    tree = plan.workspace.tree
    recordings = {path: Recording(tree, path, trial.stored) for path, trial in distinct.items()}
    try:
        yield recordings
    finally:
        for path, trial in distinct.items():
            recordings[path].close(_replaced(plan, trial, made.get(path, [])))


def _is_worth_storing(run: Run, trial: Trial) -> bool:
    """A lost login is about this machine, and no fault may take the place of a paid run."""
    is_taken = any(old.key == run.key and not old.fault for old in trial.stored)
    return not (run.fault.startswith("login:") or (run.fault and is_taken))


def _replaced(plan: Plan, trial: Trial, made: Sequence[Run]) -> list[Run]:
    """Old runs go only once every new one is in."""
    wanted = [one for one in plan.wanted if one.trial.path == trial.path]
    if not made or sum(not run.fault for run in made) < len(wanted):
        return []
    renewed = {run.arm for run in made}
    standing = {run.key for run in (*plan.kept[trial.path], *made)}
    return [run for run in trial.stored if run.arm in renewed and run.key not in standing]


def _label(plan: Plan, trial: Trial) -> str:
    agent = f" in {trial.agent}" if len(plan.agents) > 1 else ""
    return f"{plan.workspace.skill(trial.task.skill).name} / {shortened(trial.task.id, 36)}{agent},"


def _outcome(plan: Plan, trial: Trial, run: Run) -> str:
    names = {plan.workspace.skill(path).name for path in (trial.task.skill, *trial.task.peers)}
    parts = (
        "" if run.arm == "without" else "fired" if names & run.loaded else "did not fire",
        run.limit and f"ended at the limit on {run.limit}",
        duration(run.seconds),
        "" if run.tokens is None else f"{tokens(run.tokens)} tokens",
        "" if run.cost is None else dollars(run.cost),
    )
    return ", ".join(filter(None, parts))
