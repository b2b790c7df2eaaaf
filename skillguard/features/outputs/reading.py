"""A response as the checks look at it: its prose, its code and its titles."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from skillguard.features.outputs.model import Part, Response
from skillguard.text.markdown import html_comments, scan
from skillguard.text.words import stems

_QUOTED_MARKDOWN = ("markdown", "md", "text", "txt")
_TITLE = re.compile(
    r"[ \t>|]*+(?:(?:#{1,6}[ \t]|<h[1-6][^>]*>|<summary>)(.{1,200})"
    r"|(?:\d+[.)] +|[-*+] +)?[^\w*]{0,4}(?:\*\*|__|<b>|<strong>)(.{1,120}?)(?:\*\*|__|</)"
    r"|(?:\d+[.)] +|[-*+] +)?[\"']?([^\W\d][\w &/'’-]{0,60})[\"']?:(?:\s|$)"
    r"|(?:\d+[.)] +)?([^\W\d][\w &/'’-]{0,60})(?:$| [—–] ))"
)
_WARNING = re.compile(
    r"\b(?:not|never|no|avoid\w*|instead of|rather than|without|remov\w+|replac\w+|unsafe"
    r"|bad|wrong|before|original|vulnerable|insecure|yourself)\b|n['’]t\b|❌|🚫",
    re.I,
)


class Row(NamedTuple):
    text: str
    place: tuple[str, int]
    is_code: bool
    disowned: bool = False
    """Quoted from someone else, or shown as what not to do."""


def warns_against(text: str) -> bool:
    return bool(_WARNING.search(text))


class Reading:
    def __init__(self, response: Response) -> None:
        self.response = response
        self.rows = [row for part in response.parts for row in _rows(part) if row.text.strip()]

    @cached_property
    def everything(self) -> str:
        """Wherever a required part may be."""
        return "\n".join([*(row.text for row in self.rows), self.response.also_produced])

    @cached_property
    def line_stems(self) -> list[frozenset[str]]:
        lines = (line.lstrip("0123456789. ") for line in self.everything.split("\n"))
        return [frozenset(stems(line)) for line in lines if line]

    @cached_property
    def titles(self) -> list[str]:
        """Headings, bold lead-ins and labels: a section may be opened in any of these ways."""
        is_data = any(part.is_code for part in self.response.parts)
        prose = [row.text for row in self.rows if is_data or not row.is_code]
        lines = (*prose, *self.response.also_produced.replace("\n+", "\n").split("\n"))
        matches = (_TITLE.match(line.rstrip()) for line in lines)
        return [match[match.lastindex or 0] for match in matches if match]


def _rows(part: Part) -> Iterator[Row]:
    outline = scan(part.text if part.is_code else _without_comments(part.text))
    lines = outline.text.split("\n")
    fenced: dict[int, tuple[bool, bool]] = {}
    for fence in () if part.is_code else outline.fences:
        above = (line for line in reversed(lines[max(0, fence.line - 4) : fence.line - 1]))
        label = next(filter(str.strip, above), "")
        code = fence.code.split("\n")
        is_code = fence.info.lower() not in _QUOTED_MARKDOWN and (
            bool(fence.info) or not re.search(r"^##+ \w", fence.code, re.M)
        )
        disowned = is_code and warns_against(label)
        for number, line in enumerate(code, fence.line + 1):
            if is_code and line.lstrip().startswith(("#", "//", "-- ")):
                disowned = disowned or warns_against(" ".join(line.split()[:3]))
            fenced[number] = (is_code, disowned or (fence.info == "diff" and line[:1] == "-"))
    for number, line in enumerate(lines, 1):
        is_code, disowned = fenced.get(number, (part.is_code, line.lstrip().startswith(">")))
        yield Row(line, (part.path, part.line_of(number)), is_code, disowned)


def _without_comments(text: str) -> str:
    outline, position = scan(text), 0
    kept: list[str] = []
    for start, end in html_comments(text):
        if not outline.fence_at(start):
            kept += (text[position:start], "\n" * text.count("\n", start, end))
            position = end
    return "".join(kept) + text[position:]
