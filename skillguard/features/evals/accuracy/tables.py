"""Finds a value that is in the results, but belongs to another row than the claim says."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from skillguard.features.evals.accuracy.facts import plain_words
from skillguard.features.evals.accuracy.lexicon import NEGATIONS

_LONGEST_VALUE = 4
Phrase = tuple[str, ...]


class Table:
    def __init__(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self._rows_with: dict[Phrase, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._size = len(rows)
        self._written: dict[Phrase, str] = {}
        for index, row in enumerate(rows):
            for column, cell in row.items():
                phrase = tuple(plain_words(str(cell))) if type(cell) in (str, int, float) else ()
                # A lone digit is as likely a count as a cell.
                if 0 < len(phrase) <= _LONGEST_VALUE and len("".join(phrase)) > 1:
                    self._rows_with[phrase][column].add(index)
                    self._written[phrase] = str(cell)

    @property
    def varying_cells(self) -> list[str]:
        """The values that some rows have and others lack."""
        return [
            self._written[phrase]
            for phrase, columns in self._rows_with.items()
            if any(len(rows) < self._size for rows in columns.values())
        ]

    def speaks_of(self, words: Sequence[str]) -> bool:
        return len(self._named(words)) > 1

    def mismatch(self, words: Sequence[str]) -> tuple[str, str] | None:
        """Two values that the claim puts together, and no row does."""
        named = self._named(words)
        if any(len(values) > 1 for values in named.values()):
            return None  # The claim speaks of several rows.
        cells = [cell for values in named.values() for cell in values.items()]
        if len({phrase for phrase, _ in cells}) < len(cells):
            return None  # A value fits several columns.
        for (first, rows), (second, others) in combinations(cells, 2):
            if rows.isdisjoint(others):
                return self._written[first], self._written[second]
        return None

    def _named(self, words: Sequence[str]) -> dict[str, dict[Phrase, set[int]]]:
        """By column, the values among `words` and the rows that hold each."""
        named: dict[str, dict[Phrase, set[int]]] = defaultdict(dict)
        start = 0
        while start < len(words):
            phrases = (tuple(words[start : start + size]) for size in range(_LONGEST_VALUE, 0, -1))
            phrase = next(filter(self._rows_with.__contains__, phrases), ())
            denied = not NEGATIONS.isdisjoint(words[max(0, start - 3) : start])
            for column, rows in () if denied else self._rows_with.get(phrase, {}).items():
                named[column][phrase] = rows
            start += len(phrase) or 1
        return named
