"""Runs scenarios against a live model and server, and saves the runs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from skillguard.clients.models.chat import ChatRequest, Reply, Unanswered
from skillguard.clients.models.command_provider import ProgramProvider
from skillguard.clients.models.models import Asker, Models
from skillguard.clients.models.recording import read_recording
from skillguard.core.finding import quoted
from skillguard.core.problems import BadFile, CannotRun
from skillguard.features.evals.grading import Grader
from skillguard.features.evals.harness import Conversation
from skillguard.features.evals.judges import Bench
from skillguard.features.evals.run import Run
from skillguard.features.evals.running.live_server import LiveServer
from skillguard.features.evals.running.materials import Materials
from skillguard.features.evals.running.run_traces import save_traces
from skillguard.features.evals.running.store import RunWriter, Slot, read_runs, slot_of
from skillguard.features.evals.running.toolbox import inspect_state, open_toolbox
from skillguard.features.evals.settings import EvalsSettings
from skillguard.subjects.tasks.files import ScenarioFile, scenario_files
from skillguard.subjects.tasks.model import Scenario
from skillguard.text.words import plural
from skillguard.workspace.workspace import Workspace

DEFAULT_RUNS = 5


class Plan(NamedTuple):
    wanted: Callable[[Scenario], bool]
    server: LiveServer | None = None
    without_skill: bool = False
    """Record each skill scenario a second time, with the skill withheld."""
    again: bool = False
    """Replace runs that are still fresh."""
    max_tokens: int | None = None


class _Job(NamedTuple):
    scenario: Scenario
    without_skill: bool
    number: int


class Recorder:
    """The first of the models plays the agent, and the others judge."""

    def __init__(
        self, workspace: Workspace, models: Models, plan: Plan, tell: Callable[[str], None]
    ) -> None:
        self._workspace = workspace
        self._models = models
        self._plan = plan
        self._tell = tell
        self._materials = Materials(workspace)

    def record(self) -> None:
        suites = {}
        for file in scenario_files(self._workspace):
            try:
                if self._workspace.in_shard(file.path):
                    suites[file] = self._materials.scenarios(file)
            except BadFile:
                continue  # The report that follows names it.
        wanted = [one for each in suites.values() for one in each if self._plan.wanted(one)]
        left_out = [one for one in wanted if not self._can_run(one)]
        if left_out and len(left_out) == len(wanted):
            first = left_out[0]
            cause = f"{first.path}: {quoted(first.name)} needs tools, and no server is named"
            raise CannotRun(cause, 'Give --server "COMMAND" or --server-url URL.')
        self._refuse_tools_to_a_program([one for one in wanted if self._can_run(one)])
        if left_out:
            self._tell(f"Left out for want of --server: {plural(len(left_out), 'scenario')}.")
        for file, scenarios in suites.items():
            self._record_file(file, scenarios)

    def _refuse_tools_to_a_program(self, scenarios: Sequence[Scenario]) -> None:
        """At once, before other runs are paid for."""
        agent = self._models.providers[0]
        for one in scenarios if isinstance(agent, ProgramProvider) else ():
            if self._server_for(one) or self._materials.briefing(one, False, ()).tools:
                raise CannotRun(
                    f"{one.path}: {quoted(one.name)} needs tools, for a server or the skill's "
                    f"files, and {agent.model} is a program, which cannot be handed any",
                    "Use --provider openai or anthropic, or run a skill's tasks in the agent "
                    "itself with `skillguard test`.",
                )

    def _can_run(self, scenario: Scenario) -> bool:
        return not scenario.needs_server or self._plan.server is not None or self._models.dry_run

    def _record_file(self, file: ScenarioFile, scenarios: Sequence[Scenario]) -> None:
        chosen = [one for one in scenarios if self._plan.wanted(one) and self._can_run(one)]
        if not chosen:
            return
        recorded = read_runs(self._workspace.tree, file.runs_path)
        kept = self._still_good(recorded, scenarios, chosen)
        jobs = [
            _Job(scenario, arm, number)
            for scenario in chosen
            for arm in ([False, True] if self._plan.without_skill and scenario.skill else [False])
            for number in range(1, (self._models.runs or DEFAULT_RUNS) + 1)
            if (scenario.name, arm, number) not in kept
        ]
        if self._models.dry_run:
            self._models.calls.plan(sum(_fewest_calls(job.scenario) for job in jobs))
            return
        writer = RunWriter(self._workspace.tree, file.runs_path, recorded.values())
        try:
            made = self._models.map(partial(self._play, self._models.unsaved()[0], writer), jobs)
        except BaseException:
            writer.close()
            raise
        runs = dict(sorted((kept | {slot_of(run): run for run in made if run}).items()))
        writer.close(runs.values())
        by_name: dict[str, list[Run]] = {}
        for run in runs.values():
            by_name.setdefault(run.scenario, []).append(run)
        self._judge(file, chosen, by_name, everything=len(chosen) == len(scenarios))
        save_traces(self._workspace, file, scenarios, by_name)

    def _still_good(
        self, recorded: dict[Slot, Run], scenarios: Sequence[Scenario], chosen: Sequence[Scenario]
    ) -> dict[Slot, Run]:
        """Fresh runs of this model, and all runs of the scenarios that are not being recorded."""
        left_alone = {one.name for one in scenarios} - {one.name for one in chosen}
        good = {slot: run for slot, run in recorded.items() if run.scenario in left_alone}
        for scenario in () if self._plan.again else chosen:
            if runs := [run for run in recorded.values() if run.scenario == scenario.name]:
                server = None if self._models.dry_run else self._server_for(scenario)
                tools = server.tools(scenario) if server else None
                changes = self._materials.changes(scenario, runs, tools)
                for run, changed in zip(runs, changes, strict=True):
                    if not changed and run.model == self._models.names[0]:
                        good[slot_of(run)] = run
        return good

    def _server_for(self, scenario: Scenario) -> LiveServer | None:
        return self._plan.server if scenario.uses_server else None

    def _play(self, agent: Asker, writer: RunWriter, job: _Job) -> Run | None:
        """None if a reply was cut off or refused, which is not the skill's or the tools' doing."""
        scenario, without_skill, number = job
        server = self._server_for(scenario)
        tools = server.tools(scenario) if server else ()
        parameters = {"max_tokens": self._plan.max_tokens} if self._plan.max_tokens else {}
        replies: list[Reply] = []

        def ask(request: ChatRequest) -> Reply:
            replies.append(agent.ask(request._replace(run=number, parameters=parameters)))
            return replies[-1]

        briefing = self._materials.briefing(scenario, without_skill, tools)
        with open_toolbox(scenario, without_skill, self._materials, server) as execute:
            conversation = Conversation(briefing, ask, execute)
            try:
                exchanges = conversation.play(scenario, self._settings(scenario).max_steps)
            except Unanswered:
                return None
            final_state = inspect_state(scenario, execute)
        run = Run(
            scenario.name,
            number,
            agent.model,
            any(reply.scripted for reply in replies),
            self._materials.inputs(scenario, without_skill),
            exchanges,
            tools,
            final_state,
            without_skill,
        )
        if run.is_blank:
            self._models.calls.note("A run in which the model said and did nothing was left out.")
            return None
        writer.put(run)
        return run

    def _judge(
        self,
        file: ScenarioFile,
        scenarios: Sequence[Scenario],
        runs: dict[str, list[Run]],
        everything: bool,
    ) -> None:
        """Alone, a model judges itself, but only in scenarios that nothing else can grade."""
        tree = self._workspace.tree
        agent, *judges = self._models.names
        if not judges:
            needy = [one for one in scenarios if one.needs_judge]
            everything, scenarios = everything and len(needy) == len(scenarios), needy
        judges = judges or [agent]
        earlier = {entry.model for entry in read_recording(tree, file.judges_path).values()}
        prune = everything and earlier.issubset(judges)
        with self._models.open(tree, file.judges_path, prune=prune) as askers:
            bench = Bench([asker for asker in askers if asker.model in judges])
            work = [(one, run) for one in scenarios for run in runs.get(one.name, ())]
            self._models.map(
                lambda job: Grader(job[0], bench, self._settings(job[0])).grade(job[1]), work
            )

    def _settings(self, scenario: Scenario) -> EvalsSettings:
        return self._workspace.settings.table(EvalsSettings, scenario.path)


def _fewest_calls(scenario: Scenario) -> int:
    return sum(1 + len(turn.calls) for turn in scenario.turns if turn.canned_reply is None)
