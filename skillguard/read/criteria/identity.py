"""Ids and hashes of requirements, which survive rewrapping and edits elsewhere."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from skillguard.model.requirement import Requirement
from skillguard.text.digest import digest
from skillguard.text.words import STOP_WORDS, words

_UNTELLING = STOP_WORDS | {"must", "shall", "system", "want", "able"}


def hash_of(text: str) -> str:
    """Signs and comparisons count, so that `< 5` differs from `> 5`."""
    return digest(" ".join(text.casefold().split()).rstrip("."))[:12]


def id_from_wording(text: str) -> str:
    telling = [word[:12] for word in words(text) if word.isascii() and word not in _UNTELLING]
    return "-".join([*telling[:3], hash_of(text)[:6]])


def with_unique_ids(requirements: Iterable[Requirement]) -> list[Requirement]:
    """A repeat is dropped. Others under one label are told apart by their wording."""
    distinct: dict[tuple[str, str], Requirement] = {}
    for requirement in requirements:
        distinct.setdefault((requirement.id, requirement.hash), requirement)
    uses = Counter(label for label, _ in distinct)
    return [
        one if uses[one.id] == 1 else replace(one, id=f"{one.id}-{one.hash[:6]}")
        for one in distinct.values()
    ]
