"""The sections that a skill's output template requires."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillguard.subjects.constraints.blocks import Block, read_blocks
from skillguard.subjects.constraints.signals import PLACEHOLDER

_TEMPLATE = re.compile(
    r"\W*(?:\d+[.)] )?(?:(?:required |expected |final )?(?:output|response|report) "
    r"(?:template|format|structure)(?: \(.*\))?:?|(?:expected )?outputs?:)\W*",
    re.I,
)
_NUMBERED_BOLD = re.compile(r"\s*\d+[.)]\s+\*\*([^*]{1,120})\*\*")
_HEADING = re.compile(r"#{1,6} +(.{1,120})")
_OPTIONAL = re.compile(r"\((?:optional|if |when |only )", re.I)


class TemplateSection(NamedTuple):
    title: str
    line: int


def template_sections(markdown: str, first_line: int = 1) -> list[TemplateSection]:
    if not re.search("output|response|report", markdown, re.I):
        return []
    return sections_of(read_blocks(markdown, first_line), markdown.split("\n"), first_line)


def sections_of(blocks: list[Block], lines: list[str], first_line: int) -> list[TemplateSection]:
    found: dict[str, TemplateSection] = {}
    for block in filter(_in_template, blocks):
        for written, line in _titles(block, lines[block.line - first_line]):
            title = re.sub(r"^\W*(?:\d+[.)] )?", "", PLACEHOLDER.sub("", written)).strip(" :-—–#*")
            if any(map(str.isalpha, title)) and not _OPTIONAL.search(title):
                found.setdefault(title.lower(), TemplateSection(title, line))
    return list(found.values())


def _in_template(block: Block) -> bool:
    above = block.headings[:-1] if block.form == "heading" else block.headings
    return any(_TEMPLATE.fullmatch(title) for title in (*above, *block.leads))


def _titles(block: Block, source: str) -> Iterator[tuple[str, int]]:
    if block.form == "heading" and not re.search(r"example|template", block.text, re.I):
        yield block.text, block.line
    elif block.form == "item" and (bold := _NUMBERED_BOLD.match(source)):
        if not _OPTIONAL.match(source[bold.end() :].lstrip(" :-—–")):
            yield bold[1], block.line
    elif block.form == "fence" and block.language in ("", "markdown", "md", "text"):
        for line, text in enumerate(block.text.split("\n"), block.line + 1):
            match = _HEADING.match(text) or _NUMBERED_BOLD.match(text)
            # A title with a blank to fill in is a pattern for many, such as "### Finding {n}".
            if match and not PLACEHOLDER.search(match[1]):
                yield match[1], line
