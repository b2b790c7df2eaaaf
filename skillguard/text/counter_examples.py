"""Tells a phrase that a text uses from one that it quotes, or shows as something to avoid."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skillguard.text.markdown import Outline, line_around

_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}
_NEGATIVE = r"\b(?:avoid|never|don['’]t|not|no|instead of|forbid|prohibit|ban|reject|flag|detect)"
# A label is about bad examples. "Reject invalid orders" or "Never block the loop" is not.
_BAD_LABEL = (
    r"❌|🚫|✗|anti-?pattern|red flag|\b(?:to avoid|not to do|must not|(?:common )?mistakes)\b"
    r"|\b(?:stub|generic|placeholder|sentinel|forbidden|banned)[ _-]"
    r"(?:detect|phrase|pattern|marker|check|text|workflow|string|sentinel)"
    r"|^\W*(?:\w+ )?(?:bad|wrong|incorrect|before|avoid|never|don['’]ts?|do not|sentinels)\b"
    r"\W*(?:$|[:(—–-]|example|th(?:is|ese)\b)"
)
_POINTS_AT_IT = r"\b(?:this|these|following|below|such as|phrases?|stubs?|placeholders?)\b"
_GOOD_LABEL = r"^\W*(?:good|right|correct|better|after)\b|✅"
_REMARK = r"(?:<-|←|--|—|#|//) *(?:bad\b|wrong\b|(?:never|don['’]t|do not) do this)|❌"


def is_quoted(text: str, start: int, end: int) -> bool:
    line_start, line_end = line_around(text, start)
    before, after = text[max(line_start, start - 300) : start], text[end : min(line_end, end + 300)]
    if before.endswith(('"""', "'''")):
        return False
    return any(
        closer in after
        and (before.rstrip("*_").endswith(opener) or (opener in '`"' and before.count(opener) % 2))
        for opener, closer in _QUOTES.items()
    )


def is_counter_example(outline: Outline, offset: int) -> bool:
    """Whether its own line, or the nearest label above, presents it as something to avoid."""
    text = outline.lowered
    start, end = line_around(text, offset)
    if re.search(_REMARK, text[offset : min(end, offset + 200)]):
        return True
    clause = text[max(start, offset - 200) : offset].rpartition(". ")[2]
    if not outline.fence_at(offset) and re.search(_NEGATIVE + r"\w{0,4}\b", clause):
        return True
    return is_labelled_bad(outline, offset)


def is_labelled_bad(outline: Outline, offset: int) -> bool:
    """Whether the nearest label above presents it as something to avoid or to look for."""
    for label in _labels(outline, offset):
        if re.search(_GOOD_LABEL, label):
            return False
        is_warning = re.search(_NEGATIVE + r"(?:s|ed)?\b", label) and re.search(
            _POINTS_AT_IT, label
        )
        if is_warning or re.search(_BAD_LABEL, label):
            return True
    return False


def _labels(outline: Outline, offset: int) -> Iterator[str]:
    """Nearest first: comments or the table's header, the lead-in, then the enclosing headings."""
    text = outline.lowered
    start, _ = line_around(text, offset)
    fence = outline.fence_at(offset)
    top = fence.start if fence else start
    above = [line.strip() for line in reversed(text[max(0, top - 2000) : top].split("\n"))]
    if fence:
        code = reversed(text[max(fence.start, start - 2000) : start].split("\n"))
        yield from (line.strip() for line in code if line.lstrip().startswith(("#", "//")))
    elif text.startswith("|", start):
        header = next((row for rule, row in pairwise(above) if "--" in rule), "")
        yield from header.split("|")[text.count("|", start, offset) :][:1]
    yield next(
        (line for line in above if line and not re.match(r"[-*+|] |\|-|\d+[.)] |<!--", line)), ""
    )
    line, level = outline.line_at(outline.text, top), 7
    for heading in reversed(outline.headings):
        if heading.line < line and 1 < heading.level < level:
            level = heading.level
            yield heading.text.lower()
