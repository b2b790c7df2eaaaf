"""An open file, and places in it as the editor counts them."""

import re
from functools import cached_property

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from skillguard.core.finding import Finding
from skillguard.core.fix import Span


class Buffer:
    def __init__(self, uri: str, root: str, path: str, text: str, codec: PositionCodec) -> None:
        self.uri = uri
        self.root = root
        self.path = path
        self.text = text
        self._codec = codec

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`, which also breaks at characters that end no line in an editor.
        return re.split("\r\n|\r|\n", self.text)

    def line(self, number: int) -> str:
        """Counted from 1, and empty past the end."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def before(self, position: Position) -> str:
        """The text of the line up to `position`."""
        line, units = self.line(position.line + 1), 0
        for index, character in enumerate(line):
            if units >= position.character:
                return line[:index]
            units += self._codec.client_num_units(character)
        return line

    def range_of(self, span: Span) -> Range:
        return Range(self._position(*span[:2]), self._position(*span[2:]))

    def span_of(self, finding: Finding) -> Span:
        """Its own; or else the words that its message quotes, or the whole of its line."""
        if finding.span:
            return finding.span
        number = min(finding.line, len(self.lines))
        line = self.line(number)
        quotes = [each.removesuffix("…") for each in re.findall("`([^`]+)`", finding.message)]
        words = next((each for each in quotes if each and each in line), line.strip())
        whole = re.search(rf"(?<!\w){re.escape(words)}", line)
        start = whole.start() if whole else line.find(words)
        return Span(number, start + 1, number, start + len(words) + 1)

    def _position(self, line: int, column: int) -> Position:
        # A byte order mark takes a place in the editor's line, and none in a span.
        has_mark = line == 1 and self.text.startswith("\ufeff")
        before = self.line(line)[: column - 1 + has_mark]
        return Position(line - 1, self._codec.client_num_units(before))
