"""One Markdown file that the model reads, and what its rules may ask about the repository."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from skillguard.core.document import Document
from skillguard.core.fix import Edit, Fix, Span
from skillguard.subjects.plugins.prompts import Kind
from skillguard.text.markdown import Outline


class Page(NamedTuple):
    path: str
    kind: Kind
    outline: Outline
    """Of the text below the frontmatter."""
    frontmatter: Document
    home: str
    """The skill's folder; outside a skill, the plugin's or the project's."""
    plugin: str | None
    """The folder of the plugin that ships it."""
    profile: str

    @property
    def fields(self) -> Mapping[str, Any]:
        fields: Mapping[str, Any] = self.frontmatter.value
        return fields

    def span(self, text: str, start: int, end: int) -> Span:
        """`text` is the outline's text, or any view of it with the same lines and columns."""
        line = self.outline.line_at(text, start)
        return Span(
            line,
            start - text.rfind("\n", 0, start),
            line + text.count("\n", start, end),
            end - text.rfind("\n", 0, end),
        )

    def span_of(self, match: re.Match[str], group: int = 0) -> Span:
        return self.span(match.string, *match.span(group))


class Surroundings(Protocol):
    """All that a cached rule may know of other files. Each answer is checked again on reuse."""

    def spelling(self, path: str) -> str | None:
        """How a path is really spelt, or None if nothing is there."""

    def ending_in(self, path: str) -> list[str]:
        """Some files whose path ends in this one."""

    def anchors(self, path: str) -> list[str] | None:
        """Those of a Markdown file, or None if it cannot be read."""


class Bundle(NamedTuple):
    """What lies beside a page: the files of its skill, if it has one."""

    files: Sequence[str]
    texts: Mapping[str, str]
    around: Surroundings
    plugin: str | None
    plugin_names: Collection[str]
    """Of every plugin in the repository."""


def replacement(span: Span, text: str, safe: bool = True) -> Fix:
    return Fix(f"Write {text}" if text else "Delete it", (Edit(span, text),), safe=safe)
