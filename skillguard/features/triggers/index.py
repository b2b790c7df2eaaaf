"""The catalogue's words, indexed so that no question needs every pair of skills."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from sys import intern

from skillguard.features.triggers.listing import Listed
from skillguard.features.triggers.terms import stemmed_words, terms_of
from skillguard.text.clauses import split_exclusions

Vector = Mapping[str, float]

# A search follows its rarest terms to this many entries, then scores the leaders in full.
_SEARCH_BUDGET = 160
_LEADERS = 3
# Lengths are pulled towards a typical one: a full cosine overrates terse text.
_TYPICAL_SKILL, _SKILL_PULL = 6.0, 0.5
_TYPICAL_QUERY, _QUERY_PULL = 3.5, 0.6
_SMOOTHING = 4
_RARITY_POWER = 0.75


class LexicalIndex:
    def __init__(self, listing: Iterable[Listed]) -> None:
        self.entries = {entry.path: entry for entry in listing}
        claimed: dict[str, dict[str, float]] = {}
        self._exclusions: dict[str, str] = {}
        for path, entry in self.entries.items():
            claims, exclusions = split_exclusions(entry.shown)
            terms = terms_of(f"{entry.name} {claims}")
            claimed[path] = {intern(term): weight for term, weight in terms.items()}
            self._exclusions[path] = " ".join(exclusions)
        self._spread = Counter(term for terms in claimed.values() for term in terms)
        self._rarities = [_rarity(count, len(claimed)) for count in range(len(claimed) + 1)]
        self._scales: dict[str, float] = {}
        self._vectors = {path: self._skill_vector(path, claimed.pop(path)) for path in self.entries}
        self._excluded: dict[str, Vector] = {}
        self._postings: defaultdict[str, list[tuple[str, float]]] = defaultdict(list)
        for path, vector in self._vectors.items():
            for term, weight in vector.items():
                self._postings[term].append((path, weight))

    def query_vector(self, query: str) -> Vector:
        vector = self._weighted(terms_of(query))
        scale = _scale(vector, _TYPICAL_QUERY, _QUERY_PULL)
        return {term: weight * scale for term, weight in vector.items()}

    def match(self, path: str, query: Vector) -> float:
        """How strongly the skill's name and claims match: 0 for not at all, about 1 for a copy."""
        return _dot(query, self._vectors.get(path, {}))

    def excluded_match(self, path: str, query: Vector) -> float:
        """How strongly the query matches words found only in the skill's exclusion clauses."""
        if not self._exclusions.get(path):
            return 0.0
        if path not in self._excluded:
            self._excluded[path] = {
                term: weight * self._scales[path]
                for term, weight in self._weighted(terms_of(self._exclusions[path])).items()
                if term not in self._vectors[path]
            }
        return _dot(query, self._excluded[path])

    def matched_words(self, path: str, query: str, count: int = 4) -> tuple[str, ...]:
        """The query's words that count most for the skill."""
        vector = self._vectors.get(path, {})
        found = {term: word for term, word in stemmed_words(query) if term in vector}
        return tuple(map(found.__getitem__, _largest(count, found, vector)))

    def search(self, query: Vector, count: int, rival_of: str = "") -> list[tuple[str, float]]:
        """The best matches, leaving out the skill `rival_of` and its copies."""
        scores, complete = self._gather(query)
        if own := self.entries.get(rival_of):
            for copy in self._copies[own.name]:
                scores.pop(copy, None)
        leaders = _largest(count if complete else 2 * count + _LEADERS, scores, scores)
        found = [(path, self.match(path, query)) for path in leaders]
        return sorted(found, key=lambda item: (-item[1], item[0]))[:count]

    def rank(self, query: str, count: int = 5) -> list[tuple[str, float]]:
        """The skills that match a query best, with the strength of each match."""
        return self.search(self.query_vector(query), count)

    def rivals(self, path: str, count: int = 5) -> list[tuple[str, float]]:
        """The skills described most like this one, nearest first, with similarity from 0 to 1."""
        near = self.search(self._vectors.get(path, {}), count, rival_of=path)
        found = [(other, self.similarity(path, other)) for other, _ in near]
        return sorted(found, key=lambda item: (-item[1], item[0]))

    def similarity(self, path: str, other: str) -> float:
        one, two = self._vectors.get(path, {}), self._vectors.get(other, {})
        lengths = math.hypot(*one.values()) * math.hypot(*two.values())
        return min(1.0, _dot(one, two) / lengths) if lengths else 0.0

    @cached_property
    def _copies(self) -> dict[str, list[str]]:
        """A client loads one skill of each name, so copies and translations do not compete."""
        copies = defaultdict(list)
        for path, entry in self.entries.items():
            copies[entry.name].append(path)
        return copies

    def _gather(self, query: Vector) -> tuple[dict[str, float], bool]:
        """Partial scores, and whether every term was followed to its end."""
        scores: dict[str, float] = {}
        budget, so_far = _SEARCH_BUDGET, scores.get
        for term in sorted(filter(self._spread.__contains__, query), key=self._spread.__getitem__):
            postings, asked = self._postings[term], query[term]
            for path, weight in postings[:budget]:
                scores[path] = so_far(path, 0.0) + asked * weight
            budget -= len(postings)
            if budget <= 0:
                return scores, False
        return scores, True

    def _weighted(self, terms: Vector) -> dict[str, float]:
        rarities, spread = self._rarities, self._spread
        return {term: weight * rarities[spread.get(term, 0)] for term, weight in terms.items()}

    def _skill_vector(self, path: str, terms: Vector) -> Vector:
        vector = self._weighted(terms)
        scale = self._scales[path] = _scale(vector, _TYPICAL_SKILL, _SKILL_PULL)
        return {term: weight * scale for term, weight in vector.items()}


def _largest(count: int, keys: Iterable[str], values: Vector) -> list[str]:
    # For lists this short, sorting in C beats a heap.
    return sorted(keys, key=values.__getitem__, reverse=True)[:count]


def _rarity(skills_with_term: int, skills: int) -> float:
    """1 for a term of one skill or none, falling as more skills share it."""

    def surprise(count: int) -> float:
        return math.log((skills + _SMOOTHING + 1) / (count + _SMOOTHING / 2))

    return math.pow(surprise(max(skills_with_term, 1)) / surprise(1), _RARITY_POWER)


def _scale(vector: Vector, typical: float, pull: float) -> float:
    length = math.hypot(*vector.values()) or 1.0
    return 1 / (math.pow(length, 1 - pull) * math.pow(typical, pull))


def _dot(one: Vector, other: Vector) -> float:
    # fsum gives the same result in any order, so the hash seed cannot change a score.
    return math.fsum([one[term] * other[term] for term in one.keys() & other.keys()])
