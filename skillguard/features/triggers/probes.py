"""Stand-in queries for a skill that has none: the phrases of its own earlier description."""

from collections.abc import Iterable

from skillguard.core.skill import Skill
from skillguard.features.triggers.breadth import share_kept
from skillguard.features.triggers.comparison import Pair
from skillguard.features.triggers.listing import listed
from skillguard.subjects.queries.model import Query
from skillguard.text.clauses import uses

_KEPT_STRENGTH = 0.35
_GUTTED, _MOSTLY_GONE = 0.25, 0.5


def probes(skill: Skill, by_keyword: bool) -> list[Query]:
    phrases = skill.triggers if by_keyword else uses(listed(skill).text)
    return [Query(phrase, True, "true_positive") for phrase in phrases]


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
