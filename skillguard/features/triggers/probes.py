"""Stand-in queries for a skill that has none: the phrases of its own earlier description."""

from collections.abc import Iterable

from skillguard.core.skill import Skill
from skillguard.features.triggers.breadth import share_kept
from skillguard.features.triggers.comparison import Pair
from skillguard.features.triggers.listing import listed
from skillguard.subjects.queries.model import Query
from skillguard.text.clauses import uses
from skillguard.text.words import stems, words

_KEPT_STRENGTH = 0.35
_GUTTED, _MOSTLY_GONE = 0.25, 0.5
_JOINERS = frozenset(
    words("and or but so then even not in of by as at to for from with via like which that if")
)
_COPULAS = frozenset(["is", "was", "were"])
_ASKERS = frozenset(["how", "what", "why", "where", "who", "my", "i"])
_FRAME = frozenset(
    stems("user says saying asks asking mentions wants covers includes phrases use trigger")
)


def probes(skill: Skill, by_keyword: bool) -> list[Query]:
    phrases = skill.triggers if by_keyword else filter(_is_request, uses(listed(skill).text))
    return [Query(phrase, True, "true_positive") for phrase in phrases]


def _is_request(phrase: str) -> bool:
    """Whether a piece of a description names a use, and is not the scaffolding around one."""
    said = words(phrase)
    if not said or not phrase.isascii():
        return True
    if said[0] in _JOINERS or said[-1] in _JOINERS or not _COPULAS.isdisjoint(said[1:]):
        return said[0] in _ASKERS
    return len(set(stems(phrase)) - _FRAME) > 1


def lost_uses(pairs: Iterable[Pair], before: Skill, after: Skill, by_keyword: bool) -> list[Pair]:
    """The probes that the skill has stopped matching. A reworded use still matches in part."""
    text = listed(after).text
    # With the description gutted, the skill's name alone would keep some probes firing.
    gutted = not by_keyword and share_kept(listed(before).text, text) < _GUTTED
    return [
        pair
        for pair in pairs
        if pair.before.fired
        and (_stopped(pair) or (gutted and share_kept(pair.query.text, text) < _MOSTLY_GONE))
    ]


def _stopped(pair: Pair) -> bool:
    return not pair.after.fired and pair.after.strength < _KEPT_STRENGTH * pair.before.strength
