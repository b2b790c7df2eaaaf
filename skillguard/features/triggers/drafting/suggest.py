"""Drafts a skill's queries with no model, from its own description and its neighbours'."""

from collections.abc import Iterator, Sequence
from itertools import chain, cycle, islice, zip_longest
from typing import NamedTuple, TypeVar
from zlib import crc32

from skillguard.core.skill import Skill
from skillguard.features.triggers.drafting.suggest_wishes import (
    Wish,
    distinct,
    wish_from,
    wishes_in,
)
from skillguard.features.triggers.listing import listed
from skillguard.text.clauses import split_exclusions
from skillguard.text.words import stems

Item = TypeVar("Item")
EACH_SIDE = 10
STYLES = ("direct", "conversational", "scenario")
_FRAMES = {
    ("task", "direct"): ("Please {}.", "I need you to {}.", "Go ahead and {}."),
    ("task", "conversational"): (
        "Can you help me {}?",
        "How do I {}?",
        "I'm trying to {}. Where do I start?",
        "Any chance you could {}?",
    ),
    ("task", "scenario"): (
        "My teammate is out today and left me a note to {}. Can you take it from here?",
        "We have until Friday to {}, and I haven't done it before. Walk me through it.",
        "I just took over this project, and the first thing on the list is to {}.",
    ),
    ("topic", "direct"): ("I need help with {}.", "Give me a hand with {}."),
    ("topic", "conversational"): (
        "I'm stuck on {}. Can you take a look?",
        "What's the right way to approach {}?",
    ),
    ("topic", "scenario"): (
        "My team has put me in charge of {} from next week. What should I do first?",
        "We keep running into trouble with {}, and I want it sorted out today.",
    ),
    ("said", "direct"): ("Quick one: {}",),
    ("said", "conversational"): ("Hey, {}", "Before I forget, {}"),
    ("said", "scenario"): ("I've got ten minutes before a meeting, so {}",),
}
_UNRELATED = (
    "What time is it in Singapore when it's 9 am in Berlin?",
    "Thanks, that's all for today.",
    "Suggest a vegetarian dinner for four.",
    "Why is the sky red at sunset?",
)
_SAME_WISH = 0.6
_RULED_OUT = "the skill rules this out"


class Draft(NamedTuple):
    text: str
    expected: bool
    tags: tuple[str, ...]
    note: str = ""
    edge: bool = False


def draft_queries(skill: Skill, neighbours: Sequence[Skill]) -> list[Draft]:
    """The same skills always give the same drafts. Empty if there is nothing to go on."""
    own = _claims(skill)
    if not own:
        return []
    turn = crc32(skill.name.encode(errors="replace"))
    positives = [
        Draft(_framed(wish, style, turn + number // len(STYLES)), True, (style,))
        for number, (wish, style) in enumerate(islice(_in_each_style(own), EACH_SIDE))
    ]
    negatives = [
        Draft(_framed(wish, STYLES[number % 3], turn + number // 3), False, ("near-miss",), note)
        for number, (wish, note) in enumerate(_near_misses(skill, own, neighbours)[:EACH_SIDE])
    ]
    filler = _UNRELATED[: max(0, len(positives) - len(negatives))]
    negatives += [Draft(text, False, ("unrelated",)) for text in filler]
    return [*positives, *negatives, *_edges(own)]


def _claims(skill: Skill) -> list[Wish]:
    described = wishes_in(split_exclusions(listed(skill).text)[0])
    # A trigger such as "pdf-forms" is the skill's id, which nobody would type in a sentence.
    spoken = skill.name.replace("-", " ")
    triggers = [wish_from(spoken if text == skill.name else text) for text in skill.triggers]
    found = distinct(_alternating(triggers, described))
    # One word, such as "engineering", seldom makes a request that anyone would send.
    specific = [wish for wish in found if " " in wish.text or wish.text == spoken]
    return specific or (distinct([wish_from(spoken)]) if skill.description else [])


def _near_misses(
    skill: Skill, own: Sequence[Wish], neighbours: Sequence[Skill]
) -> list[tuple[Wish, str]]:
    excluded = [wish_from(phrase) for phrase in skill.anti_triggers]
    for clause in split_exclusions(listed(skill).text)[1]:
        excluded += wishes_in(clause)
    names = [other.name for other in neighbours if "-" in other.name]
    sources = [[(wish, _RULED_OUT) for wish in distinct(excluded)]]
    sources += [[(w, f"belongs to {other.name}") for w in _claims(other)] for other in neighbours]
    mine = [set(stems(wish.text)) for wish in own]
    own_name = set(stems(skill.name))
    kept: dict[Wish, str] = {}
    for wish, note in _alternating(*sources):
        terms = set(stems(wish.text))
        # What both skills claim has no right label.
        shared = any(len(terms & ours) >= _SAME_WISH * len(terms | ours) for ours in mine)
        shared |= bool(own_name) and own_name <= terms and note != _RULED_OUT
        if not shared and not any(name in wish.text.split() for name in names):
            kept.setdefault(wish, note)
    return list(kept.items())


def _in_each_style(wishes: Sequence[Wish]) -> Iterator[tuple[Wish, str]]:
    """Every wish once before any comes again, and then in another style."""
    for offset in range(len(STYLES)):
        yield from zip(wishes, islice(cycle(STYLES), offset, None), strict=False)


def _framed(wish: Wish, style: str, turn: int) -> str:
    frames = _FRAMES[wish.kind, style]
    return frames[turn % len(frames)].format(wish.text)


def _edges(own: Sequence[Wish]) -> Iterator[Draft]:
    usable = [wish for wish in own if wish.kind != "said"]
    if not usable:
        return
    first, last = (
        wish.text if wish.kind == "task" else f"help with {wish.text}"
        for wish in (usable[0], usable[len(usable) // 2])
    )
    cases = (
        (f"{first.lower()} pls", True, "terse"),
        (f"Two things: remind me to call the dentist, and then {last}.", True, "two-requests"),
        (f"No need to {first}, that's done. What's 15% of 240?", False, "negated"),
    )
    yield from (Draft(text, expected, (tag,), edge=True) for text, expected, tag in cases)


def _alternating(*lists: Sequence[Item]) -> list[Item]:
    return [item for item in chain.from_iterable(zip_longest(*lists)) if item is not None]
