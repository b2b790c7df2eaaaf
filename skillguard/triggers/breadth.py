"""Edits that make a skill fire too often. Counting shared words cannot see it."""

import re
from collections.abc import Iterable

from skillguard.rules.breadth import ABOUT_FIRING, SWEEP, specific_words
from skillguard.text.clauses import sentences, split_exclusions
from skillguard.text.words import stem, stems

_NEGATIVE = (
    r"n['’]t\b|\b(?:not|never|no|except|instead|rather|elsewhere|avoid|outside|leaves?|belongs?"
    r"|another|separate|only)\b"
)
_EXCLUSION_WORDS = "use skill instead trigger invoke activate never don cover see intended user"
_DOES = r"\w+s (?!as\b|on\b|for\b|with\b|in\b)"
_MIN_ADDED_WORDS = 4
_FEW, _MOSTLY = 0.15, 0.6


def widening(before: str, after: str, body: str) -> str | None:
    """A new sentence that stretches the skill past what it described, or what its body covers."""
    old, new = split_exclusions(before)[0], split_exclusions(after)[0]
    known = _specific(old)
    more_sweeps = len(re.findall(SWEEP, new.lower())) > len(re.findall(SWEEP, old.lower()))
    only_added = len(known - _specific(new)) <= _FEW * len(known)
    covered = set(stems(body))
    for clause in _new_clauses(old, new):
        specific, lowered = _specific(clause), clause.lower()
        added = specific - known
        if len(added) < _MOSTLY * len(specific):
            continue  # It keeps to the skill's subject.
        if len(added) >= _MIN_ADDED_WORDS and len(added & covered) >= len(added) / 2:
            continue  # It spells out something that the body already does.
        invites = re.search(ABOUT_FIRING, lowered)
        # "Asks before changing any file" says what the skill does, and not when.
        if more_sweeps and re.search(SWEEP, lowered) and (invites or not re.match(_DOES, lowered)):
            return clause
        unsupported = not added or len(added - covered) >= len(added) / 2
        if only_added and unsupported and (invites or len(added) >= _MIN_ADDED_WORDS):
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


def share_kept(before: str, after: str) -> float:
    """How many of the specific words that one text claimed the other claims too."""
    old, new = (_specific(split_exclusions(text)[0]) for text in (before, after))
    return len(old & new) / len(old) if old else 1.0


def _new_clauses(old: str, new: str) -> list[str]:
    known = {frozenset(stems(clause)) for clause in _clauses(old)}
    return [clause for clause in _clauses(new) if frozenset(stems(clause)) not in known]


def _clauses(text: str) -> Iterable[str]:
    for sentence in sentences(text):
        yield from re.split(
            r"; | [—–] |, (?=(?:or|and|plus|as well as) (?:for |any|every))", sentence
        )


def _specific(text: str) -> set[str]:
    return set(map(stem, specific_words(text)))
