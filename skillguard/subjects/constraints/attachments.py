"""Joins an instruction to the commands, template or exact words that it introduces."""

import re
from dataclasses import replace

from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.candidate import Candidate, candidate_from
from skillguard.subjects.constraints.context import context_of, last_sentence
from skillguard.subjects.constraints.grammar import BRANCH, Reading, unmarked
from skillguard.subjects.constraints.model import Signal
from skillguard.subjects.constraints.pseudocode import rules_in_fence
from skillguard.subjects.constraints.signals import PLACEHOLDER, fence_commands, signals_in

LONGEST_FENCE = 12
"""A longer block is not counted among an instruction's lines."""
_MOST_SIGNALS = 12
_DESCRIBES = re.compile(r",[^,]*\b(?:may|might|see|get|error|like)\b[^,]*$")


def with_what_follows(candidate: Candidate, following: Block) -> Candidate | None:
    block = candidate.block
    if block.form not in ("paragraph", "item") or candidate.reading.forbids:
        return None
    if not candidate.text.endswith(last_sentence(block.text)):
        return None
    if following.form == "fence" and not any(rules_in_fence(following)):
        return _with_commands(candidate, following) or _with_template(candidate, following)
    words = " ".join(following.text.split())
    if following.form == "paragraph" and block.text.endswith(":") and words[:1] in '`"':
        signals = signals_in(f"{candidate.reading.behaviour}: {words}", False)
        if signals and re.fullmatch(r'`[^`]+`|"[^"]+"', words):
            return _joined(candidate, following, words, signals)
    return None


def _with_commands(candidate: Candidate, fence: Block) -> Candidate | None:
    commands = list(fence_commands(fence.language, fence.text))
    if not commands:
        return None
    joined = _joined(candidate, fence, f"`{commands[0]}`", command_signals(commands))
    return replace(joined, kind="command") if joined.kind == "prose" else joined


def _with_template(candidate: Candidate, fence: Block) -> Candidate | None:
    if fence.language not in ("", "markdown", "md", "text") or not candidate.text.endswith(":"):
        return None
    found = re.findall(r"(?m)^#{1,6} +(.{1,120})$", fence.text)
    titles = [title.strip() for title in found if not PLACEHOLDER.search(title)][:_MOST_SIGNALS]
    if not titles or not re.search(r"template|format|structure|order|header", candidate.text, re.I):
        return None
    signals = tuple(Signal("heading", title) for title in titles)
    return _joined(candidate, fence, ", ".join(titles), (*candidate.signals, *signals))


def _joined(
    candidate: Candidate, following: Block, shown: str, signals: tuple[Signal, ...]
) -> Candidate:
    short = following.end_line - following.line <= LONGEST_FENCE
    return replace(
        candidate,
        end_line=following.end_line if short else candidate.end_line,
        text=f"{candidate.text} {shown}",
        reading=candidate.reading._replace(behaviour=f"{candidate.reading.behaviour}: {shown}"),
        signals=signals,
    )


def guarded_sample(guard: Block, fence: Block) -> Candidate | None:
    """A line such as "If the review is right:" above a block that shows what to do or say."""
    if fence.form != "fence":
        return None
    text = last_sentence(guard.text)
    if not (BRANCH.match(text) and text.endswith(":")) or _DESCRIBES.search(text):
        return None
    context = context_of(guard)
    sample = " ".join(unmarked(fence.text.strip().partition("\n")[0]).split())[:200]
    if context.role != "none" or not sample or any(fence_commands(fence.language, fence.text)):
        return None
    reading = Reading(f"follow the form {sample}", text[0].lower() + text[1:-1])
    found = candidate_from(guard, context, f"{text} {sample}", reading, "branch")
    return replace(found, line=guard.end_line, end_line=fence.line + 1)


def command_signals(commands: list[str]) -> tuple[Signal, ...]:
    return tuple(Signal("command", command) for command in dict.fromkeys(commands[:_MOST_SIGNALS]))
