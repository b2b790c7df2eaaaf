"""Makes a run fit to commit: without secrets or personal paths, and small."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from skillguard.clients.redaction import redact
from skillguard.features.tasks.graders import grade
from skillguard.features.tasks.views import View
from skillguard.files.tree import Tree
from skillguard.subjects.tasks.run import FileLeft, Run
from skillguard.subjects.tasks.task import Matches, Statement, Task
from skillguard.subjects.traces.model import Event

_ANSWER_CHARACTERS = 60_000
_CHARACTERS = {"user": 2000, "assistant": 2000, "call": 2000, "result": 800, "load": 0}
_FIRST_EVENTS, _LAST_EVENTS = 300, 100
_FILE_CHARACTERS, _ALL_FILES_CHARACTERS, _MOST_FILES = 60_000, 120_000, 300
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,6}[A-Za-z]{2,24}\b")


class Scrubber:
    def __init__(
        self, places: Mapping[str, str], public: Sequence[bytes], secrets: Collection[str] = ()
    ) -> None:
        """`places` gives each folder its stand-in. What is in `public` is committed already."""
        self._places = {**places, os.path.expanduser("~").rstrip("/"): "/home/user"}
        folders = "|".join(map(re.escape, sorted(filter(None, self._places), key=len)[::-1]))
        self._folders = re.compile(rf"(?<![\w.-])(?:{folders})(?![\w-])")
        self._public = public
        self._secrets = secrets

    def __call__(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[redacted]")
        text = self._folders.sub(lambda found: self._places[found[0]], redact(text))
        return _EMAIL.sub(self._address, text) if "@" in text else text

    def _address(self, found: re.Match[str]) -> str:
        address = found[0]
        is_nobody = address.startswith("git@") or address.endswith(("example.com", ".png", ".jpg"))
        is_public = any(address.encode(errors="replace") in data for data in self._public)
        return address if is_nobody or is_public else "person@example.com"


def fit_to_keep(tree: Tree, task: Task, whole: Run, scrub: Scrubber) -> Run:
    answer = _cut(whole.answer, _ANSWER_CHARACTERS, scrub)
    kept = whole._replace(
        answer=answer,
        fault=scrub(whole.fault),
        events=tuple(_events(whole.events, scrub)),
        files=tuple(_files(task, whole.files, scrub)),
    )
    before, after = View(tree, task, whole), View(tree, task, kept)
    settled = {
        check.key: passed
        for check in task.checks
        if not isinstance(check.test, Statement)
        and (passed := grade(check, before).passed) is not None
        and passed != grade(check, after).passed
    }
    return kept._replace(settled=settled)


def _events(events: Sequence[Event], scrub: Scrubber) -> Iterator[Event]:
    """Skills' own text, the client's instructions and the model's thoughts are left out."""
    told = [event for event in events if event.kind in _CHARACTERS]
    skipped = range(_FIRST_EVENTS, len(told) - _LAST_EVENTS)
    numbers: dict[str, str] = {"": ""}
    for at, event in enumerate(told):
        if at in skipped and event.kind != "load":
            continue
        limit = _ANSWER_CHARACTERS if event.final else _CHARACTERS[event.kind]
        is_call = event.kind == "call"
        texts = (event.text, event.command if is_call else "", *map(str, event.arguments.values()))
        yield Event(
            event.kind,
            text=_cut(event.text, limit, scrub) if limit else "",
            tool=event.tool,
            tool_kind=event.tool_kind,
            arguments=_within(event.arguments, limit, scrub) if is_call else {},
            command=_cut(event.command, limit if is_call else 200, scrub),
            paths=tuple(map(scrub, event.paths[:20])),
            call_id=numbers.setdefault(event.call_id, str(len(numbers))),
            status=event.status,
            exit_code=event.exit_code,
            missing=event.missing
            or at == skipped.stop > skipped.start
            or max(map(len, texts)) > limit > 0,
            final=event.final,
            skill=event.skill,
            agent=numbers.setdefault(event.agent, str(len(numbers))),
        )


def _files(task: Task, files: Sequence[FileLeft], scrub: Scrubber) -> Iterator[FileLeft]:
    """Where there is no room for all, those that a check names come first."""
    tests = (check.test for check in task.checks)
    named = {test.focus.path for test in tests if isinstance(test, Matches | Statement)}
    ranked = sorted(files, key=lambda f: (f.path not in named, f.state == "prepared", f.size))
    room = _ALL_FILES_CHARACTERS
    for file in ranked[:_MOST_FILES]:
        is_wanted = file.state != "prepared" or file.path in named
        fits = is_wanted and len(file.text or "") <= min(room, _FILE_CHARACTERS)
        text = scrub(file.text) if fits and file.text is not None else None
        room -= len(text or "")
        yield file._replace(path=scrub(file.path), text=text)


def _cut(text: str, limit: int, scrub: Scrubber) -> str:
    """Scrubbed before it is cut, so that no half of a secret is left."""
    if len(text) > 4 * limit + 16_000:
        text = f"{text[: 2 * limit + 8000]}\n{text[-2 * limit - 8000 :]}"
    text = scrub(text) if text else text
    return text if len(text) <= limit else f"{text[: limit * 3 // 4]}\n[…]\n{text[-limit // 4 :]}"


def _within(value: Any, limit: int, scrub: Scrubber) -> Any:
    if isinstance(value, Mapping):
        return {scrub(str(key)): _within(item, limit, scrub) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_within(item, limit, scrub) for item in value[:50]]
    return _cut(value, limit, scrub) if isinstance(value, str) else value
