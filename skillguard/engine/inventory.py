"""Matches the base's evidence with the head's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from skillguard.core.measurement import Evidence

_STRENGTH = {"not-tested": 0, "estimated": 1, "replayed": 2, "measured": 2}


class Pair(NamedTuple):
    """One thing in both revisions. `before` has the paths that it would have in the head."""

    before: Evidence
    after: Evidence

    @property
    def is_weaker(self) -> bool:
        return _STRENGTH[self.after.grade] < _STRENGTH[self.before.grade]


class Comparison(NamedTuple):
    kept: list[Pair]
    added: list[Evidence]
    removed: list[Evidence]

    def unreplaced(self) -> Iterator[Evidence]:
        """What was removed. A sample, which demands nothing, may give way to a new one."""
        spare = Counter(_role(item) for item in self.added if not item.demands)
        for item in self.removed:
            if not item.demands and spare[_role(item)] > 0:
                spare[_role(item)] -= 1
            else:
                yield item


def compare(
    base: Iterable[Evidence], head: Sequence[Evidence], head_path: Callable[[str], str]
) -> Comparison:
    old = [e._replace(path=head_path(e.path), skill=e.skill and head_path(e.skill)) for e in base]
    new, kept = list(head), []
    for identity in _IDENTITIES:
        waiting: defaultdict[Hashable, deque[Evidence]] = defaultdict(deque)
        for item in new:
            waiting[item.kind, identity(item)].append(item)
        unmatched = []
        for item in old:
            if identity(item) and (twins := waiting.get((item.kind, identity(item)))):
                kept.append(Pair(item, twins.popleft()))
            else:
                unmatched.append(item)
        old, new = unmatched, [item for items in waiting.values() for item in items]
    return Comparison(kept, new, old)


# In turn: where it was, in another file under its name, and with its content under another name.
_IDENTITIES: tuple[Callable[[Evidence], Hashable], ...] = (
    lambda item: (item.path, item.key, item.skill),
    lambda item: item.key and (item.key, item.skill),
    lambda item: item.digest and (item.digest, item.skill),
    lambda item: item.digest,
)


def _role(item: Evidence) -> tuple[str, str | None, int]:
    return item.kind, item.skill, _STRENGTH[item.grade]
