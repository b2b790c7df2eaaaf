"""Puts new criteria into a file's text, leaving all that people wrote as it is."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skillguard.core.document import Document
from skillguard.core.problems import BadFile
from skillguard.features.criteria.criterion import CRITERIA_FORMAT, CRITERIA_MARKER, Criterion
from skillguard.features.criteria.entries import as_yaml, entry_lines, seal_of
from skillguard.features.criteria.read.file import criteria_from
from skillguard.features.criteria.rules.quality import wording_of
from skillguard.files.documents import parse_document

_HEADER = (
    "# Acceptance criteria. Edit freely: an entry that you change or comment on is never\n"
    "# regenerated. Set `status` to approved or rejected once you have reviewed it.\n"
)
_LIST_KEY = re.compile(r"(criteria[ \t]*:)[ \t]*(?:\[\]|null|~)?([ \t]*(?:#.*)?)", re.IGNORECASE)
_ITEM = re.compile(r" *-(?: |$)")


class Update(NamedTuple):
    """What was generated for one requirement."""

    earlier: Sequence[str]
    """The ids of the entries that it had."""
    criteria: Sequence[Criterion]


class Merged(NamedTuple):
    text: str
    kept: int
    """How many entries of the updated requirements were people's, and stayed."""


def new_file(source: str) -> str:
    return _HEADER + as_yaml({CRITERIA_MARKER: CRITERIA_FORMAT, "source": source}) + "criteria:\n"


def merge(text: str, path: str, updates: Sequence[Update]) -> Merged:
    document = parse_document(text, path)
    old = {criterion.id: criterion for criterion in criteria_from(document).criteria}
    lines = text.removesuffix("\n").split("\n")
    spans, end, indent = _layout(lines, document, old)
    dropped: dict[str, range] = {}
    added: dict[int, list[Criterion]] = {}
    kept = 0
    for update in updates:
        earlier = [old[name] for name in update.earlier if name in old]
        theirs = [one for one in earlier if _is_edited(one, lines, spans[one.id])]
        if any(one.counts for one in earlier) and not any(one.counts for one in update.criteria):
            continue  # A failure to generate costs nothing that was there.
        kept += len(theirs)
        dropped |= {one.id: spans[one.id] for one in earlier if one not in theirs}
        written = set(map(wording_of, theirs))
        place = spans[earlier[-1].id].stop if earlier else end
        added.setdefault(place, []).extend(
            one
            for one in update.criteria
            if wording_of(one) not in written and (one.id not in old or one.id in dropped)
        )
    gone = {row for span in dropped.values() for row in span}
    result: list[str] = []
    for row in range(len(lines) + 1):
        result += [line for one in added.get(row, ()) for line in entry_lines(one, indent)]
        result += [] if row in gone else lines[row : row + 1]
    merged = "\n".join(result) + "\n"
    wanted = [one for name, one in old.items() if name not in dropped]
    _verify(merged, path, wanted + [one for group in added.values() for one in group])
    return Merged(merged, kept)


def _layout(
    lines: list[str], document: Document, criteria: Mapping[str, Criterion]
) -> tuple[dict[str, range], int, int]:
    """The rows of each entry, the row after the list, and its indent. An empty list is opened."""
    keys = {key.lower(): document.line(key) - 1 for key in document.value}
    if "criteria" not in keys:
        lines.append("criteria:")
    start = keys.get("criteria", len(lines) - 1)
    if not (opening := _LIST_KEY.fullmatch(lines[start])):
        raise _cannot_add(document.path)
    lines[start] = opening[1] + opening[2]
    limit = min((row for row in keys.values() if row > start), default=len(lines))
    rows = [one.line - 1 for one in criteria.values()]
    if not all(_ITEM.match(lines[row]) for row in rows):
        raise _cannot_add(document.path)
    indent = lines[rows[0]].index("-") if rows else 2
    spans = {}
    for name, row, end in zip(criteria, rows, [*rows[1:], limit], strict=False):
        while _is_between(lines[end - 1], indent):
            end -= 1
        spans[name] = range(row, end)
    return spans, max((span.stop for span in spans.values()), default=start + 1), indent


def _is_between(line: str, indent: int) -> bool:
    return not line.strip() or line[: indent + 1].lstrip().startswith("#")


def _is_edited(criterion: Criterion, lines: Sequence[str], span: range) -> bool:
    """A comment in the entry, or just above it, is an edit too."""
    own = sum(line.count("#") for line in entry_lines(criterion, 0))
    has_comment = sum(lines[row].count("#") for row in span) > own
    is_introduced = lines[span.start - 1].lstrip().startswith("#")
    return criterion.seal != seal_of(criterion) or has_comment or is_introduced


def _verify(text: str, path: str, wanted: Sequence[Criterion]) -> None:
    try:
        found = criteria_from(parse_document(text, path)).criteria
    except BadFile:
        raise _cannot_add(path) from None
    if sorted(map(seal_of, found)) != sorted(map(seal_of, wanted)):
        raise _cannot_add(path)


def _cannot_add(path: str) -> BadFile:
    return BadFile(
        path,
        "its `criteria` cannot be added to safely, so it was left as it is",
        "Write them as a YAML block list, with each entry starting on its `- ` line.",
    )
