"""The terms by which a query and a description are compared."""

import math
import re
from collections import Counter
from functools import lru_cache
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
    return [term for term, _ in stemmed_words(text)]


@lru_cache(maxsize=256)
def stemmed_words(text: str) -> tuple[tuple[str, str], ...]:
    """Each stem with its word. A query is scored, explained and blamed in turn, hence the cache."""
    return tuple([(stem(word), word) for word in content_words(text)])


def terms_of(text: str) -> dict[str, float]:
    """Stems, their first letters (config, configure) and neighbouring pairs, each with a weight."""
    found = content_stems(text)
    terms = dict.fromkeys(found, 1.0)
    if len(terms) < len(found):
        terms = {term: 1 + _REPEAT_WEIGHT * math.log(n) for term, n in Counter(found).items()}
    # In order of weight, so that the heaviest of the stems with one prefix has the last word.
    for term in sorted(terms, key=terms.__getitem__):
        if len(term) >= _PREFIX_LENGTH:
            terms[term[:_PREFIX_LENGTH] + "-"] = terms[term] * _PREFIX_WEIGHT
    for one, other in pairwise(found):
        terms[f"{one} {other}" if one < other else f"{other} {one}"] = _PAIR_WEIGHT
    return terms


def _character_pairs(run: re.Match[str]) -> str:
    return f" {' '.join(map(''.join, pairwise(run[0]))) or run[0]} "
