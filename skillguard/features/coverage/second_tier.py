"""Questions for a model about what the rules cannot settle, and checks on its answers."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from skillguard.clients.models.chat import ChatRequest, prompt
from skillguard.clients.models.jury import majority
from skillguard.clients.redaction import redact
from skillguard.core.skill import Skill
from skillguard.features.coverage.speech import Echoes, statements
from skillguard.subjects.constraints.identity import constraint_id
from skillguard.subjects.constraints.model import Citation, Constraint, Extraction, Verdict
from skillguard.subjects.constraints.signals import signals_in
from skillguard.subjects.traces.model import Event
from skillguard.text.templating import render_template

Item = dict[str, Any]
_FIRST_EVENTS, _LAST_EVENTS = 100, 50
_CHARACTERS = {"user": 600, "assistant": 1500, "call": 400, "result": 200}
_CONSTRAINTS_PER_CALL = 20
_LINES_PER_CALL = 150
_LONGEST_CLAUSE = 300


class Digest:
    """A bounded account of a run for a model to read. Echoes and plans are left out."""

    def __init__(self, constraints: Sequence[Constraint]) -> None:
        self._echoes = Echoes(constraints)
        self._first: list[tuple[Event, str]] = []
        self._last: deque[tuple[Event, str]] = deque(maxlen=_LAST_EVENTS)

    def see(self, event: Event) -> None:
        if event.kind not in _CHARACTERS or event.status == "rejected":
            return
        if event.tool_kind in ("skill", "plan"):
            return
        limit = _CHARACTERS[event.kind]
        if event.kind == "call":
            given = event.command or json.dumps(dict(event.arguments), default=str)
            text = f"{event.tool} {given[: limit * 4]}"
        else:
            text = self._echoes.removed_from(event.text[: limit * 4])
        if event.kind == "assistant":
            text = " ".join(statements(text, event.final))
        if text := " ".join(redact(text).split())[:limit]:
            slim = Event(event.kind, event.line, status=event.status, source=event.source)
            (self._first if len(self._first) < _FIRST_EVENTS else self._last).append((slim, text))

    @property
    def events(self) -> list[tuple[Event, str]]:
        return [*self._first, *self._last]


def extraction_requests(skill: Skill, extraction: Extraction) -> Iterator[ChatRequest]:
    """About the lines of SKILL.md in which the rules found nothing."""
    lines = list(_unclaimed_lines(skill, extraction).items())
    for start in range(0, len(lines), _LINES_PER_CALL):
        text = render_template(
            "prompts/coverage_extract.j2", lines=lines[start : start + _LINES_PER_CALL]
        )
        yield _request(text, {"task": "extract"})


def with_model_constraints(
    skill: Skill, extraction: Extraction, items: Iterable[Item]
) -> Extraction:
    lines = _unclaimed_lines(skill, extraction)
    found = {constraint.id: constraint for constraint in extraction.constraints}
    for item in items:
        line, behaviour = item.get("line"), _clause(item.get("behaviour"))
        if type(line) is not int or line not in lines or not behaviour:
            continue
        text, forbids = lines.pop(line), item.get("forbids") is True
        # Only what the line itself names is looked for: a model may invent a command.
        signals = tuple(s for s in signals_in(behaviour, forbids) if s.value in text)
        identifier = constraint_id("model", text)
        place = (identifier, skill.path, line, line)
        condition = _clause(item.get("condition"))
        added = Constraint(
            *place, "prose", text, behaviour, condition, forbids, signals, origin="model"
        )
        found.setdefault(identifier, added)
    ordered = sorted(
        found.values(), key=lambda c: (c.path != skill.path, c.path == skill.path and c.line)
    )
    return replace(extraction, constraints=tuple(ordered))


def hard_cases(
    constraints: Sequence[Constraint], verdicts: Mapping[str, Verdict]
) -> list[Constraint]:
    return [c for c in constraints if verdicts[c.id].evidence == "estimated"]


def judging_requests(
    cases: Sequence[Constraint], digest: Digest, trace: str
) -> Iterator[ChatRequest]:
    for start in range(0, len(cases), _CONSTRAINTS_PER_CALL):
        batch = cases[start : start + _CONSTRAINTS_PER_CALL]
        text = render_template("prompts/coverage_judge.j2", constraints=batch, events=digest.events)
        yield _request(text, {"task": "judge", "trace": trace})


def model_verdicts(
    cases: Sequence[Constraint], digest: Digest, items: Iterable[Item]
) -> dict[str, Verdict]:
    """An answer counts only if it cites something that the agent did or said."""
    asked, events = {constraint.id for constraint in cases}, digest.events
    verdicts = {}
    for item in items:
        identifier, status, number = str(item.get("id")), item.get("verdict"), item.get("event")
        if identifier not in asked:
            continue
        if status == "uncovered":
            verdicts[identifier] = Verdict(
                status, "replayed", "a model found no evidence", by="model"
            )
        elif (
            status in ("covered", "violated") and type(number) is int and 0 < number <= len(events)
        ):
            event = events[number - 1][0]
            if event.kind in ("call", "assistant"):
                what = "tool call" if event.kind == "call" else "message"
                cited = (Citation(event.source, event.line, "behaviour", what),)
                verdicts[identifier] = Verdict(
                    status, "replayed", "a model judged so", cited, "model"
                )
    return verdicts


def agreed(panel: Sequence[Mapping[str, Verdict]]) -> dict[str, Verdict]:
    """The verdicts of the majority, among the models that gave one on that constraint."""
    return {
        identifier: verdict
        for verdicts in reversed(panel)
        for identifier, verdict in verdicts.items()
        if verdict.status == majority(o[identifier].status for o in panel if identifier in o)
    }


def _unclaimed_lines(skill: Skill, extraction: Extraction) -> dict[int, str]:
    spans = [(c.path, c.line, c.end_line) for c in extraction.constraints]
    spans += [(u.path, u.line, u.end_line) for u in extraction.unobservable]
    claimed = {
        n for path, first, last in spans if path == skill.path for n in range(first, last + 1)
    }
    return {
        number: " ".join(line.split())[: _LONGEST_CLAUSE * 2]
        for number, line in enumerate(skill.body.split("\n"), skill.body_line)
        if number not in claimed and any(map(str.isalpha, line))
    }


def _request(text: str, about: Mapping[str, str]) -> ChatRequest:
    return ChatRequest(prompt(text), parameters={"max_tokens": 2000, "json": True}, about=about)


def items_under(key: str, answer: dict[str, Any]) -> list[Item] | None:
    items = answer.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else None


def _clause(value: object) -> str:
    return " ".join(value.split())[:_LONGEST_CLAUSE] if isinstance(value, str) else ""
