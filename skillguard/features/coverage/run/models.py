"""The optional second tier: replays, or records, a model's answers on the hard cases."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from skillguard.clients.models.chat import ChatRequest
from skillguard.core.finding import Finding, invalid_file
from skillguard.core.problems import BadFile
from skillguard.features.coverage.gate import COVERAGE_RECORDING_STALE

if TYPE_CHECKING:
    from skillguard.clients.models.models import Asker, Models
    from skillguard.core.skill import Skill
    from skillguard.features.coverage.second_tier import Digest, Item
    from skillguard.features.coverage.section import JudgeEntry
    from skillguard.subjects.constraints.model import Constraint, Extraction, Verdict
    from skillguard.subjects.traces.model import Event
    from skillguard.workspace.workspace import Workspace

RECORDING = "evals/recordings/coverage.jsonl"


class SecondTier(ExitStack):
    """Does nothing for a skill with no recording, unless models are live."""

    def __init__(
        self, workspace: Workspace, models: Models | None, findings: list[Finding], usual: bool
    ) -> None:
        """`usual` says that the traces are those beside the skills, which a recording is for."""
        super().__init__()
        self._workspace = workspace
        self._models = models
        self._usual = usual
        self._findings = findings
        self._askers: dict[str, list[Asker]] = {}
        self._digests: dict[tuple[str, str], Digest] = {}
        self._answered: dict[str, dict[str, JudgeEntry]] = {}
        self._stale: set[str] = set()

    def extended(self, skill: Skill, extraction: Extraction) -> Extraction:
        self._askers[skill.path] = self._open(skill)
        if not self._askers[skill.path]:
            return extraction
        from skillguard.features.coverage.second_tier import (
            extraction_requests,
            with_model_constraints,
        )

        answers = self._ask(skill.path, extraction_requests(skill, extraction), "constraints")
        return with_model_constraints(
            skill, extraction, [item for each in answers for item in each]
        )

    def see(self, trace: str, skill: str, event: Event, constraints: Sequence[Constraint]) -> None:
        if not self._askers[skill]:
            return
        if (trace, skill) not in self._digests:
            from skillguard.features.coverage.second_tier import Digest

            self._digests[trace, skill] = Digest(constraints)
        self._digests[trace, skill].see(event)

    def verdicts(
        self,
        trace: str,
        skill: str,
        constraints: Sequence[Constraint],
        offline: Mapping[str, Verdict],
    ) -> dict[str, Verdict]:
        digest = self._digests.pop((trace, skill), None)
        if digest is None or all(event.kind == "user" for event, _ in digest.events):
            return {}
        from skillguard.features.coverage import second_tier

        cases = second_tier.hard_cases(constraints, offline)
        answers = self._ask(skill, second_tier.judging_requests(cases, digest, trace), "verdicts")
        return second_tier.agreed([second_tier.model_verdicts(cases, digest, a) for a in answers])

    def models_used(self, skill: str) -> list[JudgeEntry]:
        return list(self._answered.get(skill, {}).values())

    def _open(self, skill: Skill) -> list[Asker]:
        tree, path = self._workspace.tree, skill.file(RECORDING)
        if not (tree.lists(path) or (self._models and self._models.live)):
            return []
        from skillguard.clients.models.models import Models

        try:
            return self.enter_context(
                (self._models or Models()).open(tree, path, prune=self._usual)
            )
        except BadFile as problem:
            self._findings.append(invalid_file(problem, skill.path))
            return []

    def _ask(self, skill: str, requests: Iterable[ChatRequest], key: str) -> list[list[Item]]:
        """For each model, the items that its answers list under `key`."""
        from skillguard.clients.models.jury import Jury
        from skillguard.features.coverage.second_tier import items_under

        items: dict[str, list[Item]] = {}
        for poll in Jury(self._askers[skill]).ask_all(list(requests), partial(items_under, key)):
            if poll.unrecorded:
                self._note_stale(skill)
            for model, (listed,) in poll.by_judge.items():
                items.setdefault(model, []).extend(listed)
        for asker in (asker for asker in self._askers[skill] if asker.model in items):
            used: JudgeEntry = {"model": asker.model, "scripted": asker.scripted}
            self._answered.setdefault(skill, {})[asker.model] = used
        return list(items.values())

    def _note_stale(self, skill: str) -> None:
        counting = self._models and self._models.dry_run
        if self._usual and skill not in self._stale and not counting:
            self._stale.add(skill)
            path = self._workspace.skill(skill).file(RECORDING)
            message = "the skill or its traces changed since these answers were recorded"
            self._findings.append(COVERAGE_RECORDING_STALE.at(path, 1, message))
