"""Measures what a change did to routing."""

from collections.abc import Callable, Sequence

from skillguard.core.finding import Finding
from skillguard.core.measurement import Measurement
from skillguard.core.problems import BadFile
from skillguard.core.skill import Skill
from skillguard.features.triggers import sections
from skillguard.features.triggers.breadth import share_kept
from skillguard.features.triggers.collisions import new_thefts
from skillguard.features.triggers.comparison import Comparison, compare
from skillguard.features.triggers.gates.changes import (
    check_drop,
    check_evidence,
    check_lost_uses,
    check_removals,
)
from skillguard.features.triggers.gates.collisions import new_theft, overlap, uses_taken
from skillguard.features.triggers.gates.figures import METRIC_RULES
from skillguard.features.triggers.gates.wording import check_rewording
from skillguard.features.triggers.listing import listed
from skillguard.features.triggers.metrics import Outcome, Run
from skillguard.features.triggers.probes import lost_uses, probes
from skillguard.features.triggers.router import Answer, Router
from skillguard.features.triggers.run.reach import Reach
from skillguard.features.triggers.run.survey import Survey
from skillguard.subjects.queries.model import Query
from skillguard.subjects.queries.sets import SMALL_CATALOGUE, skills_in_play
from skillguard.workspace.change import Change

# A description that gains this much similarity to a neighbour's has taken its wording.
_CLOSER_BY = 0.25
_SAME_TEXT = 0.9


