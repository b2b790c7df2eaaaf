"""`triggers --record`: asks for the routing answers that are stale or missing, and no others."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from skillguard.clients.models.calls import RESUME
from skillguard.clients.models.chat import Unanswered
from skillguard.clients.models.models import Models
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted
from skillguard.core.problems import CannotRun
from skillguard.features.triggers.recorded import FIRING_RATE, RecordedRouter
from skillguard.features.triggers.recorded_choice import Choice, NoChoice, catalogue_prompt, chooser
from skillguard.features.triggers.recorded_file import KIND, Recorded, context_row, filed_as
from skillguard.features.triggers.run.recording import RECORDING_FILE, recorded_router
from skillguard.features.triggers.run.routers import Routing
from skillguard.files.journal import Journal
from skillguard.subjects.queries.sets import load_queries, skills_in_play
from skillguard.text.words import plural
from skillguard.workspace.workspace import Workspace

DEFAULT_RUNS = 3
_Question = tuple[str, str]
"""A model and a query."""


class SkillPlan(NamedTuple):
    path: str
    questions: int
    """Its queries and edge cases."""
    needed: int
    """How many of them some model must still be asked."""
    stale_because: str
    replaced_models: tuple[str, ...]


class Recorder:
    """Building one reads and plans; `record` calls and writes."""

    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace = workspace
        self._models = models
        self._routing = Routing(workspace)
        self._router = recorded_router(workspace, self._routing.index)
        self.skipped: defaultdict[str, list[str]] = defaultdict(list)
        """The paths of skills, by the reason why they are not recorded."""
        self._users_queries: set[str] = set()
        self._files = [
            _SkillFile(workspace, self._router, path, questions, models)
            for path, questions in self._questions()
        ]
        # Every skill's model sees the same catalogue, so one answer serves all that share a query.
        self._askers: defaultdict[tuple[str, str], list[_SkillFile]] = defaultdict(list)
        for file in self._files:
            for question in file.entries:
                if file.lacks(question):
                    self._askers[question].append(file)
        self.plans = [file.plan() for file in self._files]
        models.calls.plan(sum(map(self._calls_for, self._askers)))

    @property
    def catalogue_characters(self) -> int:
        """What every call carries, and so what decides its cost."""
        return len(catalogue_prompt(self._workspace.catalogue))

    def record(self, skills_folder: str | None = None) -> None:
        with ExitStack() as stack:
            for file in self._files:
                stack.callback(file.close)
            calls = self._models.calls
            choosers = {
                provider.model: chooser(provider, calls, self._workspace, skills_folder)
                for provider in self._models.providers
            }
            self._models.map(partial(self._ask, choosers), self._askers)
        given_up = {query for file in self._files for _, query in file.given_up}
        if count := len(given_up & self._users_queries):
            cause = f"the recording lacks {plural(count, 'query', 'queries')}, named above"
            raise CannotRun(cause, RESUME)

    def _ask(self, choosers: Mapping[str, Callable[[str], Choice]], question: _Question) -> None:
        model, query = question
        for _ in range(self._calls_for(question)):
            try:
                choice = choosers[model](query)
            except (Unanswered, NoChoice) as problem:
                # Edge cases are advisory, and written to be just what a prompt filter stops.
                if isinstance(problem, NoChoice) and query in self._users_queries:
                    raise
                self._models.calls.note(f"{model} gave no answer to {quoted(redact(query))}.")
                for file in self._askers[question]:
                    file.given_up.add(question)
                return
            for file in self._askers[question]:
                if file.lacks(question):
                    file.add(question, choice)

    def _calls_for(self, question: _Question) -> int:
        return max(file.lacks(question) for file in self._askers[question])

    def _questions(self) -> Iterator[tuple[str, dict[str, bool]]]:
        """For each skill, its queries and edge cases, and whether a gate needs each to fire."""
        workspace = self._workspace
        paths = [path for path in skills_in_play(workspace) if workspace.in_shard(path)]
        loaded = load_queries(workspace, paths)
        broken = {f.skill for f in loaded.findings if f.rule.id == "file-invalid"}
        for path in paths:
            skill, found = workspace.skill(path), loaded.sets.get(path)
            if path in broken:
                self.skipped["a query file that cannot be read"].append(path)
            elif not (found and found.queries):
                self.skipped["no accepted queries (see --suggest and --accept)"].append(path)
            elif not skill.model_invocable:
                self.skipped[skill.switch].append(path)
            elif self._routing.router_name(skill) == "keyword":
                self.skipped["keyword triggers (add --router recorded to record them)"].append(path)
            else:
                questions = {query.text: query.expected for query in found.queries}
                self._users_queries.update(questions)
                for case in self._routing.edge_cases(skill):
                    questions.setdefault(case.text, False)
                yield path, questions


class _SkillFile:
    def __init__(
        self,
        workspace: Workspace,
        router: RecordedRouter,
        path: str,
        queries: Mapping[str, bool],
        models: Models,
    ) -> None:
        self._router = router
        self._path = path
        self._queries = queries
        self._models = models
        self.given_up: set[_Question] = set()
        self._whole_set = not workspace.request.queries
        self._recording = router.recording(path)
        self._context = router.surroundings.context(path)
        self._journal = Journal(
            workspace.tree, workspace.skill(path).file(RECORDING_FILE), KIND, self._recording.rows
        )
        self.entries = {
            (model, query): self._starting_entry(model, query)
            for query in queries
            for model in models.names
        }

    def lacks(self, question: _Question) -> int:
        entry = self.entries[question]
        return max(0, entry.runs - len(entry.chose))

    def plan(self) -> SkillPlan:
        needed = {query for model, query in self.entries if self.lacks((model, query))}
        others = {source.model for source in self._router.sources(self._path)}
        return SkillPlan(
            self._path,
            len(self._queries),
            len(needed),
            self._router.why_stale(self._path),
            tuple(sorted(others.difference(self._models.names))),
        )

    def add(self, question: _Question, choice: Choice) -> None:
        entry = self.entries[question]
        chose = tuple(sorted((*entry.chose, choice.names)))
        entry = entry._replace(
            chose=chose,
            scripted=entry.scripted or choice.scripted,
            client=choice.client,
            client_version=choice.client_version,
            lost_to=self._takers(chose) if self._queries[question[1]] else {},
        )
        if entry.context not in self._recording.contexts:
            self._journal.put(*context_row(entry.context, self._context))
            self._recording.contexts[entry.context] = self._context
        self._journal.put(entry.place, entry.row)
        self.entries[question] = entry

    def close(self) -> None:
        """Old answers go only once every new one is in."""
        if any(map(self.lacks, self.entries.keys() - self.given_up)):
            self._journal.close()
            return
        kept = [entry for entry in self.entries.values() if entry.chose]
        self._journal.update({entry.place: entry.row for entry in kept})
        if not self._whole_set:
            asked = {entry.query for entry in self.entries.values()}
            kept += [entry for entry in self._recording.entries if entry.query not in asked]
        places = {entry.place for entry in kept} | {("context", entry.context) for entry in kept}
        self._journal.close(frozenset(self._recording.rows.keys() - places))

    def _starting_entry(self, model: str, query: str) -> Recorded:
        """What is recorded and still holds, or else an empty entry."""
        earlier = [e for e in self._router.entries(self._path, query) if e.model == model]
        runs = self._models.runs or max((entry.runs for entry in earlier), default=DEFAULT_RUNS)
        current = [entry for entry in earlier if not self._router.change_since(self._path, entry)]
        if entry := max(current, key=lambda entry: len(entry.chose), default=None):
            return entry._replace(runs=max(runs, len(entry.chose)))
        return Recorded(filed_as(query), model, False, self._context.id, runs, (), {})

    def _takers(self, chose: tuple[tuple[str, ...], ...]) -> dict[str, str]:
        """Narrowing a skill that took the query is the cure, so it must make the answer stale."""
        own = self._router.index.entries[self._path].name
        if sum(own in names for names in chose) >= FIRING_RATE * len(chose):
            return {}
        return self._router.fingerprints_of(
            name for names in chose for name in names if name != own
        )
