"""Fingerprints of what Python and Node say when they fail. See benchmarks/runtime_messages.py."""

import os
import re
from functools import cache
from itertools import takewhile
from zlib import crc32

TABLE = os.path.join(os.path.dirname(__file__), "fingerprints.txt")
FEWEST_WORDS, MOST_WORDS = 3, 12
_VALUE = re.compile(r"""(?<!\w)(?:'[^']{0,200}'|"[^"]{0,200}")(?!\w)""")
_WORD = re.compile(r"\b[A-Za-z]+(?:'t)?\b")
# The rest of a message is what the runtime filled in.
_COVERED = 0.6


def words_of(text: str) -> list[str]:
    """In their own letter case, without quoted values or numbers."""
    return _WORD.findall(_VALUE.sub(" ", text))


def fingerprint(words: list[str]) -> str:
    return f"{crc32(' '.join(words[:MOST_WORDS]).encode()):08x}"


def has_known_wording(text: str) -> bool:
    """Whether the text, or what follows a bare "Error:", is mostly a runtime's phrase."""
    parts = text.split(": ")
    # After a prefix that names the problem, the author chose to pass the phrase on.
    prefixes = list(takewhile(_says_nothing, parts[:-1]))[:3]
    spans = [": ".join(parts[start:]) for start in range(len(prefixes) + 1)]
    return any(_is_mostly_known(words_of(_unquoted(span))[:40]) for span in spans)


def _unquoted(text: str) -> str:
    """A KeyError puts quotes round its whole message."""
    return text[1:-1] if text[:1] == text[-1:] and text[:1] in "'\"" else text


def _says_nothing(prefix: str) -> bool:
    return any(word in prefix.lower() for word in ("error", "fail", "exception", "could", "unable"))


def _is_mostly_known(words: list[str]) -> bool:
    fewest = min(max(FEWEST_WORDS, round(_COVERED * len(words))), MOST_WORDS // 2)
    return any(
        fingerprint(words[start : start + size]) in _known()
        for size in range(fewest, MOST_WORDS + 1)
        for start in range(len(words) - size + 1)
    )


@cache
def _known() -> frozenset[str]:
    with open(TABLE, encoding="ascii") as file:
        return frozenset(file.read().split())