class ChangeSurvey:
    def __init__(self, change: Change) -> None:
        self.reach = Reach(change)
        self.head = Survey(self.reach.head)
        self.base = Survey(self.reach.base)
        self.in_play = set(skills_in_play(change.head))
        self.old: list[Finding] = []
        """The head's findings that the base had too."""

    def result(self) -> Measurement:
        reach = self.reach
        small = len(reach.head.skills) <= SMALL_CATALOGUE
        for path, skill in reach.head.skills.items():
            if not reach.change.head.in_shard(path):
                continue
            if path not in self.in_play:
                if path in reach.affected:
                    self._check_bystander(skill)
            elif path in reach.affected:
                self._measure_affected(skill)
            elif small:
                self._measure_unaffected(skill)
            else:
                self.head.pass_over(skill)
                self.base.copy_gaps(self.head, path)
        self._check_listings()
        before = self.base.result()
        return self.head.result()._replace(
            base_findings=[*before.findings, *self.old],
            base_gaps=before.gaps,
            base_evidence=before.evidence,
        )

    def _measure_unaffected(self, skill: Skill) -> None:
        start = len(self.head.findings)
        run = self.head.measure(skill)
        self.head.findings += self.head.collide(skill, run)
        self.old += self.head.findings[start:]
        self.base.copy_gaps(self.head, skill.path)
        self.base.evidence[skill.path] = self.head.evidence[skill.path]
        if run.outcomes:
            self.head.sections[skill.path]["triggers"]["base"] = sections.figures(run.matrix)

    def _measure_affected(self, skill: Skill) -> None:
        run = self.head.measure(skill)
        before = self.reach.origin(skill.path)
        if before is None:
            self.head.findings += self.head.collide(skill, run)
            return
        base_set = self.base.query_set(before.path)
        base_run = self.base.run(before, base_set)
        self.base.judge(before, base_run)
        if not self.reach.reworded and _only_adds_queries(base_run, run):
            self._excuse_old_faults(before, skill)
        if base_run.router == "recorded":
            self.base.try_edge_cases(before, base_run)
        reworded = skill.path in self.reach.reworded
        takers = []
        if run.outcomes or base_run.outcomes:
            comparison = self._compare(before, skill, run, base_set.queries, base_run)
            entry = self.head.sections[skill.path]["triggers"]
            sections.add_comparison(entry, comparison, self.reach.head.name_of)
            settings = self.reach.head.settings(skill.path)
            self.head.findings += check_removals(skill, run, comparison, settings)
            if skill.model_invocable:
                self.head.findings += check_evidence(skill, base_run, run, settings)
            if reworded and skill.model_invocable and run.evidence == "estimated":
                self._check_drop(before, skill, comparison)
            takers = self._report_thefts(skill, run, comparison)
        else:
            self._probe(before, skill, run.router)
        standing = self.head.collide(skill, run, takers)
        self.head.findings += standing
        if run.outcomes or not reworded or self.base.collide(before, base_run):
            self.old += standing
        if reworded:
            linted = self.reach.change.head.request.command == "check"
            self.head.findings += check_rewording(before, skill, linted)
            if run.outcomes or not standing:
                self._check_borrowing(before, skill)

    def _excuse_old_faults(self, before: Skill, skill: Skill) -> None:
        """More queries may show more of a fault that the base had. The skill is no worse."""
        now = {f.rule: f.magnitude for f in self.head.findings if f.path == skill.path}
        for index, old in enumerate(self.base.findings):
            if old.path == before.path and old.rule in METRIC_RULES.values():
                worst = max(old.magnitude, now.get(old.rule, 0.0))
                self.base.findings[index] = old._replace(magnitude=worst)

    def _check_drop(self, before: Skill, skill: Skill, comparison: Comparison) -> None:
        head, text = self.reach.head, listed(skill).text
        kept = share_kept(listed(before).text, text) if before.model_invocable else 0.0
        rivals = (head.index.entries[path] for path, _ in head.rivals(skill.path))
        copied = next(
            (
                rival.name
                for rival in rivals
                if min(share_kept(rival.text, text), share_kept(text, rival.text)) >= _SAME_TEXT
            ),
            None,
        )
        limit = head.settings(skill.path).max_drop
        self.head.findings += check_drop(skill, comparison, limit, kept, copied)

    def _check_bystander(self, skill: Skill) -> None:
        """A skill outside the caller's paths matters only as the victim of one inside them."""
        if before := self.reach.origin(skill.path):
            aside = Survey(self.reach.head)
            run = aside.run(skill, aside.query_set(skill.path))
            if run.outcomes:
                self._report_thefts(skill, run, self._compare(before, skill, run))
            else:
                self._probe(before, skill, run.router)

    def _compare(
        self,
        before: Skill,
        skill: Skill,
        run: Run,
        base_queries: Sequence[Query] = (),
        base_run: Run | None = None,
    ) -> Comparison:
        """Both sides face the head's kind of router, so that like is compared with like."""
        known = base_run.outcomes if base_run and base_run.router == run.router else []
        ask_base = _asker(self.reach.base.router(run.router), before.path, known)
        ask_head = _asker(self.reach.head.router(run.router), skill.path, [])
        return compare(run, base_queries, ask_base, ask_head)

    def _report_thefts(self, victim: Skill, run: Run, comparison: Comparison) -> list[str]:
        head, takers = self.reach.head, []
        for theft in new_thefts(comparison.pairs) if victim.model_invocable else ():
            taker = head.skills[theft.taker]
            edited = [skill for skill in (taker, victim) if skill.path in self.reach.reworded]
            # With neither edited, an estimate has only drifted with the catalogue's word counts.
            if not edited and run.evidence == "estimated":
                continue
            at = (*edited, victim)[0]
            if self.in_play.isdisjoint((at.path, victim.path)):
                continue
            least = head.settings(victim.path).min_recall
            self.head.findings.append(new_theft(victim, taker, theft, run.evidence, least, at))
            self.head.collisions.append(
                sections.collision_entry(victim, taker, theft, run.evidence, True)
            )
            takers.append(taker.path)
        return takers

    def _probe(self, before: Skill, skill: Skill, router: str) -> None:
        if not (before.model_invocable and skill.model_invocable):
            return
        head = self.reach.head
        name = "keyword" if router == "keyword" else "lexical"
        run = head.run(skill, name, probes(before, name == "keyword"))
        pairs = self._compare(before, skill, run).pairs
        lost = lost_uses(pairs, before, skill, name == "keyword")
        if lost and skill.path in self.reach.reworded and skill.path in self.head.sections:
            is_trim = name == "lexical" and 4 * len(lost) < len(pairs)
            self.head.findings += check_lost_uses(skill, lost, head.name_of, is_trim)
            self.head.sections[skill.path]["triggers"]["lost_uses"] = [
                sections.lost_use_entry(pair, head.name_of) for pair in lost
            ]
        for theft in new_thefts([pair for pair in pairs if pair not in lost]):
            if theft.taker in self.reach.reworded and theft.taker in self.in_play:
                self.head.findings.append(
                    uses_taken(skill, head.skills[theft.taker], theft, run.evidence)
                )

    def _check_borrowing(self, before: Skill, skill: Skill) -> None:
        head, base = self.reach.head, self.reach.base
        if listed(before).text == listed(skill).text:
            return
        for path, similarity in head.rivals(skill.path):
            other = self.reach.origin(path)
            if other and similarity - base.index.similarity(before.path, other.path) >= _CLOSER_BY:
                shared = head.index.matched_words(path, listed(skill).text)
                self.head.findings.append(overlap(skill, head.skills[path], similarity, shared))
                return

    def _check_listings(self) -> None:
        """A listing that was already too long is old debt, whichever skill is now its longest."""
        change = self.reach.change
        were_over = {_collection(change.head_path(f.path)) for f in self.base.listings()}
        for finding in self.head.listings():
            if finding.path in self.in_play and change.head.in_shard(finding.path):
                self.head.findings.append(finding)
                if _collection(finding.path) in were_over:
                    self.old.append(finding)


def _only_adds_queries(before: Run, after: Run) -> bool:
    old, new = ({(q.key, q.expected, a.fired) for q, a in run.outcomes} for run in (before, after))
    return before.router == after.router and old < new


def _collection(skill_path: str) -> str:
    return skill_path.rpartition("/")[0].rpartition("/")[0]


def _asker(router: Router, skill: str, known: Sequence[Outcome]) -> Callable[[str], Answer]:
    answers = {query.text: answer for query, answer in known}

    def ask(query: str) -> Answer:
        try:
            return answers.get(query) or router.answer(skill, query)
        except BadFile:  # Mending a broken recording must be able to merge.
            return Answer(False, 0.0, state="missing")

    return ask
