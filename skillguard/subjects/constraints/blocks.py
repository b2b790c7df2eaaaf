"""Markdown as a flat list of blocks, each of which knows what it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LONGEST_LEAD = 1000
_CODE_SPAN = re.compile(r"(`[^`\n]+`)")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\(<?([^()\s<>]{0,500})>?(?: \"[^\"\n]{0,200}\")?\)")
_EMPHASIS = re.compile(r"\*\*|(?<!\w)__|__(?!\w)|(?<![\w*])\*(?=[^\s*.])|(?<=[^\s*/.])\*(?![\w*.])")
_TAG_LINE = re.compile(r"(?m)^[ \t]*</?[A-Za-z][\w -]{0,40}>[ \t]*$")
_BOLD_LABEL = re.compile(r"\W{0,3}\*\*[^*\n]+\*\*:?")
_CHECKBOX = re.compile(r"\[[ xX]\] +")


@dataclass(frozen=True)
class Block:
    form: Literal["heading", "paragraph", "item", "row", "fence"]
    line: int
    end_line: int
    text: str
    """Without emphasis marks or link targets, and with its line breaks."""
    headings: tuple[str, ...] = ()
    leads: tuple[str, ...] = ()
    """The labels and list items above it, outermost first."""
    numbered: bool = False
    checkbox: bool = False
    quoted: bool = False
    opens_section: bool = False
    language: str = ""
    cells: tuple[tuple[str, str], ...] = ()
    """A row's column titles and values."""


@dataclass
class _Container:
    leads: tuple[str, ...] = ()
    label: str = ""
    """The paragraph that introduces whatever comes next."""
    numbered: bool = False
    awaits_text: bool = False

    @property
    def inner_leads(self) -> tuple[str, ...]:
        return (*self.leads, self.label) if self.label else self.leads


@dataclass
class _Walk:
    first_line: int
    headings: list[tuple[str, str]] = field(default_factory=list)
    containers: list[_Container] = field(default_factory=lambda: [_Container()])
    columns: list[str] = field(default_factory=list)
    quote_depth: int = 0

    def block(self, token: "Token", text: str) -> Block:
        start, end = token.map or (0, 1)
        titles = tuple(title for _, title in self.headings)
        line, end_line = start + self.first_line, end + self.first_line - 1
        return Block("paragraph", line, end_line, text, titles, self.containers[-1].inner_leads)

    def heading(self, token: "Token", source: str) -> Block:
        self.headings = [pair for pair in self.headings if pair[0] < token.tag]
        self.headings.append((token.tag, " ".join(plain(source).split())[:_LONGEST_LEAD]))
        self.containers[-1].label = ""
        return replace(self.block(token, self.headings[-1][1]), form="heading")

    def paragraph(self, token: "Token", source: str) -> Block:
        container = self.containers[-1]
        box = _CHECKBOX.match(source)
        text = plain(source[box.end() :] if box else source)
        if container.awaits_text:
            block = replace(self.block(token, text), form="item", numbered=container.numbered)
            container.awaits_text = False
            container.leads = (*container.leads, text[-_LONGEST_LEAD:])
            return replace(block, checkbox=bool(box))
        container.label = ""
        block = self.block(token, text)
        last = source.rpartition("\n")[2].strip()
        if text.rstrip().endswith(":") or _BOLD_LABEL.fullmatch(last):
            container.label = text[-_LONGEST_LEAD:]
        return block

    def row(self, token: "Token", cells: list[str]) -> Iterator[Block]:
        if not self.columns:
            self.columns = cells
            return
        pairs = tuple(zip(self.columns, cells, strict=False))
        yield replace(self.block(token, " | ".join(cells)), form="row", cells=pairs)


def read_blocks(markdown: str, first_line: int = 1) -> list[Block]:
    markdown = markdown.replace("\xa0", " ")
    tokens = _parser().parse(_blank_comments(_TAG_LINE.sub("", markdown)))
    return list(_blocks(tokens, _Walk(first_line)))


def _blocks(tokens: Sequence["Token"], walk: _Walk) -> Iterator[Block]:
    for index, token in enumerate(tokens):
        match token.type:
            case "heading_open":
                yield walk.heading(token, tokens[index + 1].content)
            case "paragraph_open":
                block = walk.paragraph(token, tokens[index + 1].content)
                opens = tokens[index - 1].type == "heading_close"
                yield replace(block, quoted=walk.quote_depth > 0, opens_section=opens)
            case "blockquote_open" | "blockquote_close":
                walk.quote_depth += token.nesting
            case "list_item_open":
                leads = walk.containers[-1].inner_leads
                walk.containers.append(_Container(leads, "", bool(token.info), awaits_text=True))
            case "list_item_close":
                closed = walk.containers.pop()
                # Bullets are often left unindented under the numbered step that introduces them.
                if tokens[index + 1].type == "ordered_list_close" and closed.leads:
                    last = closed.label or closed.leads[-1]
                    walk.containers[-1].label = last if last.endswith(":") else ""
            case "fence":
                language = "".join(token.info.lower().split()[:1])
                yield replace(walk.block(token, token.content), form="fence", language=language)
            case "table_open":
                walk.columns = []
            case "tr_open":
                yield from walk.row(token, list(_cells(tokens, index)))
            case "hr":
                walk.containers[-1].label = ""


def _cells(tokens: Sequence["Token"], index: int) -> Iterator[str]:
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            yield plain(tokens[index].content)
        index += 1


def plain(source: str) -> str:
    """Inline Markdown as words. Code keeps its backticks, and a linked file becomes code."""
    pieces = _CODE_SPAN.split(_LINK.sub(_link_as_words, source))
    pieces[::2] = [_EMPHASIS.sub("", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("’", "'").replace("“", '"').replace("”", '"')


def _link_as_words(link: re.Match[str]) -> str:
    label, target = link[1], link[2].partition("#")[0].removeprefix("./")
    if not target or ":" in target:
        return label
    return f"`{target}`" if label.strip("`./") in target else f"{label} (`{target}`)"


def _blank_comments(markdown: str) -> str:
    """Commented-out text is not an instruction. Line numbers are kept."""
    head, *rest = re.split(r"(?m)^[ \t]*<!--", markdown)
    for index, piece in enumerate(rest):
        comment, closed, after = piece.partition("-->")
        if closed:
            rest[index] = "\n" * comment.count("\n") + after
    return head + "".join(rest)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Only the block structure is needed, and it costs a third of a full parse.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["inline", "text_join"])
