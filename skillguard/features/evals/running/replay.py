"""Grades the recorded runs of a workspace's scenarios. No model is called."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from skillguard.clients.models.models import Models
from skillguard.core.finding import Finding, invalid_file
from skillguard.core.problems import BadFile
from skillguard.features.evals.grade import RunGrade
from skillguard.features.evals.grading import Grader
from skillguard.features.evals.harness import call_again
from skillguard.features.evals.judges import Bench
from skillguard.features.evals.results import Result
from skillguard.features.evals.run import Call, Run
from skillguard.features.evals.running.live_server import LiveServer
from skillguard.features.evals.running.materials import Materials
from skillguard.features.evals.running.store import read_runs
from skillguard.features.evals.running.toolbox import inspect_state, open_toolbox
from skillguard.features.evals.settings import EvalsSettings
from skillguard.features.evals.staleness import fingerprint
from skillguard.subjects.tasks.files import ScenarioFile
from skillguard.subjects.tasks.model import Scenario
from skillguard.workspace.workspace import Workspace


class Replayed(NamedTuple):
    results: list[Result]
    problems: list[Finding]


class Replay:
    """With a server, the recorded calls are made again and its results are the ones graded."""

    def __init__(
        self, workspace: Workspace, wanted: Callable[[Scenario], bool], server: LiveServer | None
    ) -> None:
        self._workspace = workspace
        self._wanted = wanted
        self._server = server
        self.materials = Materials(workspace)

    def run(self, files: Sequence[ScenarioFile]) -> Replayed:
        replayed = Replayed([], [])
        for file in files:
            try:
                replayed.results.extend(self._file(file))
            except BadFile as problem:
                finding = invalid_file(problem, file.skill)
                # Another tool's file is not ours to enforce until its runs are recorded.
                if file.is_foreign and not self._workspace.tree.lists(file.runs_path):
                    finding = finding._replace(severity="warning")
                replayed.problems.append(finding)
        return replayed

    def _file(self, file: ScenarioFile) -> list[Result]:
        tree = self._workspace.tree
        scenarios = filter(self._wanted, self.materials.scenarios(file))
        settings = self._workspace.settings.table(EvalsSettings, file.path)
        runs: dict[str, list[Run]] = {}
        for run in read_runs(tree, file.runs_path).values():
            runs.setdefault(run.scenario, []).append(run)
        with Models().open(tree, file.judges_path) as askers:
            bench = Bench(askers)
            results = (self._scenario(s, runs.get(s.name, ()), bench, settings) for s in scenarios)
            return [result._replace(recording=file.runs_path) for result in results]

    def _scenario(
        self, scenario: Scenario, recorded: Sequence[Run], bench: Bench, settings: EvalsSettings
    ) -> Result:
        if not recorded:
            return Result(scenario, settings)
        server = self._server if any(run.tools for run in recorded) else None
        changes = self.materials.changes(
            scenario, recorded, server.tools(scenario) if server else None
        )
        fresh = [run for run, changed in zip(recorded, changes, strict=True) if not changed]
        grader = Grader(scenario, bench, settings)
        # Runs often repeat one another exactly, and are then graded, and sent to a server, once.
        known: dict[str, RunGrade] = {}
        drifted: set[str] = set()

        def grade(run: Run) -> RunGrade:
            key = fingerprint((run.exchanges, run.final_state, run.without_skill))
            if key not in known:
                live = self._on_server(scenario, run, server) if server else run
                pairs = zip(_all_calls(run), _all_calls(live), strict=True)
                drifted.update(old.tool for old, new in pairs if not _is_same(old, new))
                known[key] = grader.grade(run, live)
            return known[key]

        runs = [run for run in fresh if not run.without_skill]
        grades = list(map(grade, runs))
        unaided = [grade(run) for run in fresh if run.without_skill]
        reasons = list(dict.fromkeys(reason for changed in changes for reason in changed))
        return Result(scenario, settings, runs, grades, unaided, reasons, sorted(drifted))

    def _on_server(self, scenario: Scenario, run: Run, server: LiveServer) -> Run:
        with open_toolbox(scenario, run.without_skill, self.materials, server) as execute:
            exchanges = call_again(run.exchanges, execute)
            return run._replace(exchanges=exchanges, final_state=inspect_state(scenario, execute))


def _all_calls(run: Run) -> list[Call]:
    return [*run.calls, *run.final_state]


def _is_same(old: Call, new: Call) -> bool:
    return (old.result, old.is_error) == (new.result, new.is_error)
