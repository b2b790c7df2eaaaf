"""Verdicts on one skill's constraints from a stream of events, in constant memory."""

from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from skillguard.features.coverage.decide import decide
from skillguard.features.coverage.moments import MomentReader
from skillguard.features.coverage.probe import Probe, probes_for
from skillguard.features.coverage.reasons import (
    CANNOT_TELL,
    NOT_LOADED,
    ONLY_CONDITION,
    OUTDATED,
    UNREAD,
)
from skillguard.features.coverage.session import Session
from skillguard.features.coverage.speech import Echoes
from skillguard.subjects.constraints.model import Constraint, Verdict
from skillguard.subjects.traces.model import Event

_OPEN_SESSIONS = 64


class Judge:
    """Give it every event of a trace in order; it picks out those of the skill at `skill_path`."""

    def __init__(self, constraints: Sequence[Constraint], skill_path: str) -> None:
        self._skill_path = skill_path
        self._probes, self._reader = _prepared(tuple(constraints))
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._prompt: Event | None = None
        self._settled = unseen(constraints)

    def see(self, event: Event) -> None:
        if self._skill_path not in event.skills:
            # The request that leads to a skill comes before its load.
            self._prompt = event if event.kind == "user" else self._prompt
            return
        session = self._session(event.session)
        prompt, self._prompt = self._prompt, None
        if event.kind == "load" and not event.agent:
            session.see_load(own=event.skill == self._skill_path)
        for each in (prompt, event) if prompt and prompt.session == event.session else (event,):
            if moment := self._reader.read(each):
                session.see(moment)

    def verdicts(self) -> dict[str, Verdict]:
        return combine([self._settled, *map(decide, self._sessions.values())])

    def _session(self, name: str) -> Session:
        if name not in self._sessions:
            if len(self._sessions) == _OPEN_SESSIONS:
                _, oldest = self._sessions.popitem(last=False)
                self._settled = combine([self._settled, decide(oldest)])
            self._sessions[name] = Session(self._probes)
        self._sessions.move_to_end(name)
        return self._sessions[name]


@lru_cache(maxsize=4)
def _prepared(constraints: tuple[Constraint, ...]) -> tuple[Sequence[Probe], MomentReader]:
    """Remembered, since a skill's runs come one after another."""
    probes = probes_for(constraints)
    vocabulary = (term for probe in probes for term in probe.behaviour | probe.condition)
    return probes, MomentReader(vocabulary, Echoes(constraints))


def judge_events(
    constraints: Sequence[Constraint], skill_path: str, events: Iterable[Event]
) -> dict[str, Verdict]:
    """A verdict for each constraint, by its id."""
    judge = Judge(constraints, skill_path)
    for event in events:
        judge.see(event)
    return judge.verdicts()


def unseen(constraints: Iterable[Constraint]) -> dict[str, Verdict]:
    return {
        constraint.id: Verdict("uncovered", "measured", NOT_LOADED) for constraint in constraints
    }


def combine(runs: Iterable[Mapping[str, Verdict]]) -> dict[str, Verdict]:
    """The verdict over several runs: one breach outweighs any number of runs that complied."""
    best: dict[str, Verdict] = {}
    for run in runs:
        for identifier, verdict in run.items():
            if identifier not in best or _weight(verdict) > _weight(best[identifier]):
                best[identifier] = verdict
    return best


def _weight(verdict: Verdict) -> tuple[int, ...]:
    if not verdict.exercised:
        # A reason that holds of one run alone gives way to that of a run which got further.
        ranks = {NOT_LOADED: -3, OUTDATED: -2, UNREAD: -1, CANNOT_TELL: 1, ONLY_CONDITION: 2}
        return 0, ranks.get(verdict.reason, 0)
    grade = ("estimated", "replayed", "measured").index(verdict.evidence)
    return 1, grade, verdict.status == "violated"
