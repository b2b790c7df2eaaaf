"""Reads each kind of block for the instructions in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from skillguard.constraints.blocks import Block
from skillguard.constraints.context import Context, context_of, last_sentence, role_of, title_of
from skillguard.constraints.grammar import (
    BRANCH,
    Reading,
    read_instruction,
    sentences,
    unmarked,
    with_trailing_condition,
)
from skillguard.constraints.pseudocode import rules_in_fence
from skillguard.constraints.signals import fence_commands, signals_in
from skillguard.constraints.tables import read_row
from skillguard.constraints.vocabulary import FINITE_VERBS
from skillguard.model.constraint import Kind, Signal

_LONGEST_ATTACHED_FENCE = 12
_NAMES_PARTS = re.compile(
    r"\b(?:containing|contain|include|including|check|verify|ensure|confirm|cover|capture|"
    r"record|collect|report|fill|produce|review|look for|scan for|placeholders|"
    r"required (?:sections|fields))\b[^.]{0,40}:$",
    re.I,
)
_RULES_TITLE = re.compile(r"(?:\w+ )?(?:rules|constraints|guardrails)|remember", re.I)
_STEP_TITLE = re.compile(r"(?:step|phase) \w|\d+[.)] ", re.I)


@dataclass(frozen=True)
class Candidate:
    block: Block
    line: int
    end_line: int
    kind: Kind
    text: str
    reading: Reading
    signals: tuple[Signal, ...]
    context: Context


def find_candidates(blocks: list[Block]) -> Iterator[Candidate]:
    step: Candidate | None = None
    taken: Block | None = None
    for previous, block, following in zip(
        [*blocks[:1], *blocks], blocks, [*blocks[1:], None], strict=False
    ):
        if block.form == "heading":
            # A step's title counts only when nothing under it says more.
            if step and len(block.headings) <= len(step.block.headings):
                yield step
            step = _step_title(block)
            continue
        found = [] if block is taken else list(_in_block(block, context_of(block)))
        if block.form == "fence" and found and found[0].kind == "command" and _introduces(previous):
            found[0] = replace(found[0], line=previous.end_line)
        elif not found and following and (guard := _guarded_sample(block, following)):
            found = [guard]
        elif found and following and (joined := _with_fence(found[-1], following)):
            found[-1], taken = joined, following
        if found:
            step = None
        yield from found
    if step:
        yield step


def _introduces(block: Block) -> bool:
    return block.form in ("paragraph", "item") and block.text.endswith(":")


def _in_block(block: Block, context: Context) -> Iterator[Candidate]:
    # A quotation in the first person is a sample of what someone says.
    is_sample = block.quoted and re.search(r"\b(?:I|me|my)\b", block.text)
    if context.role == "background" or is_sample:
        return
    if block.form == "fence":
        yield from _in_fence(block, context)
    elif block.form == "row":
        if reading := read_row(block, context):
            yield _candidate(block, context, block.text, reading, "table")
    else:
        yield from _in_prose(block, context)


def _in_prose(block: Block, context: Context) -> Iterator[Candidate]:
    if block.form == "item" and context.role in ("must-do", "must-not"):
        yield _listed_rule(block, context)
        return
    for index, (first, last, sentence) in enumerate(sentences(block.text)):
        if role_of(title_of(sentence.partition(":")[0])) == "background" and ":" in sentence:
            return
        reading = read_instruction(sentence)
        if not reading and index == 0 and block.form == "item":
            reading = _item_without_verb(block, sentence, context)
        if not reading or role_of(title_of(sentence)) in ("must-do", "must-not"):
            continue
        if sentence.startswith(("❌", "✗", "🚫")) and not reading.forbids:
            reading = reading._replace(forbids=True)
        found = _candidate(block, context, sentence, reading, _kind(block, reading, context))
        yield replace(found, line=block.line + first, end_line=block.line + last)
        if BRANCH.match(unmarked(sentence)):
            context = context._replace(condition=reading.condition)


def _listed_rule(block: Block, context: Context) -> Candidate:
    """An item of a MUST DO or MUST NOT list is one rule, however it is worded."""
    text = " ".join(block.text.split())
    first = next((sentence for _, _, sentence in sentences(text)), "")
    reading = read_instruction(first)
    forbids = context.role == "must-not"
    if not reading or forbids:
        written = reading if reading and reading.forbids else None
        reading = written or with_trailing_condition(unmarked(first).rstrip("."), forbids)
        occasion = re.match(r"(?:before|after|when|if) ", first, re.I)
        if not forbids and occasion and block.headings:
            # Under "When to request review", the item is the condition and the heading the act.
            act = title_of(block.headings[-1]).lower().removeprefix("when to ")
            reading = Reading(act, f"if it is {first.lower()}")
    return _candidate(block, context, text, reading, "must-not" if forbids else "must-do")


def _item_without_verb(block: Block, sentence: str, context: Context) -> Reading | None:
    text = unmarked(sentence).rstrip(".")
    lead = last_sentence(block.leads[-1]) if block.leads else ""
    asks = (
        block.numbered
        and text.endswith("?")
        and (
            context.procedural
            or "review" in "".join(block.headings[-1:]).lower()
            or "check" in text.lower()
        )
    )
    if block.checkbox or asks:
        return Reading(f"check: {text}")
    if (part := _NAMES_PARTS.search(lead)) and (read_instruction(lead) or part.start() == 0):
        looks = re.match("check|verify|ensure|confirm|review|look|scan", part[0], re.I)
        return Reading(f"{'check' if looks else 'include'}: {text}")
    if _states_rules(block) and len(block.leads) == 0 and not text.endswith(":"):
        if re.match(r"No (?!need)\w", text):
            return with_trailing_condition(text[3:], forbids=True)
        if len(text.split()) <= 14 and not FINITE_VERBS.intersection(text.split()):
            return with_trailing_condition(text)
    letters = [character for character in text if character.isalpha()]
    foreign = sum(not letter.isascii() for letter in letters) > len(letters) / 3
    if block.numbered and (foreign or (context.procedural and _is_step(block, text))):
        return Reading(text)
    return None


def _is_step(block: Block, text: str) -> bool:
    """A numbered item of a procedure that has no verb of its own, and is not a statement."""
    others = (sentence for _, _, sentence in sentences(block.text))
    said = text.lower().split()
    describes = FINITE_VERBS.intersection(said) or re.match(r"(?:The|An?|It|\w+[^s\W]s) ", text)
    return len(said) > 2 and not describes and not any(map(read_instruction, others))


def _states_rules(block: Block) -> bool:
    return bool(_RULES_TITLE.fullmatch(title_of("".join(block.headings[-1:]))))


def _in_fence(block: Block, context: Context) -> Iterator[Candidate]:
    rules = list(rules_in_fence(block))
    for rule in rules:
        found = _candidate(block, context, rule.text, rule.reading, rule.kind)
        yield replace(found, line=rule.line, end_line=rule.end_line)
    commands = list(fence_commands(block.language, block.text))
    bundled = any("scripts/" in command for command in commands)
    if (
        commands
        and not rules
        and (context.procedural or bundled or BRANCH.match(context.condition))
    ):
        reading = Reading(f"run `{commands[0]}`")
        found = _candidate(block, context, commands[0], reading, "command")
        end_line = min(block.end_line, block.line + _LONGEST_ATTACHED_FENCE)
        yield replace(found, signals=_command_signals(commands), end_line=end_line)


def _with_fence(candidate: Candidate, fence: Block) -> Candidate | None:
    """The instruction together with the commands that it introduces."""
    if fence.form != "fence" or candidate.block.form not in ("paragraph", "item"):
        return None
    commands = list(fence_commands(fence.language, fence.text))
    if not commands or candidate.reading.forbids or candidate.end_line != candidate.block.end_line:
        return None
    if any(rules_in_fence(fence)) or not candidate.text.endswith(
        last_sentence(candidate.block.text)
    ):
        return None
    behaviour = f"{candidate.reading.behaviour}: `{commands[0]}`"
    short = fence.end_line - fence.line <= _LONGEST_ATTACHED_FENCE
    return replace(
        candidate,
        end_line=fence.end_line if short else candidate.end_line,
        kind="command" if candidate.kind == "prose" else candidate.kind,
        text=f"{candidate.text} `{commands[0]}`",
        reading=candidate.reading._replace(behaviour=behaviour),
        signals=_command_signals(commands),
    )


def _guarded_sample(guard: Block, fence: Block) -> Candidate | None:
    """A line such as "If the review is right:" above a block that shows what to do or say."""
    text = last_sentence(guard.text)
    if fence.form != "fence" or not (BRANCH.match(text) and text.endswith(":")):
        return None
    context = context_of(guard)
    sample = " ".join(unmarked(fence.text.strip().partition("\n")[0]).split())[:200]
    describes = (
        re.search(r"\b(?:may|might|see|get|error|like)\b[^,]*$", text.rpartition(",")[2])
        and "," in text
    )
    if context.role != "none" or describes or not sample:
        return None
    if any(fence_commands(fence.language, fence.text)):
        return None
    reading = Reading(f"follow the form {sample}", text[0].lower() + text[1:-1])
    found = _candidate(guard, context, f"{text} {sample}", reading, "branch")
    return replace(found, line=guard.end_line, end_line=fence.line + 1)


def _command_signals(commands: list[str]) -> tuple[Signal, ...]:
    return tuple(Signal("command", command) for command in dict.fromkeys(commands[:12]))


def _step_title(block: Block) -> Candidate | None:
    context = context_of(block)
    reading = _STEP_TITLE.match(block.text) and read_instruction(block.text.capitalize())
    if not reading or context.role != "none":
        return None
    return _candidate(block, context, block.text, reading, "step")


def _kind(block: Block, reading: Reading, context: Context) -> Kind:
    if block.checkbox or reading.label.lower() == "checkpoint":
        return "checkpoint"
    if BRANCH.match(reading.condition or context.condition):
        return "branch"
    return "step" if block.numbered else "prose"


def _candidate(
    block: Block, context: Context, text: str, reading: Reading, kind: Kind
) -> Candidate:
    if BRANCH.match(context.condition) and not BRANCH.match(reading.condition):
        both = ", ".join(filter(None, (context.condition, reading.condition)))
        reading = reading._replace(condition=both)
    reading = reading._replace(condition=reading.condition or context.condition)
    signals = signals_in(reading.behaviour, reading.forbids)
    if kind == "prose" and any(signal.kind == "command" for signal in signals):
        kind = "command"
    return Candidate(block, block.line, block.end_line, kind, text, reading, signals, context)
