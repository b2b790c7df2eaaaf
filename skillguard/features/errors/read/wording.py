"""The text that an expression would give, as far as the source tells, in any language."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skillguard.features.errors.model import LeakKind
from skillguard.features.errors.wording.credentials import SECRET_ENDINGS
from skillguard.features.errors.wording.tone import announces_error, sounds_like_error

_MAX_LENGTH = 2000
_PROSE_NAMES = ("message", "msg", "error", "err", "reason", "detail", "details", "hint", "text")
_PROSE_ENDINGS = (*_PROSE_NAMES, "suggestion", "help", "usage", "stderr", "output", "errors")
_HARMLESS_KEYS = ("PUBLIC_KEY", "PROJECT_KEY", "SPACE_KEY", "ISSUE_KEY", "CACHE_KEY", "PAGE_TOKEN")
_ABSENCE = ("not set", "missing", "empty", "required", "unset")
_DEBUG_SWITCHES = ("debug", "verbose", "development", "isdev", "is_dev", "production", "trace")
_LABELLED_VALUE = re.compile(r"\W*\w+(?: \w+){0,2}:\s+\{\w+\}(?:/\{\w+\})?\s*")
FLAGS = ("isError", "is_error")


class Wording(NamedTuple):
    text: str
    literal: bool = False
    """Some of it is written in the source."""
    exposes: frozenset[LeakKind] = frozenset()
    partial: bool = False
    calls: frozenset[str] = frozenset()
    """The functions whose results are part of it."""
    failure: bool = False
    """Shaped as an error: it has an `error` member, or came from an error helper."""
    flagged: bool = False
    """An MCP result with `isError` set."""

    @property
    def is_error(self) -> bool:
        # A long report that mentions a failed step is a result, not an error.
        shown = self.exposes - ({"secret", "exception"} if len(self.text) > 400 else {"secret"})
        sounds = self.literal and self.text[:2] != '{"' and sounds_like_error(self.text)
        return bool(self.failure or self.flagged or shown or sounds)

    @property
    def announces_failure(self) -> bool:
        """Stricter than `is_error`: "no such key" may be a fair answer to a question."""
        return announces_error(self.text) or (self.failure and self.text[:2] == '{"')

    @property
    def leaks(self) -> frozenset[LeakKind]:
        """A variable that the message calls empty holds no secret."""
        absent = any(words in self.text.lower() for words in _ABSENCE)
        return self.exposes - {"secret"} if absent else self.exposes

    def as_text(self) -> "Wording":
        """An exception turned into its text, which an error helper can only pass on."""
        return self._replace(literal=self.literal or bool(self.exposes))

    def for_debugging(self) -> "Wording":
        """Behind a switch that its operator must turn on."""
        return self._replace(exposes=frozenset())


OWN_ERROR = Wording("{error}", literal=True, partial=True)
"""A caught exception of the author's own, whose words are judged where it is raised."""


def written(text: str) -> Wording:
    return Wording(text[:_MAX_LENGTH], literal=True)


def filled(name: str) -> Wording:
    """A value known only at run time."""
    lowered = name.lower()
    prose = lowered in ("e", "ex", "exc") or lowered.endswith(_PROSE_ENDINGS)
    return Wording(f"{{{name[:40]}}}", partial=prose)


def exposed(kind: LeakKind) -> Wording:
    return Wording(f"{{{kind}}}", exposes=frozenset({kind}), partial=kind != "secret")


def environment_variable(name: str) -> Wording:
    secret = name.upper().endswith(SECRET_ENDINGS) and not name.upper().endswith(_HARMLESS_KEYS)
    return exposed("secret") if secret else filled(name)


def result_of(function: str, arguments: Sequence[Wording]) -> Wording:
    """A call that is not followed. An error helper is taken to pass on the words it is given."""
    name = function.lower()
    helps = "error" in name or name.endswith(("err", "fail", "failure"))
    if helps and not name.startswith(("is", "has", "log", "get", "count")):
        own = [part for part in arguments if part.literal or "stack trace" in part.exposes]
        adds = len(own) < len(arguments) or name.lstrip("_").startswith(("handle", "format", "map"))
        wording = joined(own, ": ")._replace(calls=frozenset({function}), failure=True)
        if name.lstrip("_").startswith(("handle", "report", "saniti")):
            wording = wording.for_debugging()
        return wording._replace(partial=wording.partial or adds)
    return filled(function)._replace(calls=frozenset({function}))


def joined(parts: Iterable[Wording], separator: str = "") -> Wording:
    parts = list(parts)
    if len(parts) == 1:
        return parts[0]
    return Wording(
        separator.join(part.text for part in parts)[:_MAX_LENGTH],
        any(part.literal for part in parts),
        frozenset(kind for part in parts for kind in part.exposes),
        any(part.partial for part in parts),
        frozenset(name for part in parts for name in part.calls),
        any(part.failure for part in parts),
        any(part.flagged for part in parts),
    )


def either(first: Wording, second: Wording) -> Wording:
    """One of two values: the text of one, and the leaks of both."""
    both = joined([first, second])
    shown = first if first.literal or first.exposes or not second.literal else second
    return both._replace(text=shown.text, literal=shown.literal)


def record(members: Mapping[str, Wording]) -> Wording:
    """An object or keyword arguments: an MCP result or block gives its text, any other its JSON."""
    flagged = any(members[key].text == "true" for key in FLAGS if key in members)
    inner = members.get("content") or members.get("text")
    if inner is not None:
        beside = members.get("structuredContent") or members.get("structured_content") or inner
        return inner._replace(
            flagged=flagged or inner.flagged, exposes=inner.exposes | beside.exposes
        )
    texts = {key: member.text for key, member in members.items()}
    failure = (
        "false" in (texts.get("success"), texts.get("ok"))
        or texts.get("status") in ("error", "failed")
        or texts.get("error", "") not in ("", "null", "false")
        or {"title", "status", "detail"} <= texts.keys()
    )
    told = {key: member for key, member in members.items() if key not in FLAGS}
    whole = joined([*told.values(), Wording("")])
    if not (failure or flagged or whole.exposes):
        return whole._replace(text="{object}", literal=False, failure=False)
    import json

    shown = {key: part.text for key, part in told.items() if part.text not in ("true", "false")}
    literal = any(part.literal and " " in part.text for part in told.values())
    text = json.dumps(shown, ensure_ascii=False)
    return whole._replace(text=text, literal=literal, failure=failure, flagged=flagged)


def is_debug_switch(condition: str) -> bool:
    return any(word in condition.lower() for word in _DEBUG_SWITCHES)


def _tally(lines: Sequence[Wording]) -> list[Wording]:
    """The rows of a summary, in which "Failed: {n}" follows others such as "Passed: {n}"."""
    rows = [line for line in lines if _LABELLED_VALUE.fullmatch(line.text)]
    return rows if len(rows) > 1 and not sounds_like_error(rows[0].text) else []


def printed_error(lines: Sequence[tuple[int, Wording]], exits: bool) -> tuple[int, Wording] | None:
    """The error in a run of printed lines. `exits`: the script fails straight after them."""
    is_start = sounds_like_error if exits else announces_error
    tally = _tally([line for _, line in lines])
    starts = (
        at
        for at, (_, line) in enumerate(lines)
        if (is_start(line.text) and line not in tally) or line.leaks - {"secret"}
    )
    start = next(starts, 0 if exits and 0 < len(lines) <= 3 and not tally else None)
    if start is None or lines[start][1].text.lower().lstrip().startswith(("usage", "warn")):
        return None
    return lines[start][0], joined((line for _, line in lines[start:]), "\n")
