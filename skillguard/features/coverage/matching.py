"""Looks for a constraint's exact signals in one moment."""

import re
from enum import IntEnum
from functools import lru_cache

from skillguard.features.coverage.moments import Moment
from skillguard.features.coverage.shell import Run, pattern_of
from skillguard.subjects.constraints.model import Signal
from skillguard.subjects.constraints.signals import PLACEHOLDER, find_in_text, pattern_found
from skillguard.text.words import words

_QUOTATION = re.compile(r'["“][^"“”\n]{1,80}["”]')
"""Naming a phrase, as in a report that it is absent, is not using it."""


class Match(IntEnum):
    NONE = 0
    NEAR = 1
    """The same command with other flags, or the file named in code that may have used it."""
    EXACT = 2


def match_signal(signal: Signal, moment: Moment, forbids: bool) -> Match:
    event = moment.event
    if event.kind not in ("call", "assistant"):
        return Match.NONE
    if signal.kind in ("phrase", "heading", "pattern"):
        # Forbidden words are said even when they announce a plan.
        spoken = moment.text if forbids and event.kind == "assistant" else moment.produced
        if forbids and signal.kind == "phrase":
            spoken = _QUOTATION.sub(" ", spoken)
        text = moment.text if signal.kind == "pattern" and event.kind == "call" else spoken
        return _exact(bool(text) and find_in_text(signal, text))
    if event.kind != "call":
        return Match.NONE
    if signal.kind == "command":
        return _command(signal.value, moment.runs, forbids)
    if signal.kind == "flag":
        wanted = Run("", (signal.value.split()[0],)).flags
        return _exact(any(wanted <= run.flags for run in moment.runs))
    if signal.kind == "tool":
        return _tool(signal.value, moment)
    return _file(signal, moment)


def condition_matches(pattern: str, moment: Moment) -> bool:
    text = moment.produced if moment.event.kind == "assistant" else moment.text
    return pattern_found(pattern, text)


def _exact(found: bool) -> Match:
    return Match.EXACT if found else Match.NONE


def _command(written: str, runs: list[Run], forbids: bool) -> Match:
    pattern = pattern_of(written)
    if pattern is None or not (runs := [run for run in runs if pattern.same_head(run, 2)]):
        return Match.NONE
    real = [run for run in runs if "--help" not in run.flags or "--help" in pattern.flags]
    if forbids:
        real = [run for run in real if "--dry-run" not in run.flags]
    if any(pattern.matches(run, literally=forbids) for run in real):
        return Match.EXACT
    # `pip install` is no variant of `pip --version`, but `rm a` is an occasion for `rm -rf`.
    specific = forbids or len(pattern.head) > 1 or "." in pattern.head[0]
    return Match.NEAR if any(specific or pattern.flags & run.flags for run in real) else Match.NONE


def _tool(name: str, moment: Moment) -> Match:
    call = moment.event
    names = [call.tool]
    if call.tool_kind in ("skill", "agent"):
        names += [value for value in call.arguments.values() if isinstance(value, str)]
    wanted = _tool_name(name)
    if call.tool_kind == "agent" and wanted in ("task", "agent"):
        return Match.EXACT
    return _exact(any(len(other) < 200 and _tool_name(other) == wanted for other in names))


def _tool_name(name: str) -> str:
    """Without the prefix that a client gives it for its plugin or server."""
    return "".join(words(re.split(r"__|[:./]", name)[-1]))


def _file(signal: Signal, moment: Moment) -> Match:
    call, pattern = moment.event, _path_pattern(signal.value)
    reading = signal.kind == "read"
    direct = call.tool_kind in (("read",) if reading else ("write", "edit"))
    paths = [*call.paths] if direct else []
    paths += [path for run in moment.runs for path in (run.reads if reading else run.writes)]
    if any(pattern.search(path[-400:].replace("\\", "/")) for path in paths):
        return Match.EXACT if call.status != "error" or moment.runs else Match.NEAR
    name = signal.value.rpartition("/")[2] or signal.value
    scripted = any(re.match(r"python|node|ruby|.*\.", run.program) for run in moment.runs)
    return Match.NEAR if (scripted or moment.produced) and name in moment.text else Match.NONE


@lru_cache(maxsize=4096)
def _path_pattern(written: str) -> re.Pattern[str]:
    blanked = re.sub(r"\*+|YYYY|MM|DD|NNN+|\$\w+", "\0", PLACEHOLDER.sub("\0", written))
    parts = [part for part in blanked.split("/") if part not in ("", ".", "..", "~")][-2:]
    # Everything between the first blank of a name and its last is left open.
    names = [
        "[^/]*".join(map(re.escape, (part.partition("\0")[0], part.rpartition("\0")[2])))
        if "\0" in part
        else re.escape(part)
        for part in parts
    ]
    folder = f"(?:^|(?:^|/){names[0]}/)" if len(names) == 2 else "(?:^|/)"
    return re.compile(f"{folder}{''.join(names[-1:])}{'/' if written.endswith('/') else '$'}")
