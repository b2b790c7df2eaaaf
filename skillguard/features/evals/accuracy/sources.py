"""What the tool results say, indexed so that a claim is checked without reading them again."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from skillguard.features.evals.accuracy.facts import (
    MONTH_NAMES,
    NUMBER_WORDS,
    Date,
    facts_in,
    plain_words,
)
from skillguard.features.evals.accuracy.lexicon import NEGATIONS, PLACES, RIVAL_STATES
from skillguard.features.evals.accuracy.results import Rows, read_result
from skillguard.features.evals.accuracy.series import NumberedKeys, TimeSeries
from skillguard.features.evals.accuracy.tables import Table
from skillguard.text.quantities import Number
from skillguard.text.words import STOP_WORDS, stem

Style = Literal["prose", "labels", "figures"]
_ROOT_LETTERS = 5
_MOST_TABLES = 20
_STATEMENT_END = re.compile(r"[.;!?]\s|\n")
_DATA_MARK = re.compile(r"[:{}|=\n]|\S,\S")
_IN_SMALL_UNITS = re.compile(r"(_ms|Ms|[Cc]ents): (\d{1,18})\b")
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}
_PASSED_OVER = STOP_WORDS | {"yet", "currently", "longer", "ever"}


class Sources:
    def __init__(self, results: Iterable[str], context: Iterable[str] = ()) -> None:
        """`context` is what the model was told otherwise: repeating it is no invention."""
        read = [read_result(result) for result in results]
        self._results = "\n".join(result.text for result in read)
        self._rows = [rows for result in read for rows in result.tables]
        self._derived = [figure for result in read for figure in result.derived]
        text = "\n".join([self._results, *context])
        self._facts = facts_in(text)
        self._sequence = plain_words(self._facts.rest)
        months = {MONTH_NAMES[date[1] - 1] for _, date in self._facts.dates if 0 < date[1] < 13}
        said = frozenset(self._sequence)
        self.words = said | months | {adjective for adjective, place in PLACES if place in said}
        self.stems = frozenset(map(stem, self.words))
        self._roots = {word[:_ROOT_LETTERS] for word in self.words if len(word) >= _ROOT_LETTERS}

    @cached_property
    def style(self) -> Style:
        """Prose can be repeated as it is; labels take some new words, and figures many."""
        tokens = self._results.split()
        if len(_DATA_MARK.findall(self._results)) * 12 <= len(tokens):
            return "prose"
        figures = sum(any(map(str.isdigit, token)) for token in tokens)
        return "figures" if figures * 10 >= len(tokens) else "labels"

    @cached_property
    def polarity(self) -> dict[str, set[bool]]:
        """For each stem of the results, whether it occurs denied, affirmed or both."""
        found: dict[str, set[bool]] = defaultdict(set)
        for statement in _STATEMENT_END.split(self._results):
            key, _, value = statement.rpartition(": ")
            switch = _SWITCHES.get(value.strip().lower())
            for word, _ in polarities(plain_words(key)):
                # A key with any other value can be spoken of either way.
                found[word].update([True, False] if switch is None else [not switch])
            for word, denied in polarities(plain_words(value)) if switch is None else ():
                found[word].add(denied)
        # What holds of one row or result may be denied of another.
        cells = {cell for table in self.tables for cell in table.varying_cells}
        varying = [known for states in RIVAL_STATES if len(known := states & self.words) > 1]
        for word in plain_words(" ".join(cells.union(*varying))):
            found[stem(word)].update([True, False])
        return dict(found)

    @cached_property
    def tables(self) -> list[Table]:
        """Rows with the same columns make one table, whichever result they came in."""
        merged: dict[tuple[str, ...], Rows] = defaultdict(list)
        for rows in self._rows:
            for row in rows:
                merged[tuple(row)].append(row)
        largest = sorted(merged.values(), key=len, reverse=True)[:_MOST_TABLES]
        return list(map(Table, largest))

    @cached_property
    def series(self) -> list[TimeSeries | NumberedKeys]:
        timelines = list(filter(None, map(TimeSeries.of, self._rows)))
        # With several, there is no telling which one a claim speaks of.
        return [NumberedKeys(self._results), *(timelines if len(timelines) == 1 else ())]

    def has_word(self, word: str) -> bool:
        return stem(word) in self.stems or word[:_ROOT_LETTERS] in self._roots

    def has_name(self, word: str) -> bool:
        """Also a place's adjective, such as "Cuban", and an abbreviation."""
        places = (word.removesuffix(ending) for ending in ("n", "an", "ian", "i", "ese"))
        return (
            self.has_word(word) or word in self._abbreviations or not self.words.isdisjoint(places)
        )

    def has_time(self, minutes: int) -> bool:
        return minutes in self._times

    def has_date(self, date: Date) -> bool:
        return date in self._dates

    def has_number(self, number: Number) -> bool:
        if number.is_percent and self._holds(number.value / 100, number.slack / 100):
            return True
        # Decimals are cut off about as often as they are rounded.
        cut_off = "." in number.text and self._holds(number.value + number.slack, number.slack)
        return cut_off or self._holds(number.value, number.slack)

    def _holds(self, value: float, slack: float) -> bool:
        slack *= 1 + 1e-9
        index = bisect_left(self._numbers, value - slack)
        return index < len(self._numbers) and self._numbers[index] <= value + slack

    @cached_property
    def _numbers(self) -> list[float]:
        values = {number.value for number in self._facts.numbers}
        values.update([abs(value) for value in values])
        values.update(NUMBER_WORDS[word] for word in self.words & NUMBER_WORDS.keys())
        values.update(date[0] for _, date in self._facts.dates if date[0])
        for unit, amount in _IN_SMALL_UNITS.findall(self._results):
            values.add(int(amount) / (100 if unit.lower() == "cents" else 1000))
        return sorted(values.union(self._derived))

    @cached_property
    def _times(self) -> set[int]:
        return {minutes for _, minutes in self._facts.times}

    @cached_property
    def _dates(self) -> set[Date]:
        return {
            (known_year, month, known_day)
            for _, (year, month, day) in self._facts.dates
            for known_year in (year, None)
            for known_day in (day, None)
        }

    @cached_property
    def _abbreviations(self) -> set[str]:
        """Initials such as "us", and the short starts of words, such as "fed"."""
        kept = [word for word in self._sequence if word not in STOP_WORDS]
        letters = "".join(word[0] for word in kept)
        initials = {letters[at : at + size] for size in (2, 3, 4) for at in range(len(letters))}
        return initials | {word[:size] for word in kept for size in (3, 4)}


@lru_cache(maxsize=16)
def shared_sources(results: tuple[str, ...], context: tuple[str, ...] = ()) -> Sources:
    """The runs of one scenario have the same query, and mostly the same results."""
    return Sources(results, context)


def polarities(words: list[str]) -> Iterator[tuple[str, bool]]:
    """Each stem that carries meaning, and whether it is the first such word after a negation."""
    denied = False
    for word in words:
        if word in NEGATIONS:
            denied = True
        elif word not in _PASSED_OVER:
            if not word.isdecimal():
                yield stem(word), denied
            denied = False
