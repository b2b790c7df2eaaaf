"""Labelled queries: what a user might ask, and whether a skill should fire for it.

skillguard's own file is `evals/triggers.yaml` beside the skill:

    version: 1
    queries:
      - query: Fill in this tax form for me
        should_trigger: true
        category: true_positive   # optional; or true_negative, edge_case
        tags: [forms]             # optional
        note: the commonest ask   # optional
        draft: true               # optional; counts in no gate until this line is removed
"""

from typing import Literal, NamedTuple

Category = Literal["true_positive", "true_negative", "edge_case"]
QUERY_FILE = "evals/triggers.yaml"
FORMAT_VERSION = 1


class Query(NamedTuple):
    text: str
    expected: bool
    category: Category
    path: str = ""
    line: int = 1
    tags: tuple[str, ...] = ()
    draft: bool = False
    skill: str | None = None
    """The skill's name, in a file that serves several."""

    @property
    def key(self) -> str:
        return query_key(self.text)


class QueryFile(NamedTuple):
    path: str
    queries: tuple[Query, ...]
    """Drafts included."""
    skill_hints: tuple[str, ...] = ()
    """The name or path of the skill, as far as the file says."""
    unlabelled: tuple[tuple[int, str], ...] = ()
    """The line and the fault of each entry that could not be read as a query with a label."""
    foreign: bool = False
    """Its entries are labelled in a way that skillguard does not know."""
    cut: tuple[tuple[int, str, str], ...] = ()
    """The line of each query that ends early at a YAML comment, what was read, and the rest."""


class QuerySet(NamedTuple):
    """Every query of one skill, from however many files."""

    skill: str
    """The path of its SKILL.md."""
    paths: tuple[str, ...]
    queries: tuple[Query, ...]
    """Those that count, in the order of their files."""
    drafts: tuple[Query, ...] = ()

    @property
    def positives(self) -> list[Query]:
        return [query for query in self.queries if query.expected]


class EdgeCase(NamedTuple):
    """A generated query. Its expected outcome is a guess, so missing it never blocks."""

    category: str
    text: str
    expected: bool


def query_key(text: str) -> str:
    """Equal for queries that differ only in letter case or spacing."""
    return " ".join(text.casefold().split())
