"""Estimates a model's choice from the words that a query shares with each description."""

import math
from typing import NamedTuple

from skillguard.core.finding import Grade
from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.router import Answer

# A match under this is noise. It also stands in for the skills installed outside the repository.
_BACKGROUND_MATCH = 0.1


class Features(NamedTuple):
    constant: float
    own: float
    rival: float
    excluded: float


WEIGHTS = Features(constant=0.46, own=11.4, rival=-10.65, excluded=-4.76)
"""Of a logistic model, as printed by benchmarks/trigger_fit.py."""


class LexicalRouter:
    name = "lexical"
    evidence: Grade = "estimated"

    def __init__(self, index: LexicalIndex) -> None:
        self.index = index

    def answer(self, skill: str, query: str) -> Answer:
        features, rival = self.features(skill, query)
        score = probability(features)
        strength = features.own**2
        if rival is None:
            because = self.index.matched_words(skill, query) if score >= 0.5 else ()
            return Answer(score >= 0.5, score, because=because, strength=strength)
        return Answer(
            score >= 0.5,
            score,
            rival,
            self.index.matched_words(skill, query),
            self.index.matched_words(rival, query),
            strength=strength,
        )

    def features(self, skill: str, query: str) -> tuple[Features, str | None]:
        """What the model weighs, and the rival that matches at least as strongly, if any."""
        vector = self.index.query_vector(query)
        own = self.index.match(skill, vector)
        rival, match = next(iter(self.index.search(vector, 1, rival_of=skill)), (None, 0.0))
        features = Features(
            1.0,
            math.sqrt(own),
            math.sqrt(max(match, _BACKGROUND_MATCH)),
            math.sqrt(self.index.excluded_match(skill, vector)),
        )
        return features, rival if match >= max(own, _BACKGROUND_MATCH) else None


def probability(features: Features, weights: Features = WEIGHTS) -> float:
    logit = math.fsum(value * weight for value, weight in zip(features, weights, strict=True))
    return 0.5 + 0.5 * math.tanh(logit / 2)
