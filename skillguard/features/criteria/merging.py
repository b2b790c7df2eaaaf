"""Puts new criteria into a file's text, leaving all that people wrote as it is."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from skillguard.features.criteria.criterion import CRITERIA_FORMAT, CRITERIA_MARKER, Criterion
from skillguard.features.criteria.entries import entry_text, seal_of
from skillguard.features.criteria.read.file import criteria_from
from skillguard.features.criteria.rules.quality import wording_of
from skillguard.files.documents import parse_document
from skillguard.files.edit import ListEditor, as_yaml

_HEADER = (
    "# Acceptance criteria. Edit freely: an entry that you change or comment on is never\n"
    "# regenerated. Set `status` to approved or rejected once you have reviewed it.\n"
)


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
    editor = ListEditor(text, path, "criteria")
    lines, rows = text.split("\n"), editor.rows()
    starts = [span.start for span in rows]
    index = {name: bisect(starts, one.line - 1) - 1 for name, one in old.items()}
    dropped: set[int] = set()
    added: defaultdict[int, str] = defaultdict(str)
    kept = 0
    for update in updates:
        earlier = [old[name] for name in update.earlier if name in old]
        theirs = [one for one in earlier if _is_edited(one, lines, rows[index[one.id]])]
        if any(one.counts for one in earlier) and not any(one.counts for one in update.criteria):
            continue  # A failure to generate costs nothing that was there.
        kept += len(theirs)
        dropped |= {index[one.id] for one in earlier if one not in theirs}
        written = set(map(wording_of, theirs))
        added[index[earlier[-1].id] + 1 if earlier else len(rows)] += "".join(
            entry_text(one)
            for one in update.criteria
            if wording_of(one) not in written and (one.id not in old or index[one.id] in dropped)
        )
    merged = editor.edited(added, dropped)
    criteria_from(parse_document(merged, path))  # Refuses an id that is now there twice.
    return Merged(merged, kept)


def _is_edited(criterion: Criterion, lines: Sequence[str], span: range) -> bool:
    """A comment in the entry, or just above it, is an edit too."""
    own = entry_text(criterion).count("#")
    has_comment = sum(lines[row].count("#") for row in span) > own
    is_introduced = lines[span.start - 1].lstrip().startswith("#")
    return criterion.seal != seal_of(criterion) or has_comment or is_introduced
