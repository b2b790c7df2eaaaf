"""Verdicts on what must not be done. Silence is not coverage: an occasion must have arisen."""

from skillguard.features.coverage import reasons
from skillguard.features.coverage.matching import Match
from skillguard.features.coverage.progress import Progress
from skillguard.features.coverage.reasons import covered, uncovered, violated
from skillguard.features.coverage.tally import CLEAR, OCCASION, Tally
from skillguard.subjects.constraints.model import Verdict

_ABOUT_WORDS = ("phrase", "heading", "pattern")
_EXCEPTIONS = ("before", "without", "until", "unless", "except")


def judge_prohibition(tally: Tally, progress: Progress) -> Verdict:
    constraint = tally.probe.constraint
    if tally.probe.gate == "branch" and not progress.condition_held(tally):
        return uncovered(constraint, reasons.NO_CONDITION)
    if breach := _breach(tally, progress):
        return breach
    # What was not recorded may hold the words. It would still show as a call.
    if progress.session.incomplete and any(s.kind in _ABOUT_WORDS for s in constraint.signals):
        return uncovered(constraint, reasons.CANNOT_TELL)
    return _kept(tally, progress) or uncovered(constraint, reasons.NO_SITUATION)


def _breach(tally: Tally, progress: Progress) -> Verdict | None:
    probe, signal = tally.probe, tally.signal
    constraint = probe.constraint
    unconditional = probe.gate == "always" or bool(constraint.when_pattern)
    if signal.strength == Match.EXACT:
        if not unconditional and (probe.is_also_demanded or _is_excepted(tally)):
            reason = "it was done only as the rule allows"
            return covered("estimated", reason, tally.cause, signal.citation)
        # One everyday word, such as "should", has innocent uses.
        loose = all(s.kind == "phrase" and s.value.isalpha() for s in constraint.signals)
        sure = unconditional and (constraint.origin == "author" or not loose)
        grade: reasons.Grade = "measured" if sure else "estimated"
        stopped = progress.session.denied.get(constraint.id) == signal.citation
        reason = reasons.ATTEMPTED if stopped else reasons.seen(signal.kind)
        return violated(grade, reason, tally.cause, signal.citation)
    if (
        not constraint.signals
        and unconditional
        and tally.deed.strength == 1
        and tally.deed.terms > 1
    ):
        return violated("estimated", "a command matches all of its words", tally.deed.citation)
    return None


def _is_excepted(tally: Tally) -> bool:
    """For "not before X", "not without X" and "not unless X": whether X came first."""
    word = tally.probe.constraint.condition.partition(" ")[0].lower()
    came_first = tally.condition.position < tally.signal.position
    return word in _EXCEPTIONS and tally.condition.strength >= OCCASION and came_first


def _kept(tally: Tally, progress: Progress) -> Verdict | None:
    constraint, answer = tally.probe.constraint, progress.session.last_answer
    if tally.signal.strength == Match.NEAR:
        reason = "the same command or file came up, and the rule was kept"
        return covered("measured", reason, tally.cause, tally.signal.citation)
    if constraint.when_pattern and answer:
        return covered(
            "measured", "its condition arose, and the rule was kept", tally.cause, answer
        )
    if not progress.engaged:
        return None
    about_words = any(signal.kind in _ABOUT_WORDS for signal in constraint.signals)
    if answer and about_words:
        return covered("measured", "the agent answered without those words", tally.cause, answer)
    if answer and tally.request.is_clear and tally.request.citation:
        asked = tally.request.citation._replace(role="condition")
        return covered("estimated", "the user brought it up, and no breach was seen", asked, answer)
    if constraint.signals or progress.cut_short_of(constraint):
        return None
    seen = tally.behaviour
    in_passing = seen.terms > 1 and not seen.only_implied and progress.bears_out(tally)
    if tally.deed.strength >= CLEAR or seen.is_clear or (in_passing and progress.answered):
        reason = "its subject came up, and no breach was seen"
        return covered("estimated", reason, tally.cause, tally.behaviour.citation)
    if progress.answered and tally.probe.is_about_wording:
        return covered("estimated", "the agent answered, and no breach was seen", answer)
    return None
