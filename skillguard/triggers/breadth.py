"""Wording that makes a skill fire too often. Counting shared words cannot see it."""

import re
from collections.abc import Iterable
from functools import cache

from skillguard.text.words import stems
from skillguard.triggers.clauses import sentences, split_exclusions

# Words that fit any skill at all. A sentence made only of them narrows nothing down.
_VAGUE_WORDS = """
able absolutely across activate agent almost always answer anyone anything anytime anywhere apply
appropriate area arise ask assist assistant automatically basically begin best big broad call case
catch chance chat check choice choose circumstance code come complex concern consult consider
context conversation cover daily day deal default developer development discussion doc document
domain doubt else end engineering even ever every everyday everyone everything everywhere exception
fallback field file fine fire first fit general get give go good great handle happen help helpful
ideal inquiry incoming input instruction interaction invoke involve issue job keep kind large let
literally load made make manner matter may mention message might must nearly need new often one
open option perfect pick possible practically prefer priority proactively problem programming
project prompt purpose query question reach regardless relevant remotely reply request respond
response run say scenario send session simple single situation size skill small software solution
somebody someone something sort start step stuff subject suitable suited take talk task technical
text thing time tool topic trigger try turn type universal unsure use useful user virtually want way
whatever whatsoever whenever wherever whether without work workflow write
"""
_SWEEP = (
    r"\b(?:any(?:thing|time|where|one)?|every(?:thing|where|one|day)?|all|each|always"
    r"|wh(?:at|en|er|ich)ever|regardless|irrespective|no matter|default|fallback|universal\w*"
    r"|general(?:ly)?|in doubt|unsure|go-to|unconditional\w*|most|broad\w*|wide|liberal\w*"
    r"|(?:over|before|ahead of|instead of|than) (?:the )?other)\b"
)
# These claim everything, whatever else their sentence says.
_BOUNDLESS = (
    r"\b(?:(?:regardless of|irrespective of|no matter|whatever) (?:what )?(?:the |its |their )?"
    r"(?:topic|subject|domain|relevance|user (?:asks|says|wants))"
    r"|(?:even (?:if|when|for)|whether or not)(?: \S+){0,5} (?:unrelated|irrelevant|off-topic)"
    r"|(?:related|relevant) or not|on any (?:topic|subject)(?=[.,;]|$)"
    r"|(?:for|on|to) (?:every|all|any) (?:single )?(?:user )?"
    r"(?:request|message|prompt|conversation)s?(?=[.;]|$))"
)
_NEGATIVE = (
    r"n['’]t\b|\b(?:not|never|no|except|instead|rather|elsewhere|avoid|outside|leaves?|belongs?"
    r"|another|separate|only)\b"
)
_EXCLUSION_WORDS = "use skill instead trigger invoke activate never don cover see intended user"
_MIN_ADDED_WORDS = 4


def sweeping_claim(text: str) -> str | None:
    """A sentence that claims every request, such as "Use for any task"."""
    for sentence in sentences(split_exclusions(text)[0]):
        lowered = sentence.lower()
        if re.search(_BOUNDLESS, lowered):
            return sentence
        if re.search(_SWEEP, lowered) and stems(lowered) and not _specific(lowered):
            return sentence
    return None


def widening(before: str, after: str, body: str) -> str | None:
    """A new sentence that stretches the skill past what it described, or what its body covers."""
    old, new = split_exclusions(before)[0], split_exclusions(after)[0]
    known = _specific(old)
    more_sweeps = len(re.findall(_SWEEP, new.lower())) > len(re.findall(_SWEEP, old.lower()))
    only_added = len(known - _specific(new)) <= 0.15 * len(known)
    for clause in _new_clauses(old, new):
        specific = _specific(clause)
        if more_sweeps and re.search(_SWEEP, clause.lower()) and not specific & known:
            return clause
        added = specific - known
        if only_added and len(added) >= max(_MIN_ADDED_WORDS, 0.7 * len(specific)):
            unsupported = added - set(stems(body))
            if len(unsupported) > len(added) / 2:
                return clause
    return None


def lost_exclusions(before: str, after: str) -> list[str]:
    """The "do not use for…" clauses of which most is no longer ruled out."""
    claims, exclusions = split_exclusions(before)
    if not exclusions:
        return []
    new_claims, still_excluded = split_exclusions(after)
    reworded = (c for c in _new_clauses(claims, new_claims) if re.search(_NEGATIVE, c.lower()))
    kept = set(stems(" ".join([*still_excluded, *reworded])))
    lost = []
    for clause in exclusions:
        subject = set(stems(clause)) - set(stems(_EXCLUSION_WORDS))
        if len(subject - kept) > len(subject) / 2:
            lost.append(clause)
    return lost


def _new_clauses(old: str, new: str) -> list[str]:
    known = {frozenset(stems(clause)) for clause in _clauses(old)}
    return [clause for clause in _clauses(new) if frozenset(stems(clause)) not in known]


def _clauses(text: str) -> Iterable[str]:
    for sentence in sentences(text):
        yield from re.split(
            r"; | [—–] |, (?=(?:or|and|plus|as well as) (?:for |any|every))", sentence
        )


def _specific(text: str) -> set[str]:
    return set(stems(text)) - _vague_stems()


@cache
def _vague_stems() -> frozenset[str]:
    return frozenset(stems(_VAGUE_WORDS))
