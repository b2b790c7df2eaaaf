"""Reads `skillguard: ignore[rule] reason` comments."""

import re
import sys
from itertools import islice

from skillguard.core.limits import MAX_MATCHES
from skillguard.core.suppression import Suppression
from skillguard.text.markdown import Outline, line_around, scan
from skillguard.workspace.frontmatter import split_frontmatter

_DIRECTIVE = r"(<!--|#|//|/\*) ?skillguard: ignore(-file)?(?:\[([^\]\n]{0,300})\])?([^\n]*)"
_STACKED = r"(?:\s*+(?:<!-- ?skillguard:[\s\S]{0,1000}?-->|(?:#|//|/\*) ?skillguard:.*)){1,20}\s*"


def read_suppressions(text: str, path: str) -> list[Suppression]:
    """A comment covers its own line, or the next one if it stands alone; before a code block,
    the whole block."""
    is_markdown = path.lower().endswith(".md")
    outline = scan(text if is_markdown else "")
    body_start = split_frontmatter(text, path).body_start if is_markdown else len(text)
    found = []
    for match in islice(re.finditer(_DIRECTIVE, text), MAX_MATCHES):
        start, _ = line_around(text, match.start())
        before = text[start : match.start()]
        in_body = match.start() >= body_start
        is_example = match[1] != "<!--" or outline.fence_at(start) or before.count("`") % 2
        if in_body and is_example:
            continue
        line = text.count("\n", 0, start) + 1
        if match[2]:
            first, last = 1, sys.maxsize
        else:
            first, last = line, line if before.strip() else _end_of_next(text, start, outline)
        rest = text[match.start(4) : match.start(4) + 1000] if match[1] == "<!--" else match[4]
        reason = " ".join(rest.partition("-->")[0].split()).removesuffix("*/").strip(" :-–—")
        rules = (match[3] or "").replace(",", " ").split() or [""]
        found += [Suppression(rule, path, line, first, last, reason) for rule in rules]
    return found


def _end_of_next(text: str, offset: int, outline: Outline) -> int:
    following = re.compile(_STACKED).match(text, offset)
    start = following.end() if following else offset
    fence = outline.fence_at(start)
    return text.count("\n", 0, fence.end if fence else start) + 1
