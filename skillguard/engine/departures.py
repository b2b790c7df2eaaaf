"""Files of any kind whose errors a change took away without mending them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding
from skillguard.core.measurement import Evidence
from skillguard.core.problems import BadFile
from skillguard.engine.skill_changes import KEPT_SHARE, SkillChanges

if TYPE_CHECKING:
    from skillguard.engine.report_shape import ChangeEntry, ChangeKind
    from skillguard.workspace.change import Change

_KIND = "file with errors"


def departures(
    change: Change, lifted: Iterable[Finding], said: set[str], skills: SkillChanges
) -> Iterator[ChangeEntry]:
    """`said` holds the paths that the list of changes names already."""
    for old in sorted({finding.path for finding in lifted}):
        new = change.head_path(old)
        if new in said or not change.revision.lists(old):
            continue
        if not skills.is_retired(Evidence("file", old)) and (fate := _fate(change, old, new)):
            entry: ChangeEntry = {"change": fate, "kind": _KIND, "path": new, "names": [""]}
            yield entry if new == old else {**entry, "was": old}


def _fate(change: Change, old: str, new: str) -> ChangeKind | None:
    head = change.head
    if not head.tree.lists(new):
        return "removed"
    if new != old:
        return "renamed" if head.includes(new) else "untested"
    if new in change.changed:
        with suppress(BadFile):
            if len(head.tree.read_bytes(new)) < KEPT_SHARE * len(change.revision.read_bytes(old)):
                return "gutted"
    return None
