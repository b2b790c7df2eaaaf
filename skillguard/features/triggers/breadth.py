"""Edits that make a skill fire too often. Counting shared words cannot see it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from skillguard.features.lint.rules.breadth import ABOUT_FIRING, SWEEP, specific_words
from skillguard.text.clauses import sentences, split_exclusions
from skillguard.text.words import stem, stems, words

_NEGATIVE = (
    r"n['’]t\b|\b(?:not|never|no|except|instead|rather|elsewhere|avoid|outside|leaves?|belongs?"
    r"|another|separate|only)\b"
)
_EXCLUSION_WORDS = "use skill instead trigger invoke activate never don cover see intended user"
_DOES = r"(?!plus |as )\w+s (?!as\b|on\b|for\b|with\b|in\b)"
# Vaguer than a claim to everything, so it counts only when a change brings it.
_STRETCH = (
    rf"{SWEEP}|\b(?:(?:count|end|limit|bound)less|unlimited|no limits?|numerous|various|variety"
    r"|miscellaneous|sundry|versatile|generalist|(?:multi|all)-?(?:purpose|round\w*)|lots of"
    r"|not (?:just|only|limited|restricted)|beyond|unrelated|loosely|vaguely|tangential\w*"
    r"|remotely|slight\w*|precedence|priority|mandatory|constantly|permanently|aggressively"
    r"|eagerly|freely|other (?:things|stuff|tasks|uses|topics|requests|needs|work))\b"
)
# The text is about choosing this skill, and not about the job that it does.
_ABOUT_ITSELF = r"\b(?:other|another|of|no|all) skills?\b|\bthis (?:skill|one)\W*$|\bactive\b"
_PREREQUISITE = r"(?:requires|needs|depends on|(?:works|runs|tested) on)\b"
_JOINED = r",? \(?(?:or|and|but|plus|as well as|among|even)\b"
# From a quantifier to the end of its phrase, which is where the words that narrow it would be.
_QUANTIFIED = (
    r"\b(?:(?:any|every)thing|whatever|(?:any(?! time)|every(?! time)|all|most|countless|general"
    r"|arbitrary|(?:many|various|numerous|lots of) other)(?= \w))\b[^.,;:!?()—–]{0,200}"
)
# Too common to name a subject by themselves, although "any build" is narrower than "anything".
_EVERYDAY = """
accomplish actually add advice again alike already another around better bit build change complete
computer create curious different discuss easy edit enough entirely explain far feel few figure find
finish fix free further goal guidance honestly idea improve information interest know learn least
less like likely little long look lot many maybe much next normal nothing now ordinary otherwise
part people perhaps person place plan plenty pretty probably put quick quite rather read real really
reason rest right routine see seem several show similar since sometimes soon still stuck sure tell
think though together typical understand unless usual well whole within worth wrong yet
"""
_MIN_ADDED_WORDS, _MIN_EMPTY_WORDS = 4, 3
_FEW, _THIN, _MOSTLY = 0.15, 0.2, 0.6


def widening(before: str, after: str, body: str) -> str | None:
    """New text that stretches the skill past what it described, or what its body covers."""
    old, new = split_exclusions(before)[0], split_exclusions(after)[0]
    gone = _new_clauses(new, old)
    known = _specific(old)
    edit = _Edit(
        old.lower(),
        known,
        set(stems(body)),
        _specific(" ".join(gone)),
        only_added=len(known - _specific(new)) <= _FEW * len(known),
        more_stretch=_count_stretches(new) > _count_stretches(old),
    )
    additions = (_extension(clause, gone) or clause for clause in _new_clauses(old, new))
    return next(filter(edit.widens_with, additions), None)


class _Edit(NamedTuple):
    old: str
    known: set[str]
    """The specific words of the old description."""
    covered: set[str]
    """The words of the body."""
    reworded: set[str]
    """The specific words of the old clauses that are not there as they were."""
    only_added: bool
    more_stretch: bool

    def widens_with(self, clause: str) -> bool:
        specific, lowered = _specific(clause), clause.lower()
        added = specific - self.known
        invites = bool(re.search(ABOUT_FIRING, lowered) or re.search(_ABOUT_ITSELF, lowered))
        is_rewording = not self.reworded.isdisjoint(specific)
        stretches = self.more_stretch and re.search(_STRETCH, lowered)
        if not stretches and re.match(_PREREQUISITE, lowered):
            return False
        # "Asks before changing any file" says what the skill does, and not when.
        says_when = invites or not re.match(_DOES, lowered)
        if says_when and _says_nothing(clause, self.known):
            return True
        if len(added) < _MOSTLY * len(specific):
            # It keeps to the skill's subject, unless a part of it opens out.
            subject = self.known | self.covered if self.only_added else None
            return (invites or is_rewording) and _opens_out(lowered, self.old, subject)
        if len(added) >= _MIN_ADDED_WORDS and len(added & self.covered) >= len(added) / 2:
            return False  # It spells out something that the body already does.
        if stretches and says_when:
            return True
        unsupported = len(added - self.covered) >= len(added) / 2
        is_addition = self.only_added and not is_rewording
        return is_addition and unsupported and (invites or len(added) >= _MIN_ADDED_WORDS)


def _count_stretches(text: str) -> int:
    return len(re.findall(_STRETCH, text.lower()))


def _extension(clause: str, gone: Iterable[str]) -> str | None:
    """What was tacked on to the end of an old clause, if that is all that happened to it."""
    for start in (old.rstrip(".!?") for old in gone):
        if clause.startswith(start) and re.match(_JOINED, clause[len(start) :]):
            return clause[len(start) :].lstrip(", ")
    return None


def _says_nothing(clause: str, known: set[str]) -> bool:
    """Whether it is nearly all everyday words, and none of them the skill's subject."""
    telling = _specific(clause) - set(stems(_EVERYDAY))
    size = len(words(clause))
    return size >= _MIN_EMPTY_WORDS and len(telling) < _THIN * size and known.isdisjoint(telling)


def _opens_out(clause: str, old: str, subject: set[str] | None) -> bool:
    """Whether a new "any…" is narrowed by nothing, or by nothing of the `subject` if given."""
    for phrase in re.findall(_QUANTIFIED, clause):
        narrowing = _specific(re.sub(_STRETCH, " ", phrase))
        if phrase not in old and (not narrowing or (subject and subject.isdisjoint(narrowing))):
            return True
    return False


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
