"""Finds what no judge has decided about a run, and asks."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from skillguard.clients.models.jury import majority
from skillguard.features.coverage.trace_judge import TraceJudge
from skillguard.features.tasks.graders import grade
from skillguard.features.tasks.running import questions
from skillguard.features.tasks.running.judges import Answer
from skillguard.features.tasks.running.plan import Plan
from skillguard.features.tasks.views import View
from skillguard.subjects.constraints.extract import extract_constraints
from skillguard.subjects.constraints.model import Constraint
from skillguard.subjects.tasks.as_traces import RunTrace
from skillguard.subjects.tasks.recorded import Trial
from skillguard.subjects.tasks.run import Ruling, Run
from skillguard.subjects.tasks.task import Focus, Statement

_STATEMENTS_PER_CALL = 20
_INSTRUCTIONS_PER_CALL = 120
Ask = Callable[[str], Answer]


class Docket(NamedTuple):
    """What is open about one run."""

    trial: Trial
    run: Run
    statements: list[dict[str, Statement]]
    """By the key of their check, in batches that look at the same part of the run."""
    instructions: list[Sequence[Constraint]]

    @property
    def calls(self) -> int:
        """Were the judge to agree with itself."""
        votes = (max(one.votes for one in batch.values()) // 2 + 1 for batch in self.statements)
        return sum(votes) + len(self.instructions)


def dockets(plan: Plan) -> Iterator[Docket]:
    constraints: dict[str, Sequence[Constraint]] = {}
    for trial in plan.trials if plan.options.judge != "none" else ():
        skill = plan.workspace.skill(trial.task.skill)
        for run in plan.kept[trial.path]:
            prose = []
            if run in trial.current and skill.name in run.loaded:
                if skill.path not in constraints:
                    extraction = extract_constraints(plan.workspace.tree, skill)
                    constraints[skill.path] = extraction.constraints
                prose = _guessed(run, skill.name, skill.path, constraints[skill.path])
            batches = range(0, len(prose), _INSTRUCTIONS_PER_CALL)
            instructions = [prose[at : at + _INSTRUCTIONS_PER_CALL] for at in batches]
            statements = _open_statements(trial, View(plan.workspace.tree, trial.task, run))
            if statements or instructions:
                yield Docket(trial, run, statements, [*instructions])


def judged(docket: Docket, view: View, ask: Ask) -> Iterator[Run]:
    """The run after each answer, so that none is lost to an interrupt."""
    run, task = docket.run, docket.trial.task
    for batch in docket.statements:
        shown = questions.exhibit(next(iter(batch.values())).focus, view)
        ballots: dict[str, list[Ruling]] = {key: [] for key in batch}
        if not shown.strip():
            nothing = Ruling(False, "there is nothing to judge")
            yield (run := run._replace(rulings={**run.rulings, **dict.fromkeys(batch, nothing)}))
            continue
        # One round more than the votes, for a reply that cited nothing.
        for _ in range(max(statement.votes for statement in batch.values()) + 1):
            if not (keys := [key for key in batch if key not in run.rulings]):
                break
            answer = ask(questions.about_statements(task, [batch[key] for key in keys], shown))
            for at, ruling in questions.rulings_in(answer.value, len(keys), shown).items():
                ballots[keys[at]].append(ruling)
            decided = {k: won for k in keys if (won := _decision(ballots[k], batch[k].votes))}
            yield (run := run._replace(rulings={**run.rulings, **decided}, judge=answer.model))
    for constraints in docket.instructions:
        for _ in range(2):
            answer = ask(questions.about_instructions(task, constraints, run))
            if conduct := questions.conduct_in(answer.value, constraints, run):
                yield (run := run._replace(conduct={**run.conduct, **conduct}, judge=answer.model))
                break


def is_settled(docket: Docket, run: Run) -> bool:
    keys = (key for batch in docket.statements for key in batch)
    ids = (constraint.id for batch in docket.instructions for constraint in batch)
    return all(key in run.rulings for key in keys) and all(id in run.conduct for id in ids)


def _decision(ballots: Sequence[Ruling], votes: int) -> Ruling | None:
    passed = majority(ballot.passed for ballot in ballots)
    winning = [ballot for ballot in ballots if ballot.passed == passed]
    return winning[0] if 2 * len(winning) > votes else None


def _open_statements(trial: Trial, view: View) -> list[dict[str, Statement]]:
    groups: dict[tuple[Focus, str], list[dict[str, Statement]]] = {}
    for check in trial.task.checks:
        test = check.test
        if not isinstance(test, Statement) or grade(check, view).passed is not None:
            continue
        if test.focus.part == "file" and view.text_of(test.focus.path) is None:
            continue
        batches = groups.setdefault((test.focus, test.reference), [{}])
        if len(batches[-1]) == _STATEMENTS_PER_CALL:
            batches.append({})
        batches[-1][check.key] = test
    return [batch for batches in groups.values() for batch in batches]


def _guessed(run: Run, name: str, path: str, constraints: Sequence[Constraint]) -> list[Constraint]:
    """The instructions on which the rules can only guess."""
    judge = TraceJudge({path}, lambda _: constraints)
    for event in RunTrace(run, {name: path}):
        judge.see(event)
    verdicts = judge.verdicts(()).get(path, {})
    return [
        constraint
        for constraint in constraints
        if constraint.id in verdicts.keys() - run.conduct.keys()
        and verdicts[constraint.id].evidence == "estimated"
    ]
