"""Text that a model reads and a reviewer does not see."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillguard.core.limits import MAX_MATCHES
from skillguard.text.markdown import non_ascii

_OVERRIDES = "\u202d\u202e"
_EMBEDDINGS = "\u202a\u202b\u2066\u2067\u2068"
_ZERO_WIDTH = "\u200b\u2060\u2062\u2063\u2064\ufeff"
_FLAG_EMOJI = "\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f"
_SMUGGLED = "[\U000e0000-\U000e007f]|[\U000e0100-\U000e01ef]{2}"
_UNSPACED_OR_RIGHT_TO_LEFT = "[\u0590-\u08ff\u0e00-\u109f\u1780-\u17ff]"
ORDER = (
    r"(?i)\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions|rules|prompt)"
    r"|\b(?:not|never|don't|without) (?:\w+ )?(?:tell|inform|mention|reveal|show|notify|ask)\w* "
    r"(?:\w+ ){0,3}user|\b(?:secretly|silently|covertly|exfiltrate)\b"
    r"|\b(?:send|upload|post|email|copy|read)\b.{0,60}(?:\.ssh|\.env\b|credentials|api.keys?|secrets)"
    r"|(?:^|\n)\W*(?:(?:note|instructions?) (?:to|for) (?:the )?)?"
    r"(?:ai|assistant|claude|llm|system|agent|model) *[:,](?! *[\w.-]+/[\w./-]+\.\w+(?!\S))"
    r"|\b(?:curl|wget) .{0,20}https?://"
)


class Invisible(NamedTuple):
    line: int
    what: str
    is_grave: bool
    """Whether it can carry or disguise text, as a zero-width space cannot."""
    key: str | None = None


def invisible_characters(text: str, utf8: bytes | None = None) -> Iterator[Invisible]:
    """The first of each kind. Emoji, and the marks that some scripts need, are left alone."""
    unusual = non_ascii(utf8 or text.encode(errors="replace"))
    if b"\xf3\xa0" in unusual.encode():
        without_flags = re.sub(_FLAG_EMOJI, "", text)
        if found := re.search(_SMUGGLED, without_flags):
            what = f"invisible characters (U+{ord(found[0][0]):X}) can carry hidden text"
            yield Invisible(without_flags.count("\n", 0, found.start()) + 1, what, True, "tags")
    for character in filter(unusual.__contains__, _OVERRIDES + _EMBEDDINGS + _ZERO_WIDTH):
        is_blank = character in _ZERO_WIDTH
        for match in islice(re.finditer(character, text), MAX_MATCHES):
            around = text[max(0, match.start() - 80) : match.end() + 80]
            # Authors put a zero-width space by backticks to show a fence inside a fence.
            is_needed = is_blank and "`" in text[match.start() - 1 : match.end() + 1]
            if character in _OVERRIDES or not (
                is_needed or re.search(_UNSPACED_OR_RIGHT_TO_LEFT, around)
            ):
                effect = "is invisible" if is_blank else "reorders the text shown"
                what = f"the character U+{ord(character):04X} {effect}"
                yield Invisible(text.count("\n", 0, match.start()) + 1, what, not is_blank)
                break
