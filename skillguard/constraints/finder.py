"""Reads each kind of block for the instructions in it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillguard.constraints.attachments import (
    LONGEST_FENCE,
    command_signals,
    guarded_sample,
    with_what_follows,
)
from skillguard.constraints.blocks import Block
from skillguard.constraints.candidate import Candidate, candidate_from
from skillguard.constraints.context import Context, context_of, role_of, title_of
from skillguard.constraints.grammar import (
    BRANCH,
    Reading,
    read_instruction,
    sentences,
    unmarked,
    with_trailing_condition,
)
from skillguard.constraints.items import item_without_verb
from skillguard.constraints.pseudocode import rules_in_fence
from skillguard.constraints.signals import fence_commands
from skillguard.constraints.tables import read_row
from skillguard.model.constraint import Kind

_CHECKPOINT = re.compile(r"(?:checkpoint|gate|exit criteri(?:a|on))(?: \d+)?: (.+?)\.?$", re.I)
_STEP_TITLE = re.compile(r"(?:step|phase) \w|\d+[.)] ", re.I)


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
        introduced = previous.form in ("paragraph", "item") and previous.text.endswith(":")
        if introduced and block.form == "fence" and found and found[0].kind == "command":
            found[0] = replace(found[0], line=previous.end_line)
        elif not found and following and (guard := guarded_sample(block, following)):
            found = [guard]
        elif found and following and (joined := with_what_follows(found[-1], following)):
            found[-1], taken = joined, following
        if found:
            step = None
        yield from found
    if step:
        yield step


def _in_block(block: Block, context: Context) -> Iterator[Candidate]:
    # A quotation in the first person is a sample of what someone says.
    is_sample = block.quoted and re.search(r"\b(?:I|me|my)\b", block.text)
    if context.role == "background" or is_sample:
        return
    if block.form == "fence":
        yield from _in_fence(block, context)
    elif block.form == "row":
        if reading := read_row(block, context):
            yield candidate_from(block, context, block.text, reading, "table")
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
        if checkpoint := _CHECKPOINT.match(unmarked(sentence)):
            reading = (reading or Reading(f"check: {checkpoint[1]}"))._replace(label="checkpoint")
            context = context_of(block)
        if not reading and index == 0 and block.form == "item":
            reading = item_without_verb(block, sentence, context)
        if not reading or role_of(title_of(sentence)) in ("must-do", "must-not"):
            continue
        if index and (code := re.match(r"`[^`]+`", block.text)):  # "`x` is slow. Never use it."
            verb, _, rest = reading.behaviour.partition(" ")
            reading = reading._replace(behaviour=f"{verb} {code[0] if rest == 'it' else rest}")
        if sentence.startswith(("❌", "✗", "🚫")) and not reading.forbids:
            reading = reading._replace(forbids=True)
        found = candidate_from(block, context, sentence, reading, _kind(block, reading, context))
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
    return candidate_from(block, context, text, reading, "must-not" if forbids else "must-do")


def _in_fence(block: Block, context: Context) -> Iterator[Candidate]:
    rules = list(rules_in_fence(block))
    for rule in rules:
        found = candidate_from(block, context, rule.text, rule.reading, rule.kind)
        yield replace(found, line=rule.line, end_line=rule.end_line)
    commands = list(fence_commands(block.language, block.text))
    bundled = any("scripts/" in command for command in commands)
    if (
        commands
        and not rules
        and (context.procedural or bundled or BRANCH.match(context.condition))
    ):
        reading = Reading(f"run `{commands[0]}`")
        found = candidate_from(block, context, commands[0], reading, "command")
        end_line = min(block.end_line, block.line + LONGEST_FENCE)
        yield replace(found, signals=command_signals(commands), end_line=end_line)


def _step_title(block: Block) -> Candidate | None:
    context = context_of(block)
    reading = _STEP_TITLE.match(block.text) and read_instruction(block.text.capitalize())
    if not reading or context.role != "none":
        return None
    return candidate_from(block, context, block.text, reading, "step")


def _kind(block: Block, reading: Reading, context: Context) -> Kind:
    if block.checkbox or reading.label.lower() == "checkpoint":
        return "checkpoint"
    if BRANCH.match(reading.condition or context.condition):
        return "branch"
    return "step" if block.numbered else "prose"
