"""Rules that authors set in a plain code block: numbered steps, IF lines, capitals, ticks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.grammar import (
    BRANCH,
    Reading,
    read_instruction,
    unmarked,
    with_trailing_condition,
)
from skillguard.subjects.constraints.model import Kind

_STEP = re.compile(r"(?:\d+[.)]|step \d+:|- \[ \]) ", re.I)
_GUARD = re.compile(r"(?:IF|WHEN|BEFORE|AFTER|FOR|If|When) [^:]+:")
_LAW = re.compile(r"(?:NO|NEVER|ALWAYS|DO NOT) [A-Z ,'-]{12,}")


class FencedRule(NamedTuple):
    line: int
    end_line: int
    kind: Kind
    text: str
    reading: Reading


def rules_in_fence(fence: Block) -> Iterator[FencedRule]:
    if fence.language not in ("", "text", "txt", "plaintext"):
        return
    guard, guard_line, guard_indent = "", 0, 0
    for line, written in enumerate(fence.text.split("\n"), fence.line + 1):
        text, indent = " ".join(written.split())[:600], len(written) - len(written.lstrip())
        if not text:
            continue
        if indent <= guard_indent and not _STEP.match(text):
            guard = ""
        if _GUARD.fullmatch(text):
            word, _, rest = text[:-1].partition(" ")
            guard, guard_line, guard_indent = f"{word.lower()} {rest}", line, indent
        elif reading := _read_line(text, guarded=bool(guard)):
            reading = reading._replace(condition=reading.condition or guard)
            branch = bool(BRANCH.match(reading.condition)) and not _STEP.match(text)
            start = guard_line if guard and guard_line == line - 1 else line
            kind: Kind = "branch" if branch else "step" if _STEP.match(text) else "prose"
            yield FencedRule(start, line, kind, text, reading)


def _read_line(text: str, guarded: bool) -> Reading | None:
    if _LAW.fullmatch(text):
        law = text.lower()
        if law.startswith("no "):
            return with_trailing_condition(law[3:], forbids=True)
        return read_instruction(law)
    if text.startswith("❌"):
        said = unmarked(text)
        is_rule = re.fullmatch(r'"[^"]+"|[A-Z]{2,} [\w ]+', said)
        return Reading(said, forbids=True) if is_rule else None
    if text.startswith("✅") and "→" in text:
        return read_instruction(text) or Reading(unmarked(text))
    if guarded or _STEP.match(text) or _GUARD.match(unmarked(text)):
        text = text.removeprefix("- [ ] ")
        return None if text.lower().startswith("cannot") else read_instruction(text.rstrip("?"))
    return None
