"""One trace against every skill that it loads."""

from collections.abc import Callable, Collection, Iterator, Sequence

from skillguard.features.coverage.judge import Judge
from skillguard.features.coverage.reasons import OUTDATED
from skillguard.subjects.constraints.model import Constraint, Verdict
from skillguard.subjects.traces.model import Event, Load


class TraceJudge:
    def __init__(
        self, skills: Collection[str], constraints_of: Callable[[str], Sequence[Constraint]]
    ) -> None:
        """`constraints_of` is asked only about skills that the trace loads."""
        self._skills = skills
        self._constraints_of = constraints_of
        self._judges: dict[str, Judge] = {}
        self._prompt: Event | None = None
        self._chains: dict[str, dict[str, None]] = {}

    def see(self, event: Event) -> list[tuple[str, Event]]:
        """Gives back each skill with the events that now count for it."""
        counted = list(self._counted(event))
        for path, seen in counted:
            if path not in self._judges:
                self._judges[path] = Judge(self._constraints_of(path), path)
            self._judges[path].see(seen)
        if event.kind == "user":
            self._prompt = event
        elif event.kind == "load" and event.skill in self._skills:
            self._chains.setdefault(event.session, {})[event.skill] = None
        return counted

    def _counted(self, event: Event) -> Iterator[tuple[str, Event]]:
        prompt = self._prompt if event.kind == "load" else None
        for path in (path for path in event.skills if path in self._skills):
            if prompt and path == event.skill and path not in prompt.skills:
                yield path, prompt
            yield path, event

    @property
    def chains(self) -> list[tuple[str, ...]]:
        """Skills that one conversation loaded, in order, where it loaded several."""
        return sorted({tuple(chain) for chain in self._chains.values() if len(chain) > 1})

    def verdicts(self, loads: Sequence[Load]) -> dict[str, dict[str, Verdict]]:
        verdicts = {path: judge.verdicts() for path, judge in self._judges.items()}
        for path, missed in self.unseen_by_agent(loads).items():
            verdicts[path].update(
                {c.id: Verdict("uncovered", "measured", OUTDATED) for c in missed}
            )
        return verdicts

    def unseen_by_agent(self, loads: Sequence[Load]) -> dict[str, list[Constraint]]:
        """By skill, the constraints on lines that its text in the trace did not have."""
        found = {}
        for path in self._judges:
            drifts = [set(load.drifted_lines or ()) for load in loads if load.skill == path]
            lines = set.intersection(*drifts) if drifts else set()
            missed = [
                c
                for c in self._constraints_of(path)
                if c.path == path and not lines.isdisjoint(range(c.line, c.end_line + 1))
            ]
            if missed:
                found[path] = missed
        return found
