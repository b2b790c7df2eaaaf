"""From replayed scenarios to their part of the report."""

from collections.abc import Callable, Iterator, Sequence

from skillguard.clients.mcp.model import ServerTarget
from skillguard.core.finding import Gap
from skillguard.core.measurement import Checked, Measurement
from skillguard.core.problems import MissingExtra
from skillguard.features.evals import gate, metrics, summary
from skillguard.features.evals.evidence import scenario_evidence
from skillguard.features.evals.explaining import Explainer
from skillguard.features.evals.results import Result, scenario_entry
from skillguard.features.evals.running.live_server import LiveServer
from skillguard.features.evals.running.replay import Replay
from skillguard.features.evals.section import EvalsSection
from skillguard.features.evals.settings import EvalsSettings
from skillguard.subjects.tasks.files import ScenarioFile
from skillguard.subjects.tasks.find import is_evals_json
from skillguard.subjects.tasks.model import Scenario
from skillguard.workspace.change import Change
from skillguard.workspace.ignored_recordings import ignored_recordings
from skillguard.workspace.workspace import Workspace

_RECORD = "skillguard eval --record --model NAME"


class Measured:
    """One revision's scenarios."""

    def __init__(
        self,
        workspace: Workspace,
        files: Sequence[ScenarioFile],
        wanted: Callable[[Scenario], bool],
        target: ServerTarget | None = None,
    ) -> None:
        self._command = workspace.request.command
        replay = Replay(workspace, wanted, LiveServer(target) if target else None)
        self.results, self.findings = replay.run(files)
        recordings = [path for file in files for path in (file.runs_path, file.judges_path)]
        self._used = [*recordings, *(file.path for file in files)]
        for scenario in (result.scenario for result in self.results):
            self._used += filter(None, (scenario.tools, *scenario.attachments))
        self.findings += ignored_recordings(workspace, recordings, "CI will not replay it")
        explainer = Explainer(workspace.settings)
        self.entries = [scenario_entry(result, explainer.explain) for result in self.results]
        self.section = summary.summarise(self.results, live=target is not None)
        for result, entry in zip(self.results, self.entries, strict=True):
            self.findings += gate.scenario_findings(result, entry)
        if tested := [result.scenario.path for result in self.results if result.grades]:
            settings = workspace.settings.table(EvalsSettings)
            self.findings += gate.suite_findings(self.section, settings, tested[0])

    def compare_with(self, base: "Measured", change: Change) -> None:
        before = {
            (change.head_path(result.scenario.path), result.scenario.name): result.grades
            for result in base.results
        }
        pairs = []
        for result, entry in zip(self.results, self.entries, strict=True):
            if grades := before.get((result.scenario.path, result.scenario.name)):
                entry["base_success"] = metrics.share_entry(metrics.success(grades))
                pairs.append(summary.Pair(result, grades))
        if comparison := summary.compare("base", pairs):
            self.section["comparisons"].insert(0, comparison)

    def measurement(self) -> Measurement:
        if not self.results:
            return Measurement(self.findings, used=self._used)
        failing = (r.scenario.path for r in self.results if r.meets_gate() is False)
        path = next(failing, self.results[0].scenario.path)
        compared = [
            finding
            for comparison in self.section["comparisons"]
            for finding in gate.comparison_findings(comparison, path)
        ]
        return Measurement(
            [*self.findings, *compared],
            sections={"scenarios": self.entries, "evals": self.section},
            gaps=[*_gaps(self.results, self._command), *_statistics_gap(self.section, path)],
            evidence=[
                scenario_evidence(result, entry["evidence"])
                for result, entry in zip(self.results, self.entries, strict=True)
            ],
            used=self._used,
            checked=[Checked({"evals"})],
        )


def _gaps(results: Sequence[Result], command: str) -> Iterator[Gap]:
    """A stale recording has a finding of its own."""
    unrecorded = {r.scenario.path for r in results if r.status == "not-recorded"}
    foreign = set(filter(is_evals_json, unrecorded))
    unjudged = {r.scenario.path for r in results if any(g.success is None for g in r.grades)}
    with_server = any(r.scenario.needs_server for r in results if r.status == "not-recorded")
    record = _RECORD + (' --server "COMMAND"' if with_server else "")
    own = tuple(sorted(unrecorded - foreign))
    yield Gap("scenarios", "scenarios with no recorded run", record, own, "scenario file")
    yield Gap(
        "evals-json",
        "cases with no recorded run",
        # `check` replays what either command records; `eval` only its own.
        _RECORD if command == "eval" else "skillguard test",
        tuple(sorted(foreign)),
        "evals.json file",
        blocks_when_strict=False,
    )
    yield Gap(
        "judges",
        "runs that no judge has graded",
        f"{_RECORD} --model JUDGE",
        tuple(sorted(unjudged)),
        "scenario file",
    )


def _statistics_gap(section: EvalsSection, path: str) -> Iterator[Gap]:
    tests = (test for comparison in section["comparisons"] for test in comparison["tests"])
    if any(test["difference"] == "not-computed" for test in tests):
        install = MissingExtra("", "stats").remedy.removeprefix("Run: ")
        yield Gap(
            "significance",
            "no significance test, for want of SciPy",
            install,
            (path,),
            "comparison",
        )
