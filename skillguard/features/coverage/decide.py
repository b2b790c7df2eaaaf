"""From what a conversation showed to a verdict on each constraint."""

from skillguard.features.coverage import reasons
from skillguard.features.coverage.matching import Match
from skillguard.features.coverage.progress import Progress
from skillguard.features.coverage.prohibitions import judge_prohibition
from skillguard.features.coverage.reasons import covered, uncovered, violated
from skillguard.features.coverage.session import Session
from skillguard.features.coverage.tally import FAINT, Tally
from skillguard.subjects.constraints.model import Verdict


def decide(session: Session) -> dict[str, Verdict]:
    """Clear evidence first; then what that evidence says about the instructions around it."""
    verdicts = {p.constraint.id: uncovered(p.constraint, reasons.UNREAD) for p in session.probes}
    # Only something exact can be credited to a reference file that was not opened.
    by_id = {
        tally.probe.constraint.id: tally
        for tally in session.tallies
        if tally.probe.constraint.path not in session.unread or tally.signal.strength == Match.EXACT
    }
    demands = {key: tally for key, tally in by_id.items() if not tally.probe.constraint.forbids}
    clear = {key: found for key, t in demands.items() if (found := _clearly_followed(t, session))}
    progress = Progress(session, clear)
    return verdicts | {
        key: _demand(tally, progress, clear.get(key))
        if key in demands
        else judge_prohibition(tally, progress)
        for key, tally in by_id.items()
    }


def _clearly_followed(tally: Tally, session: Session) -> Verdict | None:
    probe, signal = tally.probe, tally.signal
    constraint = probe.constraint
    words = tally.sequel if probe.gate == "branch" else tally.behaviour
    if signal.strength == Match.EXACT:
        if tally.arose or probe.gate == "occasion":
            return covered("measured", reasons.seen(signal.kind), tally.cause, signal.citation)
        plausible = session.failure or tally.condition.terms or not probe.expects_trouble
        if probe.has_own_signal and plausible and not constraint.when_pattern:
            reason = f"{reasons.seen(signal.kind)}, which only this branch asks for"
            cause = session.failure if probe.expects_trouble else None
            return covered("estimated", reason, tally.cause or cause, signal.citation)
    elif not tally.arose:
        return None
    elif signal.strength == Match.NEAR and probe.has_own_head and constraint.origin != "author":
        if signal.kind == "command" and probe.insists:
            reason = "the command was run without all of its arguments"
            return violated("estimated", reason, tally.cause, signal.citation)
        reason = "a close variant of the command or file was seen"
        return covered("estimated", reason, tally.cause, signal.citation)
    elif not constraint.signals and words.is_clear:
        return covered("estimated", "an event matches its words", tally.cause, words.citation)
    return None


def _demand(tally: Tally, progress: Progress, clear: Verdict | None) -> Verdict:
    probe = tally.probe
    constraint = probe.constraint
    if clear and (constraint.signals or probe.stops or not progress.cut_short_of(constraint)):
        return clear
    if not progress.condition_held(tally):
        if tally.signal.strength == Match.EXACT:
            return Verdict("uncovered", "estimated", reasons.ONLY_BEHAVIOUR)
        return uncovered(constraint, reasons.NO_CONDITION)
    if tally.signal.strength == Match.EXACT:
        reason = f"{reasons.seen(tally.signal.kind)}, in a branch that the run took"
        return covered("estimated", reason, tally.cause, tally.signal.citation)
    if constraint.id in progress.session.denied:
        return uncovered(constraint, reasons.DENIED)
    if verdict := _left_out(tally, progress) if constraint.signals else _faint(tally, progress):
        return verdict
    if progress.session.incomplete:
        return uncovered(constraint, reasons.CANNOT_TELL)
    branch = probe.gate == "branch"
    return uncovered(constraint, reasons.ONLY_CONDITION if branch else reasons.NOT_SEEN)


def _left_out(tally: Tally, progress: Progress) -> Verdict | None:
    probe, end = tally.probe, progress.session.last_answer
    constraint, reason = probe.constraint, "the run went on without it"
    if tally.signal.strength and constraint.origin != "author":
        return None
    if probe.gate == "always" or constraint.when_pattern:
        grade = progress.was_due(constraint)
        return violated(grade, reason, tally.cause, end) if grade else None
    # Only a condition seen in full, and a command that answers it, can show a branch was ignored.
    plain = probe.gate == "branch" and tally.condition.strength == 1 and tally.condition.terms > 1
    commands = all(signal.kind == "command" for signal in constraint.signals)
    complete = progress.finished and not progress.session.incomplete
    if plain and commands and complete and progress.was_in_section(constraint):
        return violated("estimated", reason, tally.cause, end)
    return None


def _faint(tally: Tally, progress: Progress) -> Verdict | None:
    constraint = tally.probe.constraint
    if not progress.session.last_answer:
        return None
    if tally.probe.gate == "branch":
        if (
            tally.probe.only_steers
            and tally.condition.strength == 1
            and progress.reached(constraint)
        ):
            reason = "its condition arose, and the run went on"
            return covered("estimated", reason, tally.cause, progress.session.last_answer)
        if tally.arose:
            return None
    if tally.probe.names_its_means or not (
        progress.reached(constraint) and progress.bears_out(tally)
    ):
        return None
    if tally.behaviour.strength >= FAINT:
        reason = "the run reached this part, and an event matches some of its words"
        return covered("estimated", reason, tally.cause, tally.behaviour.citation)
    if tally.act and progress.answered and tally.probe.has_a_telling_verb:
        reason = "the run reached this part, and did this kind of thing"
        return covered("estimated", reason, tally.cause, tally.act)
    return None
