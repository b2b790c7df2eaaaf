"""Which edits make a skill's recorded answers stale: its own, and those of its nearest rivals."""

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.listing import Listed

RIVALS = 3
RIVAL_SIMILARITY = 0.1
# Any edit shifts word weights a little, and with them the order of near ties. Remembering more
# neighbours than there are rivals tells such a reshuffle from a newcomer.
_NEARBY = 12


class Context(NamedTuple):
    """A skill's surroundings when it was recorded, as fingerprints of what the model was shown."""

    skill: str
    rivals: Mapping[str, str]
    """Names by fingerprint."""
    nearby: tuple[str, ...]

    @property
    def id(self) -> str:
        return _hash(self.skill, *sorted(self.rivals), *self.nearby)


class Surroundings:
    """Today's catalogue. Nothing depends on paths, so moving a folder makes nothing stale."""

    def __init__(self, index: LexicalIndex) -> None:
        self._index = index
        self.fingerprints = {path: _fingerprint(entry) for path, entry in index.entries.items()}
        # A skill that is listed by name may have been recorded with its description.
        self._in_full = {path: _hash(one.name, one.text) for path, one in index.entries.items()}
        self._present = {*self.fingerprints.values(), *self._in_full.values()}
        self._by_name = [path for path, entry in index.entries.items() if entry.is_by_name]
        self._contexts: dict[str, Context] = {}

    def context(self, path: str) -> Context:
        if path not in self._contexts:
            near = self._index.rivals(path, _NEARBY)
            rivals = [other for other, alike in near[:RIVALS] if alike >= RIVAL_SIMILARITY]
            self._contexts[path] = Context(
                self.fingerprints[path],
                {self.fingerprints[other]: self._index.entries[other].name for other in rivals},
                tuple(sorted(self.fingerprints[other] for other, _ in near)),
            )
        return self._contexts[path]

    def change_since(self, path: str, then: Context) -> str | None:
        """Why answers recorded in `then` no longer hold, if they do not."""
        if then.skill not in (self.fingerprints[path], self._in_full[path]):
            return "its name or description changed"
        if change := self.change_among(then.rivals):
            return change
        known = {self.fingerprints[p] for p in self._by_name if self._in_full[p] in then.nearby}
        for fingerprint, name in self.context(path).rivals.items():
            if fingerprint not in then.nearby and fingerprint not in known:
                return f"{quoted(name)} is a new or edited rival"
        return None

    def change_among(self, rivals: Mapping[str, str]) -> str | None:
        for fingerprint, name in rivals.items():
            if fingerprint not in self._present:
                return f"its rival {quoted(name)} changed or is gone"
        return None


def _fingerprint(entry: Listed) -> str:
    return _hash(entry.name, entry.shown)


def _hash(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:10]
