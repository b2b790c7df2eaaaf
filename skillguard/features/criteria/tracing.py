"""Links criteria to the requirements that a document has today."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skillguard.features.criteria.criterion import Criterion, SourceLink
from skillguard.features.criteria.proposal import shortened
from skillguard.features.criteria.requirement import Requirement
from skillguard.text.words import words

_LEAST_LIKENESS = 0.5


class Row(NamedTuple):
    requirement: Requirement
    criteria: list[Criterion]

    @property
    def changed(self) -> list[Criterion]:
        """Those written for another wording. One with no hash asks for no such check."""
        current = ("", self.requirement.hash)
        return [one for one in self.counted if one.source and one.source.hash not in current]

    @property
    def counted(self) -> list[Criterion]:
        return [one for one in self.criteria if one.counts]


class Matrix(NamedTuple):
    rows: list[Row]
    orphans: list[Criterion]


def link(requirements: Sequence[Requirement], criteria: Iterable[Criterion]) -> Matrix:
    """By id and hash; failing that by hash, as after renumbering; by id; or by like wording."""
    rows = {one.id.casefold(): Row(one, []) for one in requirements}
    by_hash = {row.requirement.hash: row for row in rows.values()}
    lost: list[Criterion] = []
    orphans: list[Criterion] = []
    for criterion in criteria:
        source = criterion.source or SourceLink("")
        row = rows.get(source.id.casefold())
        if row is None or row.requirement.hash != source.hash:
            row = by_hash.get(source.hash, row)
        (row.criteria if row else lost).append(criterion)
    free = {
        name: _words(row.requirement.text)
        for name, row in rows.items()
        if lost and not row.criteria
    }
    successors: dict[str, str | None] = {}
    for criterion in lost:
        text = criterion.source.text if criterion.source else ""
        if text not in successors:
            successors[text] = _most_alike(_words(text), free)
        name = successors[text]
        (orphans if name is None else rows[name].criteria).append(criterion)
    return Matrix(list(rows.values()), orphans)


def _words(text: str) -> set[str]:
    """A criterion quotes only the start of a long requirement."""
    return set(words(shortened(text, 200)))


def _most_alike(wording: set[str], free: Mapping[str, set[str]]) -> str | None:
    likeness = {
        name: len(wording & other) / len(wording | other) for name, other in free.items() if other
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best is not None and likeness[best] >= _LEAST_LIKENESS else None
