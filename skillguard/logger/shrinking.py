"""Rewrites a trace's events with less in them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skillguard.logger.anonymity import Anonymiser
from skillguard.logger.redaction import with_strings
from skillguard.subjects.traces.calls import described
from skillguard.subjects.traces.known_skills import KnownSkills, lines_of
from skillguard.subjects.traces.model import Event

_WHOLE = 1 << 30
_REDACTION_MARGIN = 20_000


class Limits(NamedTuple):
    """The most characters kept of each kind of text."""

    result: int
    argument: int


LEVELS = (Limits(300, 1000), Limits(300, _WHOLE), Limits(4000, _WHOLE), Limits(_WHOLE, _WHOLE))
"""From the smallest trace to the fullest."""


class Shrinker:
    def __init__(self, known: KnownSkills, anonymiser: Anonymiser, limits: Limits) -> None:
        self._known = known
        self._anonymiser = anonymiser
        self._limits = limits
        self._numbers: dict[str, str] = {"": ""}
        self._awaiting_echo: set[str] = set()

    def events(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            interruption = event.kind == "context" and event.status != "ok"
            if interruption or event.kind not in ("thinking", "context"):
                yield self._content(event)._replace(
                    call_id=self._number(event.call_id),
                    agent=self._number(event.agent),
                    session=self._number(event.session),
                )

    def _content(self, event: Event) -> Event:
        bare = Event(event.kind, status=event.status, missing=event.missing)
        if event.kind == "call":
            return self._call(event)
        if event.kind in ("load", "echo"):
            return self._of_a_skill(event, bare._replace(exit_code=event.exit_code))
        if event.kind == "result":
            text = self._clipped(event.text, self._limits.result)
            cut = len(event.text) > self._limits.result
            return bare._replace(text=text, exit_code=event.exit_code, missing=event.missing or cut)
        return bare if event.kind == "context" else bare._replace(text=self._clipped(event.text))

    def _call(self, event: Event) -> Event:
        limit = _WHOLE if event.tool_kind == "shell" else self._limits.argument
        cuts = []

        def shorten(text: str) -> str:
            cuts.append(len(text) > limit)
            return self._clipped(text, limit)

        arguments = with_strings(event.arguments, shorten)
        call = Event(
            "call", tool=event.tool, arguments=arguments, missing=event.missing or any(cuts)
        )
        command, paths = self._clipped(event.command), tuple(map(self._clipped, event.paths))
        implied = described(call)
        if (implied.tool_kind, implied.command, implied.paths) == (event.tool_kind, command, paths):
            return call
        return call._replace(tool_kind=event.tool_kind, command=command, paths=paths)

    def _of_a_skill(self, event: Event, bare: Event) -> Event:
        """Of an echo, only the one after a load is kept: it shows when the skill has changed."""
        skill = self._known.by_path.get(event.skill)
        bare = bare._replace(skill=skill.name if skill else self._clipped(event.skill))
        if skill and self._known.resolve(skill.name) != skill.path:
            bare = bare._replace(skill=skill.path)
        if skill and event.kind == "load":
            self._awaiting_echo.add(skill.path)
        elif skill and skill.path in self._awaiting_echo:
            self._awaiting_echo.remove(skill.path)
            seen = lines_of(event.text)
            lines = map(str.strip, skill.body.split("\n"))
            kept = (line for line in lines if line and (line in seen or line in event.text[-4000:]))
            return bare._replace(text="\n".join(kept))
        return bare

    def _clipped(self, text: str, limit: int = _WHOLE) -> str:
        """Cut after anonymising, or half a secret would no longer be recognised."""
        if len(text) <= limit:
            return self._anonymiser.text(text)
        if len(text) > 2 * (reach := limit + _REDACTION_MARGIN):
            text = f"{text[:reach]}\n{text[-reach:]}"
        text = self._anonymiser.text(text)
        head, tail = limit * 3 // 4, limit // 4
        return text if len(text) <= limit else f"{text[:head]}\n…\n{text[-tail:]}"

    def _number(self, identifier: str) -> str:
        return self._numbers.setdefault(identifier, str(len(self._numbers)))
