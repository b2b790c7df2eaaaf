"""Why a trace could never show whether an instruction was followed."""

import re

from skillguard.subjects.constraints.candidate import Candidate
from skillguard.subjects.constraints.context import role_of, title_of
from skillguard.subjects.constraints.vocabulary import INNER_VERBS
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
    r"comprehensive|robust|elegant|proper|good|smart|natural(?:ly)?|high[- ]quality|"
    r"meaningful|(?:where|when|whenever|if) possible)\b",
    re.I,
)
_POINTER = re.compile(r"(?:see|refer to|visit|learn more|note that|read more)\b", re.I)
_THIS_SKILL = re.compile(
    r"(?:use|invoke|apply|activate|trigger) (?:this(?: skill\b| for\b|$)|for:)", re.I
)
_POINTS_BACK = re.compile(
    r"(?:use|load|read|follow|apply|do|show|see)(?: (?:it|this|these|that|the former|"
    r"the latter)\b.{0,30}|"
    r" the .{0,30}\b(?:above|below|following|steps|workflow|process|cycle)\b.{0,12})?",
    re.I,
)
_QUESTION = re.compile(r"^ask(?: yourself\b|: )|^include: .*\?$", re.I)
_FILLERS = frozenset({"following", "follows", "below", "above", "steps", "step", "things", "one"})


def why_unobservable(candidate: Candidate, in_reference: bool) -> str | None:
    behaviour = candidate.reading.behaviour
    content = [w for w in words(behaviour) if w not in STOP_WORDS and w not in _FILLERS]
    roles = (candidate.context.role, role_of(title_of(candidate.text)))
    if "routing" in roles or _THIS_SKILL.match(behaviour):
        return "it says when to load the skill, which trigger tests measure"
    if candidate.context.role == "optional" or _OPTIONAL.match(candidate.text):
        return "it is optional"
    if _POINTER.match(behaviour):
        return "it points to further reading"
    if _is_caption(candidate, in_reference):
        return "it says what a feature or command is for, as a caption"
    if candidate.signals:
        return None
    if _POINTS_BACK.fullmatch(behaviour) and not candidate.reading.label:
        return "it only points to other instructions"
    if _QUESTION.search(behaviour):
        return "it is a question for the agent to ask itself"
    if behaviour.partition(" ")[0] in INNER_VERBS or behaviour.startswith("stay focused"):
        return "it asks for a thought or an attitude, which leaves no trace"
    if _VAGUE.search(behaviour) and len(content) <= 6:
        return "it is a matter of degree, with nothing definite to look for"
    if candidate.text.endswith(":") and len(content) <= (0 if candidate.reading.condition else 2):
        return "it only introduces what follows"
    if len(content) < 2 and not candidate.reading.condition and behaviour.isascii():
        return "it names nothing to look for"
    return None


def _is_caption(candidate: Candidate, in_reference: bool) -> bool:
    """Manuals open an entry in the imperative: "Group updates into fewer pull requests"."""
    block, reading = candidate.block, candidate.reading
    if reading.forbids or reading.condition or candidate.context.procedural:
        return False
    if re.search(r"\b(?:always|must|only)\b", candidate.text, re.I):
        return False
    manual = in_reference or "".join(block.headings[-1:]).startswith("`")
    introduces = block.form == "paragraph" and block.text.endswith(":")
    if candidate.signals and not (introduces and len(block.text.split()) <= 6):
        return False
    return manual and (introduces or (block.opens_section and candidate.line == block.line))
