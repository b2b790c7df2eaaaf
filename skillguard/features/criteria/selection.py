"""Narrows requirements by id, type and tag, and ranks them for a search."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from skillguard.features.criteria.requirement import Requirement
from skillguard.features.criteria.tagging import Vocabulary, slug
from skillguard.text.words import stems

_K1, _B = 1.2, 0.75
_FUSION_OFFSET = 60


class Selection(NamedTuple):
    """A requirement must meet every filter that is set, and any one of its values."""

    ids: Sequence[str] = ()
    types: Sequence[str] = ()
    tags: Sequence[str] = ()
    personas: Sequence[str] = ()
    search: str = ""
    top: int = 10
    uncovered: bool = False

    def admits(self, requirement: Requirement, vocabulary: Vocabulary) -> bool:
        if self.ids and requirement.id.casefold() not in map(str.casefold, self.ids):
            return False
        if self.types and requirement.type not in self.types:
            return False
        wanted = [set(map(slug, names)) for names in (self.tags, self.personas) if names]
        return all(names & set(vocabulary.of_requirement(requirement).names) for names in wanted)


def searched_text(requirement: Requirement) -> str:
    return f"{requirement.heading} {requirement.text}".strip()


def search(query: str, texts: Sequence[str], similarities: Sequence[float] = ()) -> list[int]:
    """Positions, best first: BM25, fused by reciprocal rank with any embedding similarities."""
    fused: dict[int, float] = {}
    for scores in (_bm25(query, texts), similarities):
        ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
        for rank, index in enumerate(ranked, 1):
            if scores[index] > 0:
                fused[index] = fused.get(index, 0) + 1 / (_FUSION_OFFSET + rank)
    return sorted(fused, key=lambda index: (-fused[index], index))


def cosine(first: Sequence[float], second: Sequence[float]) -> float:
    size = math.hypot(*first) * math.hypot(*second)
    return sum(a * b for a, b in zip(first, second, strict=False)) / size if size else 0.0


def _bm25(query: str, texts: Sequence[str]) -> list[float]:
    counts = [Counter(stems(text)) for text in texts]
    average = sum(count.total() for count in counts) / max(len(counts), 1) or 1
    scores = [0.0] * len(texts)
    for term in dict.fromkeys(stems(query)):
        holders = [index for index, count in enumerate(counts) if term in count]
        rarity = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for index in holders:
            uses, length = counts[index][term], counts[index].total() / average
            scores[index] += rarity * uses * (_K1 + 1) / (uses + _K1 * (1 - _B + _B * length))
    return scores
