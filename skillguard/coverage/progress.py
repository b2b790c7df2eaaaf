"""How far a run went through the skill, judged from the instructions that it clearly followed."""

from collections import Counter
from collections.abc import Mapping

from skillguard.coverage.reasons import Grade
from skillguard.coverage.session import Session
from skillguard.coverage.tally import Tally
from skillguard.model.constraint import Constraint, Verdict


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
        self._furthest: dict[str, int] = {}
        self._last_measured: dict[tuple[str, str], int] = {}
        for probe in followed:
            constraint = probe.constraint
            if probe.gate != "branch" and clear[constraint.id].evidence == "measured":
                self._last_measured[_part(constraint)] = constraint.line
                # A later line that names the same command again does not show more progress.
                if probe.is_first_mention:
                    self._furthest[constraint.path] = constraint.end_line

    def condition_held(self, tally: Tally) -> bool:
        """Another instruction under the same condition, or in the same section, can show it."""
        constraint = tally.probe.constraint
        if tally.arose or _branch(constraint) in self._conditions:
            return True
        return tally.probe.gate == "occasion" and self.answered and self.was_in_section(constraint)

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
