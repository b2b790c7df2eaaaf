"""Why a trace could never show whether an instruction was followed."""

import re

from skillguard.constraints.candidates import Candidate
from skillguard.constraints.context import role_of, title_of
from skillguard.constraints.vocabulary import INNER_VERBS
from skillguard.text.words import STOP_WORDS, words

_OPTIONAL = re.compile(
    r"\W*(?:optional(?:ly)?|you (?:can|may)|feel free|tip)\b|.*\((?:optional)\)|"
    r".*\bif you (?:like|want|prefer|wish)",
    re.I,
)
_VAGUE = re.compile(
    r"\b(?:best practices|judge?ment|common sense|as (?:appropriate|needed|necessary)|"
    r"appropriate(?:ly)?|"
    r"wisely|carefully|judiciously|sparingly|effectively|properly|gracefully|in mind|"
    r"thoughtful(?:ly)?|"
    r"high[- ]quality|meaningful|(?:where|when|whenever|if) possible)\b",
    re.I,
)
_POINTER = re.compile(r"(?:see|refer to|visit|learn more|note that|read more|look at the)\b", re.I)
_THIS_SKILL = re.compile(r"(?:use|invoke|apply|activate|trigger) this(?: skill\b| for\b|$)", re.I)
_FILLERS = frozenset({"following", "follows", "below", "above", "steps", "step", "things", "one"})


def why_unobservable(candidate: Candidate) -> str | None:
    behaviour = candidate.reading.behaviour
    content = [w for w in words(behaviour) if w not in STOP_WORDS and w not in _FILLERS]
    if candidate.context.role == "routing" or _THIS_SKILL.match(behaviour):
        return "it says when to load the skill, which trigger tests measure"
    if role_of(title_of(candidate.text)) == "routing":
        return "it says when to load the skill, which trigger tests measure"
    if candidate.context.role == "optional" or _OPTIONAL.match(candidate.text):
        return "it is optional"
    if _POINTER.match(behaviour):
        return "it points to further reading"
    if candidate.signals:
        return None
    if content and content[0] in INNER_VERBS and not re.match(r"\w+: ", behaviour):
        return "it asks for a thought or an attitude, which leaves no trace"
    if behaviour.startswith("be "):
        return "it asks for a thought or an attitude, which leaves no trace"
    if _VAGUE.search(behaviour) and len(content) <= 6:
        return "it is a matter of degree, with nothing definite to look for"
    if candidate.text.endswith(":") and len(content) <= 2 and not candidate.reading.condition:
        return "it only introduces what follows"
    if len(content) < 2 and not candidate.reading.condition and behaviour.isascii():
        return "it names nothing to look for"
    return None
