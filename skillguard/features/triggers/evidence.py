"""A skill's queries as the engine's inventory sees them."""

from skillguard.core.finding import Grade
from skillguard.core.measurement import Evidence
from skillguard.core.skill import Skill
from skillguard.features.triggers.gates.changes import EVIDENCE_WEAKENED, QUERIES_REMOVED
from skillguard.features.triggers.gates.figures import RECORDING_STALE, SKILL_NOT_ROUTABLE
from skillguard.features.triggers.metrics import Run
from skillguard.subjects.queries.model import QuerySet

_TOLD_BY = tuple(
    rule.id for rule in (QUERIES_REMOVED, EVIDENCE_WEAKENED, RECORDING_STALE, SKILL_NOT_ROUTABLE)
)


def query_evidence(skill: Skill, queries: QuerySet, run: Run) -> list[Evidence]:
    replayed = {query.key for query, _ in run.recorded}
    grade: Grade = run.evidence if run.outcomes and skill.model_invocable else "not-tested"
    return [
        Evidence(
            "query",
            query.path,
            query.text,
            "replayed" if replayed and query.key in replayed else grade,
            skill.path,
            query.line,
            query.key,
            ("that it fires" if query.expected else "that it does not fire",),
            told_by=_TOLD_BY,
        )
        for query in queries.queries
    ]
