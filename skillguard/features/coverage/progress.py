"""How far a run went through the skill, judged from the instructions that it clearly followed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from skillguard.features.coverage.reasons import Grade
from skillguard.features.coverage.session import Session
from skillguard.features.coverage.tally import BORNE_OUT, Tally
from skillguard.subjects.constraints.model import Constraint, Verdict


class _Activity:
    """How much of each section's routine shows in the run."""

    def __init__(self, tallies: Iterable[Tally]) -> None:
        self._count: Counter[tuple[str, str]] = Counter()
        self._shown: defaultdict[tuple[str, str], float] = defaultdict(float)
        for tally in tallies:
            weight, shown = _weighed(tally)
            self._count[_part(tally.probe.constraint)] += weight
            self._shown[_part(tally.probe.constraint)] += shown

    def around(self, tally: Tally) -> float:
        """From 0 to 1, over the section's other instructions; a half if there are none."""
        weight, shown = _weighed(tally)
        part = _part(tally.probe.constraint)
        return (self._shown[part] - shown + 0.5) / (self._count[part] - weight + 1)


def _weighed(tally: Tally) -> tuple[int, float]:
    constraint = tally.probe.constraint
    if constraint.forbids or tally.probe.gate == "branch":
        return 0, 0.0
    return 1, bool(tally.signal.strength) if constraint.signals else tally.behaviour.strength


class Progress:
    def __init__(self, session: Session, clear: Mapping[str, Verdict]) -> None:
        self.session = session
        followed = [probe for probe in session.probes if probe.constraint.id in clear]
        self.engaged = bool(followed)
        self.stopped = session.gave_up or any(p.stops and p.gate == "branch" for p in followed)
        self.answered = self.engaged and bool(session.last_answer) and not self.stopped
        self.finished = self.answered and bool(session.answer) and not session.waiting
        self._followed = Counter(_part(probe.constraint) for probe in followed)
        self._conditions = {_branch(probe.constraint) for probe in followed}
        self._activity = _Activity(session.tallies)
        self._furthest: dict[str, int] = {}
        self._last_measured: dict[tuple[str, str], int] = {}
        for probe in followed:
            constraint = probe.constraint
            if probe.gate != "branch" and clear[constraint.id].evidence == "measured":
                self._last_measured[_part(constraint)] = constraint.line
                # A later line that names the same command again does not show more progress.
                if probe.is_first_mention:
                    self._furthest[constraint.path] = constraint.end_line

    def bears_out(self, tally: Tally) -> bool:
        """A few shared words may be chance, unless the rest of the section was acted on too."""
        return tally.behaviour.strength + self._activity.around(tally) >= BORNE_OUT

    def condition_held(self, tally: Tally) -> bool:
        """Another instruction under the same condition, or in the same section, can show it."""
        constraint = tally.probe.constraint
        if tally.arose or _branch(constraint) in self._conditions:
            return True
        if tally.probe.gate != "occasion" or not self.answered:
            return False
        return self.was_in_section(constraint) or (
            tally.behaviour.terms > 0 and self.bears_out(tally)
        )

    def cut_short_of(self, constraint: Constraint) -> bool:
        """Whether the run stopped before this point of a skill whose steps can be followed."""
        return self.stopped and constraint.line > self._furthest.get(constraint.path, 1 << 30)

    def was_in_section(self, constraint: Constraint) -> bool:
        return self._followed[_part(constraint)] > 0 and not self.cut_short_of(constraint)

    def reached(self, constraint: Constraint) -> bool:
        is_main_file = constraint.path.lower().endswith("skill.md")
        return (self.answered and is_main_file) or self.was_in_section(constraint)

    def was_due(self, constraint: Constraint) -> Grade | None:
        """How sure it is that a run without this behaviour left it out, if at all."""
        if not self.answered or self.session.incomplete:
            return None
        if constraint.kind in ("must-do", "output") or constraint.origin == "author":
            return "measured" if self.finished else None
        if constraint.kind != "step" and not constraint.behaviour.startswith("include:"):
            return None
        if self._last_measured.get(_part(constraint), 0) > constraint.line:
            return "measured"
        return "estimated" if self.finished and self._followed[_part(constraint)] > 1 else None


def _branch(constraint: Constraint) -> tuple[str, ...]:
    return (*_part(constraint), constraint.condition, constraint.when_pattern)


def _part(constraint: Constraint) -> tuple[str, str]:
    return constraint.path, constraint.section
