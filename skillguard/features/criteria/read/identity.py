"""Ids and hashes of requirements, which survive rewrapping and edits elsewhere."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from skillguard.features.criteria.requirement import Requirement
from skillguard.text.digest import digest
from skillguard.text.words import STOP_WORDS, words

_UNTELLING = STOP_WORDS | {"must", "shall", "system", "want", "able"}


def hash_of(text: str) -> str:
    """Signs and comparisons count, so that `< 5` differs from `> 5`."""
    composed = unicodedata.normalize("NFC", text)
    return digest(" ".join(composed.casefold().split()).rstrip("."))[:12]


def id_from_wording(text: str) -> str:
    telling = [word[:12] for word in words(text) if word.isascii() and word not in _UNTELLING]
    return "-".join([*telling[:3], hash_of(text)[:6]])


def with_unique_ids(requirements: Iterable[Requirement]) -> list[Requirement]:
    """A repeat is dropped. After the first, those under one label get a suffix."""
    found: dict[str, Requirement] = {}
    for one in requirements:
        if found.setdefault(one.id.casefold(), one).hash != one.hash:
            other = replace(one, id=f"{one.id}-{one.hash[:6]}")
            found.setdefault(other.id.casefold(), other)
    return list(found.values())
