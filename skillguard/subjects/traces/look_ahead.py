"""Events with a bounded view of those that follow."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from skillguard.subjects.traces.joining import size_of
from skillguard.subjects.traces.model import Event
from skillguard.subjects.traces.skill_files import folders_written

_MAX_EVENTS = 200
_MAX_CHARACTERS = 4_000_000
_ECHO_DISTANCE = 8


class LookAhead:
    def __init__(self) -> None:
        self.edits: Counter[str] = Counter()
        """By folder name, the skills that the agent is about to edit."""
        self.any_edit = False
        """Whether it has edited a skill, or is about to."""
        self._coming: deque[tuple[Event, list[str], int]] = deque()
        self._size = 0

    def over(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            names = [folder.rpartition("/")[2] for folder in folders_written(event)]
            if names:
                self.edits.update(names)
                self.any_edit = True
            self._coming.append((event, names, size_of(event)))
            self._size += self._coming[-1][2]
            while len(self._coming) > _MAX_EVENTS or self._size > _MAX_CHARACTERS:
                yield self._next()
        while self._coming:
            yield self._next()

    def echo_of(self, name: str) -> str:
        """The text that is about to arrive for a skill that has just been asked for."""
        near = (event for event, _, _ in islice(self._coming, _ECHO_DISTANCE))
        return next(
            (event.text for event in near if event.kind == "echo" and event.skill == name), ""
        )

    def _next(self) -> Event:
        event, names, size = self._coming.popleft()
        self._size -= size
        if names:
            self.edits.subtract(names)
        return event
