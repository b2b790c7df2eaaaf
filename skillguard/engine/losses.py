"""Words the differences between two inventories, as findings and as the report's `changes`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.finding import SEVERITIES, Finding, quoted
from skillguard.core.measurement import SKILL, Evidence
from skillguard.engine.audit_rules import EVIDENCE_LOST
from skillguard.engine.inventory import Comparison, Pair
from skillguard.engine.weakening_rules import WEAKENED
from skillguard.text.words import counted

if TYPE_CHECKING:
    from skillguard.engine.report_shape import ChangeEntry, ChangeKind

_NAMED = 3


class Loss(NamedTuple):
    finding: Finding
    told_by: Sequence[str] = ()

    def is_told_by(self, other: Finding) -> bool:
        """Whether a feature's own finding already says this, and at least as loudly."""
        own = self.finding
        return (
            other.rule.id in self.told_by
            and (other.path == own.path or (own.skill is not None and other.skill == own.skill))
            and SEVERITIES.index(other.severity) <= SEVERITIES.index(own.severity)
        )


def losses(comparison: Comparison, is_retired: Callable[[Evidence], bool]) -> Iterator[Loss]:
    """The tests of a retired skill, one that was deleted, may go with it."""
    gone = (item for item in comparison.unreplaced() if item.is_test and not is_retired(item))
    for items in _grouped(gone):
        yield _loss(items, "was removed", "were removed", line=1)
    weaker = [pair for pair in comparison.kept if pair.is_weaker]
    for grade, now in (("not-tested", "no longer tested"), ("estimated", "now only estimated")):
        for items in _grouped(after for _, after in weaker if after.grade == grade):
            yield _loss(items, f"is {now}", f"are {now}", items[0].line)


def loosenings(comparison: Comparison) -> Iterator[Finding]:
    """One finding for each file."""
    by_file: dict[tuple[str, str], list[tuple[Evidence, str]]] = {}
    for pair in comparison.kept:
        if how := _how_loosened(pair):
            by_file.setdefault((pair.after.path, pair.after.kind), []).append((pair.after, how))
    for (first, how), *rest in by_file.values():
        name = f" {quoted(first.key)}" if first.key else ""
        more = f"; {counted(len(rest), 'more ' + first.kind)} here too" if rest else ""
        message = f"the {first.kind}{name} {how}{more}"
        yield WEAKENED.at(first.path, first.line, message, skill=first.skill)


def _how_loosened(pair: Pair) -> str:
    before, after = pair
    if (before.demands, before.excuses) == (after.demands, after.excuses):
        return ""
    # What has stopped running demands nothing, and is reported as lost.
    dropped = () if pair.is_weaker else Counter(before.demands) - Counter(after.demands)
    excused = Counter(after.excuses) - Counter(before.excuses)
    parts = (("no longer demands", dropped), ("is now excused by", excused))
    return " and ".join(f"{verb} {_some(list(things))}" for verb, things in parts if things)


def change_entries(
    comparison: Comparison, is_listed: Callable[[str], bool]
) -> Iterator[ChangeEntry]:
    def is_unread(item: Evidence) -> bool:
        """What has no name is a whole file, and that one is still there."""
        return not item.key and is_listed(item.path)

    kept = comparison.kept
    parts: dict[ChangeKind, Iterable[Evidence]] = {
        "added": comparison.added,
        "removed": (item for item in comparison.removed if not is_unread(item)),
        "untested": (
            *filter(is_unread, comparison.removed),
            *(pair.after for pair in kept if pair.is_weaker),
        ),
    }
    for change, evidence in parts.items():
        for items in _grouped(item for item in evidence if item.kind != SKILL):
            names = [item.key for item in items]
            yield {"change": change, "kind": items[0].kind, "path": items[0].path, "names": names}
    for before, after in kept:
        if before.key != after.key and after.kind != SKILL:
            yield {
                "change": "renamed",
                "kind": after.kind,
                "path": after.path,
                "names": [after.key],
                "was": before.key,
            }


def _loss(items: Sequence[Evidence], one: str, many: str, line: int) -> Loss:
    first = items[0]
    names = _some([quoted(item.key, 60) for item in items if item.key])
    message = f"{counted(len(items), first.kind)} {many if len(items) > 1 else one}"
    finding = EVIDENCE_LOST.at(
        first.path, line, f"{message}: {names}" if names else message, skill=first.skill
    )
    return Loss(finding, first.told_by)


def _grouped(evidence: Iterable[Evidence]) -> list[list[Evidence]]:
    groups: dict[object, list[Evidence]] = {}
    for item in sorted(evidence, key=lambda item: (item.path, item.line, item.key)):
        groups.setdefault((item.path, item.kind, item.skill), []).append(item)
    return list(groups.values())


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
