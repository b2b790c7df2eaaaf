"""The responses inside a trace: what the agent answered in the turn that loaded a skill."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from skillguard.features.outputs.model import Part, Response
from skillguard.subjects.traces.model import Event, Load

_MAX_KEPT_CHARACTERS = 400_000
_MAX_ANSWERS_PER_SKILL = 200
_LONGEST_EARLY_EXIT = 600


@dataclass
class _Use:
    load: Event
    prompt: str
    answer: list[Event] = field(default_factory=list)
    produced: list[str] = field(default_factory=list)
    size: int = 0
    incomplete: str = ""
    last_statuses: tuple[str, ...] = ()

    def note(self, event: Event, in_first_turn: bool) -> None:
        if event.kind == "call" and in_first_turn and not event.agent:
            self.last_statuses = (*self.last_statuses[-1:], event.status)
        if event.final and in_first_turn:
            self.answer.append(event)
        elif event.kind == "assistant" or _writes(event):
            text = event.text or "\n".join(map(str, event.arguments.values()))
            self.size += len(text)
            if event.missing or self.size > _MAX_KEPT_CHARACTERS:
                self.incomplete = "part of what the run wrote is not available"
            else:
                self.produced.append(text)


class Answers:
    """Feed it a trace's events; it keeps only what the agent produced under a wanted skill."""

    def __init__(self, skills: Collection[str]) -> None:
        self._skills = skills
        self._uses: dict[str, list[_Use]] = {}
        self._open: dict[str, _Use] = {}
        self._this_turn: set[str] = set()
        self._prompt = ""
        self._session = ""

    def add(self, event: Event) -> None:
        if event.session != self._session:
            self._session, self._prompt = event.session, ""
            self._open.clear()
        if event.kind == "user":
            # A skill in the system prompt is loaded before the turn that it serves.
            self._this_turn = {
                skill for skill in self._this_turn if (use := self._open.get(skill)) and _idle(use)
            }
            self._prompt = event.text
        elif event.kind == "load" and event.skill in self._skills and not event.agent:
            self._begin(event)
        for skill, use in self._open.items():
            use.prompt = use.prompt or self._prompt
            use.note(event, skill in self._this_turn)

    def responses(self, loads: Iterable[Load]) -> dict[str, list[Response]]:
        drift = {(load.skill, load.line): load.drifted_lines or () for load in loads}
        return {
            skill: [
                _response(use, number, drift.get((skill, use.load.line), ()))
                for number, use in enumerate(uses, 1)
                if use.answer and not any(event.missing for event in use.answer)
            ]
            for skill, uses in self._uses.items()
        }

    def _begin(self, load: Event) -> None:
        uses = self._uses.setdefault(load.skill, [])
        if len(uses) < _MAX_ANSWERS_PER_SKILL:
            uses.append(_Use(load, self._prompt))
            self._open[load.skill] = uses[-1]
            self._this_turn.add(load.skill)


def _idle(use: _Use) -> bool:
    return not (use.answer or use.size or use.prompt)


def _writes(event: Event) -> bool:
    in_a_file = event.tool_kind in ("write", "edit") or "<<" in event.command
    return event.kind == "call" and in_a_file and event.status != "rejected"


def _response(use: _Use, number: int, unseen: Iterable[int]) -> Response:
    text = "\n\n".join(event.text for event in use.answer)
    return Response(
        "trace",
        (Part(use.answer[0].source, text, use.answer[0].line),),
        f"answer {number}",
        use.prompt,
        "\n\n".join(use.produced),
        _why_it_stopped(use, text) or use.incomplete,
        frozenset(unseen),
    )


def _why_it_stopped(use: _Use, answer: str) -> str:
    """An early exit is not the response that the template describes."""
    if len(answer) >= _LONGEST_EARLY_EXIT:
        return ""
    if answer.rstrip("*_ \n").endswith("?"):
        return "the agent stopped to ask a question"
    failed = not {"error", "rejected"}.isdisjoint(use.last_statuses)
    return "the agent stopped after a call failed" if failed else ""
