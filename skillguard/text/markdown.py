"""Markdown structure by scanning, some fifty times faster than a parser. Tests compare the two."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

_CONTAINERS = r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*+"
_ASCII = bytes(range(128))
_HEADING = r"\n {0,3}(#{1,6})(?:[ \t]++([^\n]*+)|(?=\n|\Z))"
_CODE_SPAN = r"`(?<![`\\]`)(`{0,5}+)(?!`)((?:[^`\n]++|\n(?![ \t]*+\n)|`++){1,40}?)`\1(?!`)"


class Fence(NamedTuple):
    info: str
    line: int
    """Of the opening marker."""
    start: int
    end: int
    """Offsets of the whole block, markers included."""
    code: str
    closed: bool
    inner_opening: int | None = None
    """The offset of the first line in it that looks meant to open a block of its own."""


class Heading(NamedTuple):
    level: int
    text: str
    line: int


class LineCounter:
    """Counts on from the last offset, so that a walk through a text stays linear."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.text = text
        self._offset = 0
        self._line = first_line

    def line_at(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self.text.count("\n", self._offset, offset)
        else:
            self._line -= self.text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line


class Outline:
    def __init__(self, text: str, first_line: int = 1, utf8: bytes | None = None) -> None:
        """`utf8` spares encoding the text again."""
        self.text = text
        self._utf8 = utf8
        self.first_line = first_line
        self._counter = LineCounter(text, first_line)

    @cached_property
    def fences(self) -> list[Fence]:
        return list(_fences(self.text, self.first_line))

    @cached_property
    def prose(self) -> str:
        """The text with every fenced line emptied, so that line numbers still hold."""
        parts: list[str] = []
        position = 0
        for fence in self.fences:
            emptied = "\n" * self.text.count("\n", fence.start, fence.end)
            parts += (self.text[position : fence.start], emptied)
            position = fence.end
        return "".join(parts) + self.text[position:]

    @cached_property
    def visible(self) -> str:
        """`prose` with inline code, comments and <pre> blanked out, offset for offset."""
        text = re.sub(_CODE_SPAN, lambda span: _blanked(span[0]), self.prose)
        for opening, closing in (("<!--", "-->"), ("<pre", "</pre>")):
            parts: list[str] = []
            position = 0
            for start, end in html_blocks(text, opening, closing):
                parts += (text[position:start], _blanked(text[start:end]))
                position = end
            text = "".join(parts) + text[position:]
        return text

    @cached_property
    def headings(self) -> list[Heading]:
        text = "\n" + self.prose
        found = []
        for match in re.finditer(_HEADING, text):
            line = self.line_at(text, match.start())
            title = (match[2] or "").rstrip()
            bare = title.rstrip("#")
            found.append(Heading(len(match[1]), bare.rstrip() if bare[-1:] in " " else title, line))
        return found

    @cached_property
    def anchors(self) -> list[str]:
        """What may follow `#` in a link to this text, as GitHub names headings."""
        found = re.findall(r"""=(?:(?<=\bid=)|(?<=\bname=))["']([^"'\s]+)""", self.prose)
        found += re.findall(r"\{#([\w-]+)", self.prose)
        underlined = [
            self.prose[line_around(self.prose, rule.start())[0] : rule.start()]
            for rule in re.finditer(r"\n(?<=\S\n)(?:=+|-+) *(?=\n|\Z)", self.prose)
        ]
        seen: dict[str, int] = {}
        for title in [heading.text for heading in self.headings] + underlined:
            name = slug(title)
            found.append(f"{name}-{seen[name]}" if name in seen else name)
            seen[name] = seen.get(name, 0) + 1
            if "<" in title:  # As in `Span<T>`, which need not be a tag.
                found.append(slug(title.replace("<", "")))
        return found

    @cached_property
    def lowered_bytes(self) -> bytes:
        """With only its ASCII letters lowered: quick to make, and quick to search."""
        return (self._utf8 or self.text.encode()).lower()

    @cached_property
    def lowered(self) -> str:
        """The text in lower case, offset for offset."""
        unusual = non_ascii(self.lowered_bytes)
        if unusual.lower() == unusual:
            return self.lowered_bytes.decode()
        return self.text.replace("İ", "I").lower()

    @cached_property
    def indented_code_lines(self) -> set[int]:
        """Only a parser can tell these from list items. It is slow: ask last."""
        from markdown_it import MarkdownIt

        tokens = MarkdownIt().disable("inline").parse(self.text)
        blocks = (token.map for token in tokens if token.type == "code_block" and token.map)
        return {self.first_line + row for start, end in blocks for row in range(start, end)}

    def fence_at(self, offset: int) -> Fence | None:
        index = bisect_right(self.fences, offset, key=lambda fence: fence.start)
        return self.fences[index - 1] if index and offset < self.fences[index - 1].end else None

    def line_at(self, text: str, offset: int) -> int:
        """The line of an offset into `text`, `prose`, or anything else with the same lines."""
        if self._counter.text is not text:
            self._counter = LineCounter(text, self.first_line)
        return self._counter.line_at(offset)


def scan(text: str, first_line: int = 1) -> Outline:
    return Outline(text, first_line)


def non_ascii(data: bytes) -> str:
    """The other characters of UTF-8 text: few, so that searching them costs little."""
    return data.translate(None, _ASCII).decode()


def slug(title: str) -> str:
    words = re.sub(r"\]\([^()]*\)|(?<!`)</?\w[^<>`]*>(?!`)", "", title).strip().lower()
    return re.sub(r"[^\w -]", "", words).replace(" ", "-")


def _blanked(text: str) -> str:
    return "\n".join("·" * len(line) for line in text.split("\n"))


def code_spans(prose: str) -> Iterator[re.Match[str]]:
    """Inline code; group 2 is its content."""
    return re.finditer(_CODE_SPAN, prose)


def without_code_spans(prose: str) -> str:
    """The same lines, with inline code replaced by a neutral mark."""
    return re.sub(_CODE_SPAN, lambda span: "·" + "\n" * span[0].count("\n"), prose)


def html_comments(prose: str) -> Iterator[tuple[int, int]]:
    return html_blocks(prose, "<!--", "-->")


def html_blocks(prose: str, opening: str, closing: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := prose.find(opening, end)) >= 0 and (end := prose.find(closing, start)) >= 0:
        end += len(closing)
        yield start, end


def line_around(text: str, offset: int) -> tuple[int, int]:
    """The offsets at which the line holding `offset` starts and ends."""
    end = text.find("\n", offset)
    return text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end


class _Marker(NamedTuple):
    start: int
    end: int
    prefix: str
    run: str
    info: str


def _markers(text: str) -> Iterator[_Marker]:
    """Lines that could open or close a fence."""
    end = 0
    has_tildes = "~" in text and re.search("~~~", text)  # Each is quicker than `"~~~" in text`.
    for match in re.finditer("```+|~~~+" if has_tildes else "````*", text):
        if match.start() >= end:
            start, end = line_around(text, match.start())
            prefix, info = text[start : match.start()], text[match.end() : end].strip()
            if not (info and "`" in info and "`" in match[0]) and (
                not prefix.strip(" ") or re.fullmatch(_CONTAINERS, prefix)
            ):
                yield _Marker(start, end, prefix.expandtabs(4), match[0], info)


def _fences(text: str, line: int) -> Iterator[Fence]:
    opener: _Marker | None = None
    inner: int | None = None
    lines = LineCounter(text, line)
    for marker in _markers(text):
        if opener is None:
            opener, inner = marker, None
            line = lines.line_at(marker.start)
        elif _closes(marker, opener):
            code = text[opener.end + 1 : marker.start]
            yield Fence(opener.info, line, opener.start, marker.end, code, True, inner)
            opener = None
        elif inner is None and marker.info and _closes(marker._replace(info=""), opener):
            inner = marker.start
    if opener:
        code = text[opener.end + 1 :]
        yield Fence(opener.info, line, opener.start, len(text), code, False, inner)


def _closes(marker: _Marker, opener: _Marker) -> bool:
    return (
        not marker.info
        and marker.run.startswith(opener.run)
        and len(marker.prefix) < len(opener.prefix) + 4
        and marker.prefix.replace(" ", "") == ">" * opener.prefix.count(">")
    )
