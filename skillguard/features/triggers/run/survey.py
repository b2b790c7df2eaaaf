"""Measures the routing of one revision, a skill at a time."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Gap, invalid_file
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.features.triggers import sections
from skillguard.features.triggers.blame import Edit, blame_triggers, blame_words, try_edits
from skillguard.features.triggers.collisions import thefts
from skillguard.features.triggers.evidence import query_evidence
from skillguard.features.triggers.gates.collisions import overlap, standing_thefts
from skillguard.features.triggers.gates.figures import (
    check_edge_cases,
    check_metrics,
    check_stability,
    stale_recording,
)
from skillguard.features.triggers.gates.listing import check_listings, check_name_alone
from skillguard.features.triggers.keyword import Keywords
from skillguard.features.triggers.listing import listed
from skillguard.features.triggers.metrics import Run
from skillguard.features.triggers.run.recording import has_recording, refresh_command
from skillguard.features.triggers.run.routers import Routing
from skillguard.features.triggers.section import CollisionEntry, EdgeCaseEntry, TriggersSection
from skillguard.subjects.queries.model import QuerySet
from skillguard.subjects.queries.read import is_named_for_queries
from skillguard.subjects.queries.sets import load_queries, query_files

if TYPE_CHECKING:
    from skillguard.features.sections import SkillSections

_NO_QUERIES = ("no labelled queries", "skillguard triggers --suggest")
_ONLY_DRAFTS = ("only draft queries", "skillguard triggers --accept")
_NO_TRIGGERS = ("no triggers for the keyword router", "skillguard triggers --router lexical")

_NEAR_COPY = 0.85


class Survey:
    def __init__(self, routing: Routing) -> None:
        self.routing = routing
        self.findings: list[Finding] = []
        self.sections: dict[str, SkillSections] = {}
        self.collisions: list[CollisionEntry] = []
        self.evidence: dict[str, list[Evidence]] = {}
        self._gaps: dict[str, tuple[str, str]] = {}

    def result(self) -> Measurement:
        self.collisions.sort(key=lambda entry: (entry["path"], not entry["new"], -entry["taken"]))
        return Measurement(
            self.findings,
            self.sections,
            {"collisions": self.collisions} if self.sections else {},
            [
                Gap("triggers", *kind, tuple(p for p, gap in self._gaps.items() if gap == kind))
                for kind in dict.fromkeys(self._gaps.values())
            ],
            evidence=[item for items in self.evidence.values() for item in items],
            # A shard's word on another's skill is weighed by `merge`.
            checked=[
                Checked(
                    {"routing"}, None if self.routing.workspace.request.shard else self.sections
                )
            ],
        )

    def query_set(self, path: str) -> QuerySet:
        loaded = load_queries(self.routing.workspace, [path])
        return loaded.sets.get(path) or QuerySet(path, (), ())

    def run(self, skill: Skill, queries: QuerySet) -> Run:
        """Puts the queries to the skill's router, and notes what is missing."""
        name = self.routing.router_name(skill)
        has_gap = self._note_gap(skill, name, queries)
        try:
            run = self.routing.run(skill, name, () if has_gap else queries.queries)
        except BadFile as problem:
            self.findings.append(invalid_file(problem, skill.path))
            run = self.routing.run(skill, "lexical", queries.queries)
        self.evidence[skill.path] = query_evidence(skill, queries, run)
        return run

    def pass_over(self, skill: Skill) -> None:
        """Notes what an unmeasured skill lacks, parsing only query files that may be all drafts."""
        workspace = self.routing.workspace
        with suppress(BadFile):
            files = query_files(workspace).candidates(skill.path)
            contents = map(workspace.tree.read_bytes, filter(is_named_for_queries, files))
            if all(b"draft" in content for content in contents):
                self._note_gap(skill, self.routing.router_name(skill), self.query_set(skill.path))

    def _note_gap(self, skill: Skill, name: str, queries: QuerySet) -> bool:
        gap = None if queries.queries else _ONLY_DRAFTS if queries.drafts else _NO_QUERIES
        # A skill that lost its last trigger is measured, and fails; one that never had any is not.
        if name == "keyword" and not skill.triggers and skill.profile != "router":
            gap = _NO_TRIGGERS
        if gap and skill.model_invocable:
            self._gaps[skill.path] = gap
        return gap is not None

    def measure(self, skill: Skill) -> Run:
        """Everything about one skill that needs no other revision."""
        queries = self.query_set(skill.path)
        run = self.run(skill, queries)
        entry = sections.section(run, self.routing.settings(skill.path), self.routing.name_of)
        if queries.paths:
            entry["sources"] = list(queries.paths)
            entry["drafts"] = len(queries.drafts)
        if not skill.model_invocable:
            entry["manual_only"] = True
        if entry["evidence"] == "replayed":
            sources = self.routing.recorded.sources(skill.path)
            entry["models"] = [model + " (scripted)" * scripted for model, scripted in sources]
        self.sections[skill.path] = {"triggers": entry}
        self.judge(skill, run, self._blame(skill, run, entry))
        if skill.model_invocable:
            self.sections[skill.path]["edge_cases"] = self.try_edge_cases(skill, run)
        return run

    def try_edge_cases(self, skill: Skill, run: Run) -> list[EdgeCaseEntry]:
        try:
            cases = self.routing.run_edge_cases(skill, run.router)
        except BadFile as problem:
            self.findings.append(invalid_file(problem, skill.path))
            cases = self.routing.run_edge_cases(skill, "lexical")
        self.findings += check_edge_cases(skill, cases)
        return cases

    def copy_gaps(self, other: "Survey", path: str) -> None:
        if path in other._gaps:
            self._gaps[path] = other._gaps[path]

    def judge(self, skill: Skill, run: Run, edits: Iterable[Edit] = ()) -> None:
        settings = self.routing.settings(skill.path)
        self.findings += check_metrics(skill, run, settings, list(edits))
        self.findings += check_stability(skill, run)
        positives = [one.query.text for one in run.outcomes if one.query.expected]
        self.findings += check_name_alone(skill, positives)
        if run.stale:
            recorded = has_recording(self.routing.workspace, skill)
            cause = self.routing.recorded.why_stale(skill.path) if recorded else ""
            self.findings.append(stale_recording(skill, run, cause, refresh_command([skill.path])))

    def collide(self, skill: Skill, run: Run, skipping: Iterable[str] = ()) -> list[Finding]:
        """Notes who takes the skill's queries, or failing queries, whom it resembles."""
        if not skill.model_invocable:
            return []
        if not run.outcomes:
            return list(self._overlap(skill))
        routing, skipped = self.routing, set(skipping)
        taken = [theft for theft in thefts(run.outcomes) if theft.taker not in skipped]
        self.collisions += (
            sections.collision_entry(skill, routing.skills[theft.taker], theft, run.evidence, False)
            for theft in taken
        )
        least = routing.settings(skill.path).min_recall
        return list(standing_thefts(skill, taken, run.evidence, least, routing.name_of))

    def listings(self) -> list[Finding]:
        routing = self.routing
        return list(
            check_listings(routing.skills.values(), lambda p: routing.settings(p).listing_budget)
        )

    def _blame(self, skill: Skill, run: Run, entry: TriggersSection) -> list[Edit]:
        if not run.outcomes or not skill.model_invocable:
            return []
        edits = []
        if run.router != "keyword":
            blame = blame_words(f"{skill.name} {listed(skill).shown}", run.outcomes)
        else:
            keywords = self.routing.keyword.keywords.get(skill.path, Keywords(()))
            blame = blame_triggers(keywords, run.outcomes)
            edits = try_edits(keywords, run.outcomes, self.routing.settings(skill.path))
        sections.add_blame(entry, blame, edits)
        return edits

    def _overlap(self, skill: Skill) -> Iterator[Finding]:
        for other, similarity in self.routing.rivals(skill.path)[:1]:
            if similarity >= self.routing.settings(skill.path).max_overlap:
                shared = self.routing.index.matched_words(other, listed(skill).text)
                least = _NEAR_COPY if self.routing.workspace.request.command == "check" else 0.0
                yield overlap(skill, self.routing.skills[other], similarity, shared, least)


def survey(routing: Routing, paths: Iterable[str]) -> Measurement:
    found = Survey(routing)
    for path in paths:
        skill = routing.skills[path]
        found.findings += found.collide(skill, found.measure(skill))
    found.findings += (finding for finding in found.listings() if finding.path in found.sections)
    return found.result()
