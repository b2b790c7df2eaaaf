"""Keyword routing, simulated exactly: `metadata.triggers` as substrings of the query."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from skillguard.core.finding import Grade
from skillguard.core.skill import Skill
from skillguard.features.triggers.router import Answer

_FRAGMENT = 4


class Keywords(NamedTuple):
    """One skill's triggers. Its methods take a query that is already case-folded."""

    triggers: tuple[str, ...]
    anti_triggers: tuple[str, ...] = ()
    whole_words: bool = False

    def hits(self, query: str) -> tuple[str, ...]:
        return tuple(trigger for trigger in self.triggers if self.matches(trigger, query))

    def matches(self, trigger: str, query: str) -> bool:
        written = trigger.casefold()
        return self._holds(query, written) or (
            "-" in written and self._holds(query, written.replace("-", " "))
        )

    def suppressor(self, query: str) -> str | None:
        return next((a for a in self.anti_triggers if self._holds(query, a.casefold())), None)

    def fires(self, query: str) -> bool:
        return bool(query.strip() and self.hits(query)) and self.suppressor(query) is None

    def _holds(self, query: str, phrase: str) -> bool:
        start = query.find(phrase)
        while self.whole_words and start >= 0:
            end = start + len(phrase)
            if not _splits_a_word(query, start) and not _splits_a_word(query, end):
                break
            start = query.find(phrase, start + 1)
        return start >= 0


class KeywordRouter:
    name = "keyword"
    evidence: Grade = "measured"

    def __init__(self, catalogue: Iterable[Skill], whole_words: Callable[[str], bool]) -> None:
        skills = [skill for skill in catalogue if skill.triggers and skill.model_invocable]
        self.keywords = {
            skill.path: Keywords(skill.triggers, skill.anti_triggers, whole_words(skill.path))
            for skill in skills
        }
        self._names = {skill.path: skill.name for skill in skills}

    def answer(self, skill: str, query: str) -> Answer:
        own = self.alone(skill, query)
        for rival, hits in self.firing(query, at_least=int(own.strength)):
            if self._names[rival] != self._names.get(skill):
                return own._replace(winner=rival, winner_because=hits)
        return own

    def alone(self, skill: str, query: str) -> Answer:
        """The answer with no look at rivals, which never change whether a keyword skill fires."""
        keywords, folded = self.keywords.get(skill), query.casefold()
        if not keywords or not folded.strip() or not (hits := keywords.hits(folded)):
            return Answer(False, 0.0)
        if suppressor := keywords.suppressor(folded):
            return Answer(False, 0.0, because=hits, suppressed_by=suppressor)
        return Answer(True, 1.0, because=hits, strength=_strength(hits))

    def firing(self, query: str, at_least: int = 1) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The skills that fire with their triggers, those that match most triggers first."""
        counts = Counter(path for p in self._phrases_in(query) for path in self._holders[p])
        # A count is an upper bound, as it knows nothing of anti-triggers and whole words.
        queue = [(-count, path, False) for path, count in counts.items() if count >= at_least]
        heapify(queue)
        while queue:
            _, path, exact = heappop(queue)
            answer = self.alone(path, query)
            if exact:
                yield path, answer.because
            elif answer.fired and answer.strength >= at_least:
                heappush(queue, (-int(answer.strength), path, True))

    def _phrases_in(self, query: str) -> list[str]:
        text = plain(query)
        fragments = {
            text[start : start + size] for size in self._sizes for start in range(len(text))
        }
        return [
            phrase
            for fragment in fragments & self._by_fragment.keys()
            for phrase in self._by_fragment[fragment]
            if phrase in text
        ]

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for path, keywords in self.keywords.items():
            for phrase in set(map(plain, keywords.triggers)):
                holders[phrase].append(path)
        return holders

    @cached_property
    def _by_fragment(self) -> dict[str, list[str]]:
        """Each phrase under its rarest few letters: only a query with those can hold it."""
        uses = Counter(part for phrase in self._holders for part in _fragments(phrase))
        index = defaultdict(list)
        for phrase in self._holders:
            index[min(_fragments(phrase), key=uses.__getitem__)].append(phrase)
        return index

    @cached_property
    def _sizes(self) -> set[int]:
        return set(map(len, self._by_fragment))


def plain(text: str) -> str:
    """Equal for `Code-Review` and `code review`."""
    return text.casefold().replace("-", " ")


def _strength(hits: Iterable[str]) -> int:
    return len(set(map(plain, hits)))


def _fragments(phrase: str) -> list[str]:
    return [phrase[at : at + _FRAGMENT] for at in range(max(1, len(phrase) - _FRAGMENT + 1))]


def _splits_a_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and text[position - 1 : position + 1].isalnum()
