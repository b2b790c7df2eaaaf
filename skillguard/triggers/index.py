"""The catalogue's words, indexed so that no question needs every pair of skills."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from skillguard.text.words import stems
from skillguard.triggers.listing import Listed


class LexicalIndex:
    def __init__(self, listing: Iterable[Listed]) -> None:
        self.entries = {entry.path: entry for entry in listing}
        self._terms = {
            path: sorted(set(stems(f"{entry.name} {entry.text}")))
            for path, entry in self.entries.items()
        }
        self._postings: defaultdict[str, list[str]] = defaultdict(list)
        for path, terms in self._terms.items():
            for term in terms:
                self._postings[term].append(path)

    def rivals(self, path: str, count: int = 5) -> list[tuple[str, float]]:
        """The skills described most like this one, nearest first, with similarity from 0 to 1."""
        found = self._search(self._terms.get(path, ()))
        return [(other, score) for other, score in found if other != path][:count]

    def rank(self, query: str, count: int = 5) -> list[tuple[str, float]]:
        """The skills that match a query best, with similarity from 0 to 1."""
        return self._search(sorted(set(stems(query))))[:count]

    def _search(self, terms: Iterable[str]) -> list[tuple[str, float]]:
        terms = list(terms)
        shared: Mapping[str, int] = Counter(p for t in terms for p in self._postings.get(t, ()))
        scores = {p: n / math.sqrt(len(terms) * len(self._terms[p])) for p, n in shared.items()}
        return sorted(scores.items(), key=lambda item: (-item[1], item[0]))
