"""`skillguard test` from its plan to its last recording."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from skillguard.clients.agents.find import Agent
from skillguard.clients.agents.sandbox import why_no_sandbox
from skillguard.core.problems import CannotRun
from skillguard.features.tasks.running import judging, session
from skillguard.features.tasks.running.crew import Crew
from skillguard.features.tasks.running.drafts import DRAFTS
from skillguard.features.tasks.running.estimate import estimate, plan_lines
from skillguard.features.tasks.running.judges import Judge
from skillguard.features.tasks.running.options import Options
from skillguard.features.tasks.running.plan import Plan
from skillguard.features.tasks.running.queries import Queries
from skillguard.features.tasks.settings import TasksSettings
from skillguard.features.tasks.wording import dollars
from skillguard.files.console import tell
from skillguard.subjects.tasks.task import Statement
from skillguard.text.words import plural

RESUME = "What was recorded is kept, and the same command goes on from there."


class Conductor:
    def __init__(self, new_plan: Callable[[Options], Plan], options: Options) -> None:
        """`new_plan` reads the repository afresh."""
        self._new_plan = new_plan
        self.plan = plan = new_plan(options)
        self._queries = Queries(plan) if options.triggers and not options.names else None
        self._crew = Crew(plan.options.concurrency, plan.options.max_cost)
        self._dockets = list(judging.dockets(plan))
        files, workspace = plan.recorded.catalogue.files, plan.workspace
        tested = {path for file in files for path in (file.skill, *(t.skill for t in file.tasks))}
        self._untested = [path for path in workspace.skill_paths if path not in tested]
        # Beside skills that have tasks, drafting for the rest would be a surprise on the bill.
        chosen = workspace.skill_paths if options.draft else [] if any(tested) else self._untested
        self._drafted = [] if workspace.request.shard else chosen

    @property
    def has_work(self) -> bool:
        asks = self._queries and self._queries.calls
        return bool(self.plan.wanted or self._dockets or self._drafted or asks)

    @property
    def has_queries(self) -> bool:
        return bool(self._queries and self._queries.exist)

    def show_plan(self) -> None:
        agents = ", ".join(f"{a.title} {a.version}".strip() for a in self.plan.agents.values())
        tell(f"Plan, in {agents}")
        for line in self._lines():
            tell(f"  {line}")

    def refuse_if_unsafe(self) -> None:
        """Before anything is spent."""
        options, agents = self.plan.options, self.plan.agents.values()
        needs_sandbox = (self.plan.wanted or self._drafted) and not options.unconfined
        if needs_sandbox and (reason := why_no_sandbox()):
            raise CannotRun(
                f"the agent gets a shell, and there is no sandbox to confine it: {reason}",
                "Pass --no-sandbox to let it act with your rights, best in a container.",
            )
        if options.max_cost and (silent := _without_cost(agents)):
            remedy = "Leave it out, and bound the work with --runs and --task."
            raise CannotRun(f"--max-cost cannot hold: {silent} reports no cost", remedy)
        for agent in agents if options.judge != "none" else ():
            Judge(agent, options.model, options, self._crew.cancel)

    def perform(self) -> bool:
        """Whether everything that was planned got done."""
        crew, options = self._crew, self.plan.options
        if self._drafted:
            session.draft_tasks(self.plan, self._drafted, crew)
            self.plan = self._new_plan(options)
        if self.plan.wanted:
            session.make_runs(self.plan, crew)
            self.plan = self._new_plan(options._replace(again=False))
            self._dockets = list(judging.dockets(self.plan))
        if self._dockets:
            session.judge_runs(self.plan, self._dockets, crew)
        if self._queries and self._queries.calls and all(map(crew.may_start, self.plan.agents)):
            try:
                self._queries.record()
            except CannotRun as problem:
                crew.faults[f"triggers: {problem}"] += 1
        session.remove_orphans(self.plan)
        return not (crew.faults or crew.left_undone)

    def show_outcome(self) -> None:
        crew = self._crew
        if crew.spent:
            tell(f"Spent {dollars(crew.spent)}, as the client reckons it.")
        for fault, count in crew.faults.most_common(5):
            tell(f"Not the skill's fault, {plural(count, 'time')}: {fault}")
        if crew.left_undone:
            is_spent = crew.budget is not None and crew.budget <= 0
            why = "--max-cost is used up" if is_spent else "the faults went on"
            tell(f"{plural(crew.left_undone, 'step')} not started, as {why}.")
        if crew.faults or crew.left_undone:
            tell(f"The test is incomplete, so the verdict is on part of it. {RESUME}")

    def _lines(self) -> Iterator[str]:
        plan, options = self.plan, self.plan.options
        yield from plan_lines(plan)
        names = [plan.workspace.skill(path).name for path in self._drafted]
        if names:
            yield f"draft {DRAFTS} tasks, and run them, for {_some(names)}"
        if passed_over := [path for path in self._untested if path not in self._drafted]:
            others = _some([plan.workspace.skill(path).name for path in passed_over])
            yield f"no tasks, so not tested: {others}. Name one as PATH to have tasks drafted"
        runs = options.runs or plan.workspace.settings.table(TasksSettings).runs
        unplanned = len(names) * DRAFTS * runs * 2 * len(plan.agents)
        if count := len(plan.wanted) + unplanned:
            yield f"{plural(count, 'run')}: {estimate(plan, unplanned)}"
        calls = sum(docket.calls for docket in self._dockets) + unplanned * 3 // 2
        for wanted in plan.wanted:
            tests = (check.test for check in wanted.trial.task.checks)
            votes = {t.focus: t.votes // 2 + 1 for t in tests if isinstance(t, Statement)}
            calls += sum(votes.values()) + (wanted.side == "with")
        if calls and options.judge != "none":
            judge = options.judge or "the same agent"
            yield f"about {plural(calls, 'short call')} to {judge} as judge, on top of that"
        yield from self._queries.lines() if self._queries else ()
        if not self.has_work:
            yield "nothing to run"


def confirmed() -> bool:
    """Asks only a person."""
    if sys.stdin is None or not sys.stdin.isatty():
        return True
    sys.stderr.write("Go ahead? [y/N] ")
    sys.stderr.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _without_cost(agents: Iterable[Agent]) -> str:
    return next((agent.title for agent in agents if not agent.adapter.reports_cost), "")
