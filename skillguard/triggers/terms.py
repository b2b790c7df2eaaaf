"""The terms by which a query and a description are compared."""

import math
import re
from collections import Counter
from itertools import pairwise

from skillguard.text.words import STOP_WORDS, stem, words

_PREFIX_LENGTH = 4
_PREFIX_WEIGHT = 0.6
_PAIR_WEIGHT = 0.4
_REPEAT_WEIGHT = 0.7
# Chinese, Japanese and Thai are written without spaces, so pairs of characters stand in for words.
_UNSPACED = re.compile(r"([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+)")


def content_words(text: str) -> list[str]:
    if not text.isascii():
        text = _UNSPACED.sub(_character_pairs, text)
    return [word for word in words(text) if word not in STOP_WORDS]


def content_stems(text: str) -> list[str]:
    return list(map(stem, content_words(text)))


def terms_of(text: str) -> dict[str, float]:
    """Stems, their first letters (config, configure) and neighbouring pairs, each with a weight."""
    found = content_stems(text)
    terms = {
        term: 1.0 if count == 1 else 1 + _REPEAT_WEIGHT * math.log(count)
        for term, count in Counter(found).items()
    }
    for term, weight in list(terms.items()):
        if len(term) >= _PREFIX_LENGTH:
            prefix = term[:_PREFIX_LENGTH] + "-"
            terms[prefix] = max(terms.get(prefix, 0.0), weight * _PREFIX_WEIGHT)
    for one, other in pairwise(found):
        terms[f"{one} {other}" if one < other else f"{other} {one}"] = _PAIR_WEIGHT
    return terms


def _character_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(map(''.join, pairwise(run[0]))) or run[0]} "
