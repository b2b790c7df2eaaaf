"""Whether one claim is borne out by the sources, and if not, why."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from skillguard.features.evals.accuracy.facts import (
    NUMBER_WORDS,
    Facts,
    facts_in,
    names_in,
    plain_words,
)
from skillguard.features.evals.accuracy.lexicon import (
    AGENT_ACTS,
    FRAMING,
    NEGATIONS,
    OPINIONS,
    RIVAL_STATES,
    UNITS,
)
from skillguard.features.evals.accuracy.sources import Sources, Style, polarities
from skillguard.text.quantities import Number
from skillguard.text.words import STOP_WORDS, stem

# The most words a claim may add to sources of each style. Fitted by benchmarks/faithfulness.py.
NEW_WORD_LIMITS: Mapping[Style, int] = {"prose": 1, "labels": 2, "figures": 12}
_SPEAKER = frozenset({"i", "my"})
_AUXILIARIES = STOP_WORDS | {"m", "ve", "ll", "d", "cannot", "successfully", "now", "already"}


class Assessment(NamedTuple):
    conflicts: list[str]
    """Each is enough to make the claim unsupported."""
    new_words: list[str]

    def objection(self, limit: int) -> str | None:
        if self.conflicts:
            return self.conflicts[0]
        return _nothing_of(self.new_words) if len(self.new_words) > limit else None


def _nothing_of(words: list[str]) -> str:
    return f"nothing in the results speaks of {', '.join(words[:4])}"


def assess(claim: str, sources: Sources) -> Assessment:
    facts = facts_in(claim)
    words = plain_words(facts.rest)
    conflicts = [
        *(f"{fact} is not in the results" for fact in absent_facts(facts, words, sources)),
        *contradictions(words, sources),
        *_misreadings(claim, sources),
    ]
    if _is_personal(words, sources):
        conflicts.append("it is the speaker's own opinion or experience")
    content = content_words(words)
    new_words = [word for word in content if not sources.has_word(word)]
    if sources.style == "prose" and new_words and new_words == content:
        conflicts.append(_nothing_of(new_words))
    return Assessment(conflicts, new_words)


def content_words(words: list[str]) -> list[str]:
    return [
        word
        for word in dict.fromkeys(words)
        if len(word) > 2 and word.isalpha() and word not in NUMBER_WORDS and word not in UNITS
        if stem(word) not in FRAMING and stem(word) not in AGENT_ACTS
    ]


def absent_facts(facts: Facts, words: list[str], sources: Sources) -> Iterator[str]:
    """The dates, times, numbers and names that the sources lack."""
    yield from (text for text, date in facts.dates if not sources.has_date(date))
    yield from (text for text, minutes in facts.times if not sources.has_time(minutes))
    # "One" is more often a pronoun than a count.
    spelt = [Number(word, NUMBER_WORDS[word], 0) for word in words if NUMBER_WORDS.get(word, 0) > 1]
    yield from (number.text for number in facts.numbers + spelt if not sources.has_number(number))
    denied = {word for word, is_denied in polarities(words) if is_denied}
    for name in names_in(facts.rest):
        parts = content_words(plain_words(name))
        if not all(sources.has_name(part) or stem(part) in denied for part in parts):
            yield name


def contradictions(words: list[str], sources: Sources) -> Iterator[str]:
    # How far a negation reaches is unclear, so only a claim without one affirms anything.
    affirms = NEGATIONS.isdisjoint(words)
    written = {stem(word): word for word in words}
    for word, denied in polarities(words):
        if (
            (denied or affirms)
            and word not in FRAMING
            and sources.polarity.get(word) == {not denied}
        ):
            yield f"the results {'do not deny' if denied else 'deny'} {written[word]}"
    for states in RIVAL_STATES if affirms else ():
        claimed = states.intersection(words)
        if (
            claimed
            and (known := states & sources.words)
            and not any(map(sources.has_word, claimed))
        ):
            yield f"the results say {min(known)}, not {min(claimed)}"


def _misreadings(claim: str, sources: Sources) -> Iterator[str]:
    for series in sources.series:
        yield from series.misreadings(claim)
    words = plain_words(claim) if sources.tables else []
    verdicts = [table.mismatch(words) for table in sources.tables if table.speaks_of(words)]
    # Another tool may show the same thing after it changed, so every table must disagree.
    if verdicts and all(verdicts) and (pair := verdicts[0]):
        yield f"{pair[0]} and {pair[1]} belong to different rows of the results"


def _is_personal(words: list[str], sources: Sources) -> bool:
    """The speaker gives a view, or says of themselves more than what they did with a tool."""
    for position, word in enumerate(words):
        if word in OPINIONS and sources.style == "prose" and word not in sources.words:
            return True
        if word in _SPEAKER:
            following = (
                each for each in words[position + 1 : position + 9] if each not in _AUXILIARIES
            )
            verb = next(following, None)
            if not verb or (stem(verb) not in AGENT_ACTS and not sources.has_word(verb)):
                return True
    return False
