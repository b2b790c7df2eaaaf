"""Words, stems and spelling suggestions."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

_STOP_WORDS = """
a about after all also am an and any are as at be because been before being both but by can could
did do does doing for from had has have having he her here him his how i if in into is it its just
me more most my no nor not of on once only or other our out over own please s same she should so
some such t than that the their them then there these they this those through to too under until
up us very was we were what when where which while who whom why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Lower-case runs of letters and digits."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def word_set(listing: str) -> frozenset[str]:
    """A vocabulary that is written as running text."""
    return frozenset(listing.split())


def stems(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    return _english_stemmer()(word) if len(word) <= 40 else word


@cache
def _english_stemmer() -> Callable[[str], str]:
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps its work in its own fields, so threads cannot share one.
    return lambda word: str(EnglishStemmer().stemWord(word))


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    from difflib import get_close_matches

    spellings = {name.lower().replace("_", "-"): name for name in sorted(known)}
    matches = get_close_matches(word[:100].lower().replace("_", "-"), spellings, 1, cutoff)
    return spellings[matches[0]] if matches else None


def counted(count: int, noun: str) -> str:
    """`plural` for a noun that the caller does not know."""
    for ending, many in (("erion", "eria"), ("ry", "ries"), ("ly", "lies"), ("s", "ses")):
        if noun.endswith(ending):
            return plural(count, noun, noun.removesuffix(ending) + many)
    return plural(count, noun)


def plural(count: int, noun: str, many: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"
