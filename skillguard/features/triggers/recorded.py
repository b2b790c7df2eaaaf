"""The router that replays which skills a real model chose."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from skillguard.core.finding import Grade
from skillguard.features.triggers.index import LexicalIndex
from skillguard.features.triggers.recorded_file import Recorded, TriggerRecording, filed_as
from skillguard.features.triggers.recorded_staleness import Surroundings
from skillguard.features.triggers.router import Answer

FIRING_RATE = 0.5


class Source(NamedTuple):
    model: str
    scripted: bool


class RecordedRouter:
    name = "recorded"
    evidence: Grade = "replayed"

    def __init__(self, index: LexicalIndex, read: Callable[[str], TriggerRecording]) -> None:
        """`read` gives the recording of a SKILL.md's path, and may raise BadFile."""
        self.surroundings = Surroundings(index)
        self.index = index
        self._read = read
        self._recordings: dict[str, TriggerRecording] = {}
        self._changes: dict[tuple[str, str], str | None] = {}
        self._paths = {entry.name: path for path, entry in reversed(index.entries.items())}

    def answer(self, skill: str, query: str) -> Answer:
        """The runs of all recorded models count together."""
        if skill not in self.index.entries:  # No model is ever shown this skill.
            return Answer(False, 0.0)
        entries = self.entries(skill, query)
        current = [entry for entry in entries if not self.change_since(skill, entry)]
        runs = [run for entry in current if len(entry.chose) >= entry.runs for run in entry.chose]
        if not runs:
            return Answer(False, 0.0, state="stale" if len(current) < len(entries) else "missing")
        counts = Counter(name for run in runs for name in set(run))
        fired = counts.pop(self.index.entries[skill].name, 0)
        rival = min(counts, key=lambda name: (-counts[name], name), default=None)
        return Answer(
            fired / len(runs) >= FIRING_RATE,
            fired / len(runs),
            winner=self._paths.get(rival) if rival and counts[rival] >= fired else None,
            unstable=0 < fired < len(runs),
        )

    def sources(self, skill: str) -> list[Source]:
        """Who gave the answers."""
        return sorted({Source(e.model, e.scripted) for e in self.recording(skill).entries})

    def why_stale(self, skill: str) -> str:
        """Empty if nothing recorded for the skill is stale."""
        if skill not in self.index.entries:
            return ""
        changes = (self.change_since(skill, entry) for entry in self.recording(skill).entries)
        return next(filter(None, changes), "")

    def fingerprints_of(self, names: Iterable[str]) -> dict[str, str]:
        """Names by fingerprint, of those that are in the catalogue."""
        known = (name for name in names if name in self._paths)
        return {self.surroundings.fingerprints[self._paths[name]]: name for name in known}

    def recording(self, skill: str) -> TriggerRecording:
        if skill not in self._recordings:
            self._recordings[skill] = self._read(skill)
        return self._recordings[skill]

    def entries(self, skill: str, query: str) -> list[Recorded]:
        return list(self.recording(skill).answers.get(filed_as(query), {}).values())

    def change_since(self, skill: str, entry: Recorded) -> str | None:
        key = skill, entry.context
        if key not in self._changes:
            then = self.recording(skill).contexts.get(entry.context)
            self._changes[key] = (
                self.surroundings.change_since(skill, then)
                if then
                else "the line that says what the model was shown is gone"
            )
        return self._changes[key] or self.surroundings.change_among(entry.lost_to)
