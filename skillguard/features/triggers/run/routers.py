"""The routers over one revision's catalogue, and which of them judges each skill."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skillguard.core.problems import BadFile, CannotRun
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.catalogue import known_names
from skillguard.features.triggers.edge_cases import edge_cases
from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.keyword import KeywordRouter
from skillguard.features.triggers.lexical import LexicalRouter
from skillguard.features.triggers.listing import listing
from skillguard.features.triggers.metrics import Outcome, Run, run_queries
from skillguard.features.triggers.router import Answer, Router
from skillguard.features.triggers.run.recording import has_recording, recorded_router
from skillguard.features.triggers.section import EdgeCaseEntry
from skillguard.features.triggers.sections import edge_case_entry
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.subjects.queries.model import EdgeCase, Query
from skillguard.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillguard.features.triggers.recorded import RecordedRouter

_NEIGHBOURS = 2


class Routing:
    """Nothing is built until it is needed."""

    def __init__(self, workspace: Workspace, catalogue: Sequence[Skill] | None = None) -> None:
        self.workspace = workspace
        skills = workspace.catalogue if catalogue is None else catalogue
        self.skills = {skill.path: skill for skill in skills}
        self._rivals: dict[str, list[tuple[str, float]]] = {}

    @cached_property
    def index(self) -> LexicalIndex:
        return LexicalIndex(listing(self.skills.values()))

    @cached_property
    def keyword(self) -> KeywordRouter:
        return KeywordRouter(self.skills.values(), lambda path: self.settings(path).whole_words)

    @cached_property
    def lexical(self) -> LexicalRouter:
        return LexicalRouter(self.index)

    @cached_property
    def recorded(self) -> RecordedRouter:
        return recorded_router(self.workspace, self.index)

    def router(self, name: str) -> Router:
        if name == "keyword":
            return self.keyword
        return self.recorded if name == "recorded" else self.lexical

    def settings(self, path: str) -> TriggersSettings:
        return self.workspace.settings.table(TriggersSettings, path)

    def name_of(self, path: str) -> str:
        return self.skills[path].name if path in self.skills else path

    def router_name(self, skill: Skill) -> str:
        for asked in (self.workspace.request.router, self.settings(skill.path).router):
            if asked != "auto":
                return asked
        if skill.triggers:
            return "keyword"
        return "recorded" if has_recording(self.workspace, skill) else "lexical"

    def run(self, skill: Skill, name: str, queries: Sequence[Query]) -> Run:
        """A recording that lacks a current answer to any query gives way to the estimate."""
        if name == "recorded" and not skill.model_invocable:
            name = "lexical"
        run = run_queries(self.router(name), skill.path, queries)
        if not skill.model_invocable:  # It misses every query, whatever the other skills do.
            outcomes = [Outcome(query, Answer(False, 0.0)) for query, _ in run.outcomes]
            return run._replace(outcomes=outcomes)
        if stale := sum(answer.state != "fresh" for _, answer in run.outcomes):
            current = [outcome for outcome in run.outcomes if outcome.answer.state == "fresh"]
            estimate = run_queries(self.lexical, skill.path, queries)
            return estimate._replace(stale=stale, recorded=current)
        if name == "recorded":
            return run._replace(outcomes=list(map(self._with_words, run.outcomes)))
        return run

    def _with_words(self, outcome: Outcome) -> Outcome:
        """A model gives no reasons, so the words shared with the winner stand in for them."""
        query, answer = outcome
        shared = self.index.matched_words(answer.winner, query.text) if answer.winner else ()
        return Outcome(query, answer._replace(winner_because=shared))

    def rivals(self, path: str) -> list[tuple[str, float]]:
        if path not in self._rivals:
            self._rivals[path] = self.index.rivals(path, _NEIGHBOURS)
        return self._rivals[path]

    def edge_cases(self, skill: Skill) -> list[EdgeCase]:
        related = (self._by_reference.get(name) for name in skill.related_skills)
        neighbours = [other for other in related if other and other is not skill][:_NEIGHBOURS]
        return edge_cases(
            skill, neighbours or [self.skills[path] for path, _ in self.rivals(skill.path)]
        )

    def run_edge_cases(self, skill: Skill, name: str) -> list[EdgeCaseEntry]:
        ask = self.keyword.alone if name == "keyword" else self.router(name).answer
        entries = []
        for case in self.edge_cases(skill):
            try:
                answer = ask(skill.path, case.text)
                if unrecorded := answer.state != "fresh":
                    answer = self.lexical.answer(skill.path, case.text)
                entry = edge_case_entry(case, answer)
                if unrecorded:
                    entry["estimated"] = True
            except (BadFile, CannotRun):
                raise
            except Exception as error:  # Whatever it is, surviving it is what the case tests.
                entry = edge_case_entry(case, Answer(False, 0.0))
                entry["error"] = f"{type(error).__name__}: {error}"
            entries.append(entry)
        return entries

    @cached_property
    def _by_reference(self) -> dict[str, Skill]:
        known = known_names({path: skill.name for path, skill in self.skills.items()})
        return {spelling: self.skills[path] for spelling, path in known.items()}
