"""The sentence splitter, and what ends a sentence in each kind of text.

Only `DESCRIPTION` is free to change. Sentences of the other kinds are hashed into ids, or into the
keys of recorded answers, so a new boundary there would orphan what users have stored.
"""

import re
from collections.abc import Iterator


def _not_after(*abbreviations: str) -> str:
    return "".join(rf"(?<!{each}\.)" for each in abbreviations)


_STOP = "(?<=[.!?])"
_LATIN = _not_after(r"e\.g", r"i\.e")
_SHORTENED = r"[A-Z] Mr Mrs Ms Dr St Inc Ltd Co Jr No vs e\.g i\.e approx [ap]\.m"

# Patterns are compiled on first use, since the hooks import this module and rarely need it.
DESCRIPTION = rf"{_STOP}{_LATIN}(?<!\bvs\.)[\"'”)*]{{0,3}} (?=\S)|。"
TOOL_TEXT = rf"{_STOP}{_LATIN}{_not_after(' vs', 'etc')}\s+|(?<=[。！？])"
REQUIREMENT = rf"{_STOP}{_LATIN}(?<!\bvs\.)\s+(?=[A-Z\"`])"
SPEECH = r"(?<=[a-z)`][.!?]) +"
ANSWER = (
    _not_after(*(rf"\b{each}" for each in _SHORTENED.split())) + r"(?<=[.!?。])[\"”')]?\s+(?=\S)"
)
INSTRUCTION = (
    r"(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!etc)(?<!\d)[.!?]\s+(?=[A-Z\0])|(?<=[a-z \0]\d)\.\s+(?=[A-Z])"
    r"|\n(?=[A-Z][\w' -]{0,30}:|(?:If|When|Do|Don't|Never|Always|Write|Run|Use) )|(?<=:)\n"
)
"""For a skill's body, in which code and quotations have been blanked with NUL."""


def sentence_spans(text: str, ends: str) -> Iterator[tuple[int, int]]:
    """The offsets of each sentence, without the space between two. The last may be empty."""
    start = 0
    for end in re.finditer(ends, text):
        yield start, end.start() + len(end[0].rstrip())
        start = end.end()
    yield start, len(text)


def split_sentences(text: str, ends: str) -> list[str]:
    return [text[start:stop] for start, stop in sentence_spans(text, ends)]
