"""An event, reduced to what it shows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from skillguard.features.coverage.meanings import (
    meaning_of_call,
    meaning_of_result,
    meaning_of_speech,
    subject_of,
)
from skillguard.features.coverage.probe import TROUBLE
from skillguard.features.coverage.shell import Run, runs_in
from skillguard.features.coverage.speech import Echoes, statements
from skillguard.subjects.constraints.model import Citation
from skillguard.subjects.traces.model import Event
from skillguard.text.words import STOP_WORDS, stem

_WORD = re.compile(r"[A-Z]?[a-z]{1,40}|[A-Z]{1,40}(?![a-z])|[^\W\x00-\x7f]{1,40}")
_RESULT_START, _RESULT_END = 1500, 500
_MOST_CHARACTERS = 60_000
_MOST_SENTENCES = 200
_REMEMBERED_WORDS = 60_000
# What the agent says it is up to, and the text that an edit takes away.
_NOT_CONTENT = frozenset({"description", "justification", "explanation", "old_string", "oldString"})
_FAILED = re.compile(r"\bFAIL(?:ED)?\b|\b[1-9]\d* fail")
_ALL_CLEAR = re.compile(
    r"\b(?:no|0|zero|without) (?:\w+ )?(?:error|fail|issue|violation|conflict)\w*"
)


@dataclass
class Moment:
    event: Event
    citation: Citation
    content: frozenset[str] = frozenset()
    """The skill's terms that the event itself holds."""
    meaning: frozenset[str] = frozenset()
    """Those that describe what kind of act it is."""
    facts: list[tuple[frozenset[str], bool]] = field(default_factory=list)
    """For conditions: the terms of each statement, and whether it tells of trouble."""
    runs: list[Run] = field(default_factory=list)
    produced: str = ""
    """What the agent reported or wrote to a file."""
    text: str = ""
    """Everything but the skill's own words."""


class MomentReader:
    def __init__(self, vocabulary: Iterable[str], echoes: Echoes) -> None:
        self._vocabulary = frozenset(vocabulary)
        self._openings = tuple({term[: max(2, len(term) - 3)] for term in self._vocabulary})
        self._echoes = echoes
        self._term_of = lru_cache(maxsize=_REMEMBERED_WORDS)(self._stem_if_promising)

    def read(self, event: Event) -> Moment | None:
        """None for what is never evidence."""
        if event.status == "rejected" and event.kind != "call":
            return None
        match event.kind:
            case "call":
                return self._call(event)
            case "result":
                return self._result(event)
            case "assistant":
                return self._speech(event)
            case "user":
                text = self._echoes.removed_from(event.text[:_MOST_CHARACTERS])
                facts = self._facts(text.split("\n"))
                return Moment(event, _cite(event, "prompt"), facts=facts, text=text)
        return None

    def _call(self, call: Event) -> Moment:
        runs = _runs(call.command[:_MOST_CHARACTERS])
        what = f"{call.tool_kind or 'other'} call".replace("other", "tool")
        moment = Moment(call, _cite(call, f"denied {what}" if call.status == "rejected" else what))
        if call.tool_kind == "skill" or _only_talks(runs):
            return moment
        given = "" if call.tool_kind == "plan" else call.command or _values(call.arguments)
        moment.text = "\n".join((given[:_MOST_CHARACTERS], *call.paths))
        if call.tool_kind in ("write", "edit") or (runs and "<<" in call.command):
            moment.text = moment.produced = self._echoes.removed_from(moment.text)
        moment.runs = runs
        moment.content = self._terms(
            f"{call.tool if call.tool_kind == 'other' else ''} {moment.text}"
        )
        moment.meaning = meaning_of_call(call, runs) & self._vocabulary
        if not moment.produced:
            moment.facts = [(moment.content | moment.meaning, False)]
        return moment

    def _result(self, result: Event) -> Moment | None:
        if result.tool_kind in ("skill", "plan"):
            return None
        text = result.text
        if len(text) > _RESULT_START + _RESULT_END:
            text = f"{text[:_RESULT_START]}\n{text[-_RESULT_END:]}"
        facts = self._facts(text.split("\n"))
        content = frozenset[str]().union(*(found for found, _ in facts))
        moment = Moment(result, _cite(result, "tool result"), content, text=text)
        moment.meaning = meaning_of_result() & self._vocabulary
        runs = _runs(result.command[:1000])
        subject = self._terms(result.command[:300]) | (subject_of(runs) & self._vocabulary)
        if result.status == "error":
            moment.facts = [(moment.content | subject | self._terms("fail error"), True)]
        elif result.tool_kind != "read":
            # A long output mentions trouble in passing; a short one is about it.
            telling = len(text) < 400 or bool(_FAILED.search(text))
            moment.facts = [(found | subject, bad and telling) for found, bad in facts]
        return moment

    def _speech(self, message: Event) -> Moment | None:
        text = self._echoes.removed_from(message.text[:_MOST_CHARACTERS])
        if not text.strip():
            return None
        said = statements(text, message.final)
        moment = Moment(
            message, _cite(message, "answer" if message.final else "message"), text=text
        )
        if said:
            moment.produced = "\n".join(said)
            moment.content = self._terms(moment.produced)
            moment.meaning = meaning_of_speech(moment.produced, message.final) & self._vocabulary
            moment.facts = self._facts(said)
        return moment

    def _facts(self, lines: list[str]) -> list[tuple[frozenset[str], bool]]:
        return [
            (found, bool(TROUBLE.search(_ALL_CLEAR.sub("", line.lower()))))
            for line in lines[:_MOST_SENTENCES]
            if (found := self._terms(line))
        ]

    def _terms(self, text: str) -> frozenset[str]:
        return self._vocabulary.intersection(map(self._term_of, _WORD.findall(text)))

    def _stem_if_promising(self, word: str) -> str:
        # Stemming is the slow part, and a stem begins as its word does.
        word = word.lower()
        promising = word.startswith(self._openings) and word not in STOP_WORDS
        return stem(word) if promising else ""


@lru_cache(maxsize=8)
def _runs(command: str) -> list[Run]:
    """Remembered, since a result repeats its call's command."""
    return list(runs_in(command))


def _only_talks(runs: list[Run]) -> bool:
    return bool(runs) and all(r.program in ("echo", "printf") and not r.redirects for r in runs)


def _cite(event: Event, what: str) -> Citation:
    return Citation(event.source, event.line, "behaviour", what)


def _values(arguments: Any) -> str:
    def leaves(value: Any, depth: int) -> Iterator[str]:
        if isinstance(value, dict) and depth < 8:
            for key in (key for key in value if key not in _NOT_CONTENT):
                yield from leaves(value[key], depth + 1)
        elif isinstance(value, list) and depth < 8:
            for item in value:
                yield from leaves(item, depth + 1)
        elif isinstance(value, str):
            yield value

    return "\n".join(leaves(dict(arguments), 0))
