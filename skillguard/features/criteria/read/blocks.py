"""A Markdown or text document as a flat run of headings, paragraphs, list items and table rows."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

BOLD_TITLE_DEPTH = 8
"""A short bold line stands for a heading, below any real one."""
_DEMAND = re.compile(r"\b(?:shall|must|should|can)\b(?!.have)", re.IGNORECASE)
_STORY_COLUMN = re.compile(r"as an?\b|I (?:want|need)(?: to)?|so that", re.IGNORECASE)
_TRACKING_COLUMN = re.compile(r"priority|status|owner|effort|estimate|points|sprint", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"(\d{1,3}(?:\.\d{1,3}){0,5})\.? +([A-Z][^.:\n]{1,60})")


class Block(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "row"]
    text: str
    """Without emphasis and link marks. Line breaks are kept, and one parts a row's cells."""
    line: int
    depth: int = 0
    """A heading's level, or how many lists it is inside."""


def read_blocks(text: str, is_markdown: bool) -> list[Block]:
    parser = MarkdownIt().enable(["table", "strikethrough"])
    if is_markdown:
        return list(_blocks(parser.parse(text)))
    # In plain text an indent is only an indent, and <angle brackets> are words.
    parser.disable(["code", "html_block", "html_inline"])
    lines = text.split("\n")
    return [_as_title(block, lines) for block in _blocks(parser.parse(text))]


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    depth, in_body = 0, False
    headers: list[str] = []
    cells: list[str] = []
    line = 1
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type in ("tbody_open", "tbody_close"):
            in_body = token.nesting > 0
        elif token.type == "tr_close":
            if in_body:
                yield Block("row", _row(headers, cells), line, depth)
            headers, cells = headers if in_body else cells, []
        elif token.type == "inline":
            parent, text = tokens[index - 1], _plain(token)
            if parent.type in ("td_open", "th_open"):
                cells.append(" ".join(text.split()))
            elif parent.type == "heading_open":
                yield Block("heading", text, line, int(parent.tag[1]))
            elif not depth and _is_bold_title(token.content):
                yield Block("heading", text.rstrip(":"), line, BOLD_TITLE_DEPTH)
            elif text:
                yield Block("item" if depth else "paragraph", text, line, depth)


def _row(headers: Sequence[str], cells: Sequence[str]) -> str:
    """A story's columns make one sentence. Those that track the work are no part of it."""
    kept: list[str] = []
    for header, cell in zip(headers, cells, strict=False):
        part = _STORY_COLUMN.match(header)
        if part and kept and part[0].lower()[:4] != "as a":
            start = cell[:1].lower() if cell[1:2].islower() else cell[:1]
            joint = part[0].replace("So", "so")
            kept[-1] += f" {joint} {start}{cell[1:]}" * bool(cell)
        elif cell and not _TRACKING_COLUMN.match(header):
            kept.append(f"{part[0]} {cell}" if part else cell)
    return "\n".join(kept)


def _is_bold_title(source: str) -> bool:
    is_short = len(source.split()) <= 6 and not _DEMAND.search(source)
    return is_short and re.fullmatch(r"\*\*[^*\n]+\*\*:?", source) is not None


def _plain(inline: Token) -> str:
    """Struck-out text has been withdrawn."""
    parts, struck = [], 0
    for child in inline.children or ():
        if child.type in ("s_open", "s_close"):
            struck += child.nesting
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type == "html_inline":
            parts.append(" " if child.content.lower().startswith("<br") else "")
        elif not struck and child.type in ("text", "code_inline"):
            parts.append(child.content if child.type == "text" else f"`{child.content}`")
    return re.sub(r"^\[[ xX]\] ", "", "".join(parts).strip())


def _as_title(block: Block, lines: Sequence[str]) -> Block:
    """Plain text marks a heading by a number or by capitals, on a line that stands alone."""
    written = lines[block.line - 1].strip()
    is_alone = not "".join(lines[block.line : block.line + 1]).strip()
    if block.kind == "heading" or not is_alone or len(written.split()) > 6:
        return block
    if _DEMAND.search(written):
        return block
    if numbered := _NUMBERED_TITLE.fullmatch(written):
        return Block("heading", numbered[2], block.line, numbered[1].count(".") + 1)
    return Block("heading", written, block.line, 1) if written.isupper() else block
