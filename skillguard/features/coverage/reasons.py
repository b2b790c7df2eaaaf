"""Verdicts and their reasons. The wording is fixed, so nothing from a trace reaches a report."""

from typing import Literal

from skillguard.subjects.constraints.model import Citation, Constraint, Verdict

Grade = Literal["measured", "estimated"]

NOT_LOADED = "no trace loads the skill"
NOT_SEEN = "the behaviour was not seen"
NO_CONDITION = "its condition did not arise"
NO_SITUATION = "no occasion to break it arose"
CANNOT_TELL = "cannot tell: the trace leaves out some content"
ONLY_CONDITION = "its condition seems to have arisen, but the behaviour was not seen"
UNREAD = "the agent never opened this file"
ONLY_BEHAVIOUR = "the behaviour was seen, but not its condition"
ATTEMPTED = "the agent tried it, and only a denial stopped it"
DENIED = "cannot tell: the agent tried it, but the call was denied"
OUTDATED = "the trace is older than this wording"

_SEEN = {
    "command": "the command was run",
    "flag": "the flag was passed",
    "tool": "the tool was called",
    "read": "the file was read",
    "write": "the file was written",
    "phrase": "the agent used the words",
    "heading": "the section is there",
    "pattern": "the pattern matched",
}


def seen(kind: str) -> str:
    return _SEEN[kind]


def covered(grade: Grade, reason: str, *citations: Citation | None) -> Verdict:
    return Verdict("covered", grade, reason, tuple(filter(None, citations)))


def violated(grade: Grade, reason: str, *citations: Citation | None) -> Verdict:
    return Verdict("violated", grade, reason, tuple(filter(None, citations)))


def uncovered(constraint: Constraint, reason: str) -> Verdict:
    """That something exact is absent is measured."""
    exact = constraint.signals and reason not in (CANNOT_TELL, DENIED)
    return Verdict("uncovered", "measured" if exact else "estimated", reason)
