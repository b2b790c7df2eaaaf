"""From what a conversation showed to a verdict on each constraint."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from skillguard.coverage.matching import Match
from skillguard.coverage.probe import Probe
from skillguard.coverage.session import Session, Sighting, Tally
from skillguard.model.constraint import Citation, Constraint, Verdict

# Shares of a clause's key words that one event must hold.
CLEAR = 0.5
FAINT = 0.2
"""Enough where other instructions show that the run was in this part of the skill."""
CONDITION = 0.6
OCCASION = 0.3

NOT_SEEN = "the behaviour was not seen"
NO_CONDITION = "its condition did not arise"
NO_SITUATION = "the situation that it forbids something in did not arise"
CANNOT_TELL = "cannot tell: the trace leaves out some of what the agent did"
ONLY_CONDITION = "its condition seems to have arisen, but the behaviour was not seen"
_WORDS = ("phrase", "heading", "pattern")


def decide(session: Session) -> dict[str, Verdict]:
    """Clear evidence first; then what that evidence says about the instructions around it."""
    pairs = list(zip(session.probes, session.tallies, strict=True))
    clear = {
        probe.constraint.id: verdict
        for probe, tally in pairs
        if not probe.constraint.forbids and (verdict := _clearly_followed(probe, tally, session))
    }
    progress = _Progress(session, clear)
    return {
        probe.constraint.id: (
            _prohibition(probe, tally, progress)
            if probe.constraint.forbids
            else _demand(probe, tally, progress, clear.get(probe.constraint.id))
        )
        for probe, tally in pairs
    }


class _Progress:
    """How far the run went through the skill."""

    def __init__(self, session: Session, clear: dict[str, Verdict]) -> None:
        self.session = session
        followed = [probe for probe in session.probes if probe.constraint.id in clear]
        self.engaged = bool(followed)
        self.stopped = session.interrupted or any(p.stops and p.gate == "branch" for p in followed)
        self.finished = self.engaged and bool(session.answer) and not self.stopped
        self._followed = Counter(_part(probe.constraint) for probe in followed)
        self._furthest: dict[str, int] = {}
        self._measured = Counter[tuple[str, str]]()
        credited = set()
        for constraint in (probe.constraint for probe in followed if probe.gate != "branch"):
            verdict = clear[constraint.id]
            if verdict.evidence == "measured":
                self._measured[_part(constraint)] += 1
                # A later line that names the same command again does not show more progress.
                if verdict.citations[-1] not in credited:
                    self._furthest[constraint.path] = constraint.end_line
                credited.add(verdict.citations[-1])

    def reached(self, constraint: Constraint) -> bool:
        if self.finished and (constraint.path == self.session.probes[0].constraint.path):
            return True
        return self._followed[_part(constraint)] > 0 and not self.cut_short_of(constraint)

    def is_among_followed(self, constraint: Constraint) -> bool:
        return self.finished and self._followed[_part(constraint)] > 0

    def cut_short_of(self, constraint: Constraint) -> bool:
        """Whether the run ended before this point of a skill whose steps can be followed."""
        furthest = self._furthest.get(constraint.path)
        return not self.finished and furthest is not None and constraint.line > furthest

    def was_due(self, constraint: Constraint) -> bool:
        """Whether a finished run that lacks this behaviour has left it out."""
        if not self.finished or self.session.incomplete:
            return False
        if constraint.kind in ("must-do", "output") or constraint.origin == "author":
            return True
        in_sequence = constraint.kind == "step" or constraint.behaviour.startswith("include:")
        return in_sequence and self._measured[_part(constraint)] > 0


def _clearly_followed(probe: Probe, tally: Tally, session: Session) -> Verdict | None:
    constraint, arose = probe.constraint, _arose(probe, tally)
    condition = _condition(tally) if arose else ()
    if tally.signal.strength == Match.EXACT:
        # What only this branch asks for shows that the branch was taken.
        plausible = session.troubled or not probe.expects_trouble
        if arose or (probe.has_own_signal and plausible and not constraint.when_pattern):
            return _covered("measured", _seen(constraint), *condition, tally.signal.citation)
    elif not arose:
        return None
    elif (
        tally.signal.strength == Match.NEAR and probe.has_own_head and constraint.origin != "author"
    ):
        reason = "a close variant of the command or file was seen"
        return _covered("estimated", reason, *condition, tally.signal.citation)
    elif _judged_by_words(constraint) and _is_clear(tally.behaviour, probe):
        return _covered(
            "estimated", "an event matches its words", *condition, tally.behaviour.citation
        )
    return None


def _demand(probe: Probe, tally: Tally, progress: _Progress, clear: Verdict | None) -> Verdict:
    constraint = probe.constraint
    by_words = _judged_by_words(constraint)
    if clear and (
        clear.evidence == "measured" or probe.stops or not progress.cut_short_of(constraint)
    ):
        return clear
    if not _arose(probe, tally):
        return _uncovered(constraint, NO_CONDITION)
    condition = _condition(tally)
    certain = probe.gate == "always" or bool(constraint.when_pattern)
    if not by_words and certain and not tally.signal.strength and progress.was_due(constraint):
        citations = _present(*condition, progress.session.answer)
        return Verdict("violated", "measured", "the run finished without it", citations)
    if by_words and tally.behaviour.strength >= FAINT and progress.reached(constraint):
        reason = "the run was at this part of the skill, and an event matches some of its words"
        return _covered("estimated", reason, *condition, tally.behaviour.citation)
    if by_words and tally.act and probe.gate != "branch" and progress.is_among_followed(constraint):
        reason = "the run was at this part of the skill, and did this kind of thing"
        return _covered("estimated", reason, *condition, tally.act)
    if progress.session.incomplete:
        return _uncovered(constraint, CANNOT_TELL)
    return _uncovered(constraint, ONLY_CONDITION if probe.gate == "branch" else NOT_SEEN)


def _prohibition(probe: Probe, tally: Tally, progress: _Progress) -> Verdict:
    constraint, session = probe.constraint, progress.session
    exact = probe.gate == "always" or bool(constraint.when_pattern)
    applies = probe.gate != "branch" or _arose(probe, tally)
    if not applies:
        return _uncovered(constraint, NO_SITUATION)
    if tally.signal.strength == Match.EXACT:
        citations = _present(*_condition(tally), tally.signal.citation)
        if exact:
            return Verdict("violated", "measured", _seen(constraint), citations)
        if _excused(probe, tally):
            return _covered("estimated", "it was done only as the rule allows", *citations)
        return Verdict("violated", "estimated", _seen(constraint), citations)
    if not constraint.signals and exact and tally.deed.strength == 1 and tally.deed.terms > 2:
        reason = "a command matches all of its words"
        return Verdict("violated", "estimated", reason, _present(tally.deed.citation))
    if session.incomplete:
        return _uncovered(constraint, CANNOT_TELL)
    if not (session.calls or progress.engaged or session.last_answer):
        return _uncovered(constraint, NO_SITUATION)
    for evidence, reason, citation in _situations(probe, tally, progress):
        return _covered(evidence, reason, *_condition(tally), citation)
    return _uncovered(constraint, NO_SITUATION)


def _situations(
    probe: Probe, tally: Tally, progress: _Progress
) -> Iterator[tuple[Literal["measured", "estimated"], str, Citation | None]]:
    constraint, answer = probe.constraint, progress.session.last_answer
    if tally.signal.strength == Match.NEAR:
        yield (
            "measured",
            "the same command or file came up, and the rule was kept",
            tally.signal.citation,
        )
    if constraint.when_pattern and answer:
        yield "measured", "its condition arose, and the rule was kept", answer
    if progress.engaged and answer and any(signal.kind in _WORDS for signal in constraint.signals):
        yield "measured", "the agent answered without those words", answer
    if progress.engaged and answer and _is_clear(tally.request, probe):
        yield "estimated", "the user asked for it, and no breach was seen", tally.request.citation
    if not constraint.signals and progress.engaged and not progress.cut_short_of(constraint):
        if _is_clear(tally.behaviour, probe):
            yield (
                "estimated",
                "its subject came up, and no breach was seen",
                tally.behaviour.citation,
            )


def _excused(probe: Probe, tally: Tally) -> bool:
    """For "not before X", "not without X" and "not unless X": whether X came first."""
    word = probe.constraint.condition.partition(" ")[0].lower()
    if word not in ("before", "without", "until", "unless", "except"):
        return False
    return tally.condition.strength >= OCCASION and tally.condition.position < tally.signal.position


def _arose(probe: Probe, tally: Tally) -> bool:
    if probe.gate in ("always", "default"):
        return True
    if probe.gate == "occasion":
        needed = OCCASION if probe.condition and not _is_clear(tally.behaviour, probe) else 0
    else:
        # The behaviour itself, seen in detail, speaks for a condition that is only hinted at.
        needed = (
            OCCASION
            if tally.behaviour.strength >= 0.75 and tally.behaviour.terms > 2
            else CONDITION
        )
    return tally.condition.strength >= needed


def _is_clear(sighting: Sighting, probe: Probe) -> bool:
    return sighting.strength >= CLEAR and sighting.terms >= min(2, len(probe.behaviour))


def _judged_by_words(constraint: Constraint) -> bool:
    return not constraint.signals


def _part(constraint: Constraint) -> tuple[str, str]:
    return constraint.path, constraint.section


def _seen(constraint: Constraint) -> str:
    kind = constraint.signals[0].kind
    return {
        "command": "the command was run",
        "flag": "the flag was passed",
        "tool": "the tool was called",
        "read": "the file was read",
        "write": "the file was written",
    }.get(kind, f"the {kind} is in what the agent produced")


def _condition(tally: Tally) -> tuple[Citation, ...]:
    seen = tally.condition.citation
    return (seen._replace(role="condition"),) if seen else ()


def _present(*citations: Citation | None) -> tuple[Citation, ...]:
    return tuple(citation for citation in citations if citation)


def _covered(
    evidence: Literal["measured", "estimated"], reason: str, *citations: Citation | None
) -> Verdict:
    return Verdict("covered", evidence, reason, _present(*citations))


def _uncovered(constraint: Constraint, reason: str) -> Verdict:
    return Verdict("uncovered", "measured" if constraint.signals else "estimated", reason)
