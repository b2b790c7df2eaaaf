"""Whether a response does what a MUST DO asks."""

import re

from skillguard.features.outputs.demands import (
    NEEDS_A_TRACE,
    NOTHING_EXACT,
    check_length,
    in_words,
    key_terms,
    literals,
)
from skillguard.features.outputs.model import Check, cannot_tell
from skillguard.features.outputs.reading import Reading
from skillguard.features.outputs.sections import check_section
from skillguard.subjects.constraints.model import Constraint
from skillguard.subjects.constraints.signals import PLACEHOLDER, find_in_text, pattern_found
from skillguard.text.words import stems

_SHOWS = re.compile(
    r"(?:always )?(?:include|provide|give|state|list|show|cite|mention|add|end|begin|start|open"
    r"|close|finish|report|summari[sz]e|explain|describe|name|present|output|say|print)\b",
    re.I,
)
_FOR_EACH = re.compile(r"\b(?:each|every|all|any|per|when|whenever|where|if|unless)\b", re.I)
_NAMED_SECTION = re.compile(
    r"""(?:an?|the) (?:[`"]#* ?([^`"]{1,60})[`"]|([\w -]{1,40})) (?:section|heading)\b"""
    r"""|(?:section|heading) (?:called |named |titled )?[`"]#* ?([^`"]{1,60})[`"]""",
    re.I,
)
_ONLY_A_LITERAL = re.compile(
    r"""(?:always )?(?:include|mention|say|state|(?:end|begin|start|open|close|finish)"""
    r"""(?: (?:the|every|each|your) (?:response|answer|reply|output))? with) """
    r"""(?:the (?:exact )?(?:line|words?|phrase|text|string) )?[`"][^`"]+[`"]"""
    r"""(?: in (?:the|every|each|your) (?:response|answer|reply|output))?\W*""",
    re.I,
)


def check_obligation(constraint: Constraint, reading: Reading) -> Check:
    check = _presence(constraint, reading)
    if check.status == "violated" and not applies(constraint, reading):
        return cannot_tell("nothing shows that its condition arose")
    return check


def applies(constraint: Constraint, reading: Reading) -> bool:
    if constraint.when_pattern:
        situation = f"{reading.response.prompt}\n{reading.everything}"
        return pattern_found(constraint.when_pattern, situation)
    return not constraint.condition


def _presence(constraint: Constraint, reading: Reading) -> Check:
    behaviour = constraint.behaviour
    if signals := in_words(constraint):
        if any(find_in_text(signal, reading.everything) for signal in signals):
            return Check("met")
        if len(signals) == len(constraint.signals):
            return Check("violated")
    if length := check_length(constraint, reading):
        return length
    shows = bool(_SHOWS.match(behaviour))
    if shows and (section := _NAMED_SECTION.search(behaviour)):
        return check_section(section[section.lastindex or 0], reading)
    named = literals(behaviour)
    found = any(_holds(reading.everything, literal) for literal in named)
    if named and _ONLY_A_LITERAL.fullmatch(behaviour):
        return Check("met" if found else "violated")
    if constraint.signals and not shows:
        return cannot_tell(NEEDS_A_TRACE)
    if found:
        return Check("met", "estimated", "what it names is in the response")
    return _from_prose(behaviour, reading, shows)


def _from_prose(behaviour: str, reading: Reading, shows: bool) -> Check:
    terms = key_terms(_FOR_EACH.split(behaviour)[0]) or key_terms(behaviour)
    if not terms:
        return cannot_tell(NOTHING_EXACT)
    said_back = frozenset(stems(behaviour))
    lines = (line for line in reading.line_stems if len(line) < 3 or line != said_back)
    best = max((len(terms & line) for line in lines), default=0)
    if best >= 0.66 * len(terms) and (shows or best > 1):
        return Check("met", "estimated", "a line of the response has its key words")
    # Only a demand for content can be missed in words; and "each" may have had no case.
    if shows and not best and not _FOR_EACH.search(behaviour):
        return Check("violated", "estimated", "none of its key words is in the response")
    return cannot_tell(NOTHING_EXACT)


def _holds(text: str, literal: str) -> bool:
    lowered = text.lower()
    return all(part.strip().lower() in lowered for part in PLACEHOLDER.split(literal))
