"""Stand-in queries for a skill that has none: the phrases of its own earlier description."""

from collections.abc import Iterable

from skillguard.model.queries import Query
from skillguard.model.skill import Skill
from skillguard.text.clauses import uses
from skillguard.triggers.comparison import Pair
from skillguard.triggers.listing import listed

_KEPT_STRENGTH = 0.35


def probes(skill: Skill, by_keyword: bool) -> list[Query]:
    phrases = skill.triggers if by_keyword else uses(listed(skill).text)
    return [Query(phrase, True, "true_positive") for phrase in phrases]


def lost_uses(pairs: Iterable[Pair]) -> list[Pair]:
    """The probes that the skill has stopped matching. A reworded use still matches in part."""
    return [
        pair
        for pair in pairs
        if pair.before.fired
        and not pair.after.fired
        and pair.after.strength < _KEPT_STRENGTH * pair.before.strength
    ]
