"""Reads each kind of block for the instructions in it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skillguard.subjects.constraints.attachments import (
    LONGEST_FENCE,
    command_signals,
    guarded_sample,
    with_what_follows,
)
from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.candidate import Candidate, candidate_from
from skillguard.subjects.constraints.context import (
    Context,
    context_of,
    last_sentence,
    role_of,
    title_of,
)
from skillguard.subjects.constraints.grammar import (
    BRANCH,
    Reading,
    read_instruction,
    sentences,
    unmarked,
    with_trailing_condition,
)
from skillguard.subjects.constraints.items import forbidden_item, item_without_verb
from skillguard.subjects.constraints.model import Kind
from skillguard.subjects.constraints.pseudocode import rules_in_fence
from skillguard.subjects.constraints.signals import fence_commands
from skillguard.subjects.constraints.tables import read_row

_CHECKPOINT = re.compile(r"(?:checkpoint|gate|exit criteri(?:a|on))(?: \d+)?: (.+?)\.?$", re.I)
_STEP_TITLE = re.compile(r"(?:step|phase) \w|\d+[.)] ", re.I)
_STRESSED = re.compile(r"(?:critical|important|mandatory|warning)(?: rule)?:", re.I)
_WARNS = re.compile(
    r"^\W*(?:never|do not|don't|avoid)\b(?!.*\binstead\b)|^[❌✗🚫]|\b(?:wrong|bad|mistake):$", re.I
)
_CASE = re.compile(
    r"(?!(?:wh\w+|how|is|are|do|does|did|can|could|should|has|have|will|would)\b)"
    r"([^?]{3,60})\?",
    re.I,
)
"""A case put as a question, as in "Tests fail? Fix them"."""
_MOST_SHELL_BLOCKS = 8
"""A file with more is a manual, whose blocks show what can be run and not what must be."""


def find_candidates(blocks: list[Block], in_reference: bool = False) -> Iterator[Candidate]:
    shell_blocks = sum(
        b.form == "fence" and any(fence_commands(b.language, b.text)) for b in blocks
    )
    is_manual = in_reference or shell_blocks > _MOST_SHELL_BLOCKS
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
        found = [] if block is taken else list(_in_block(block, context_of(block), is_manual))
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


def _in_block(block: Block, context: Context, is_manual: bool) -> Iterator[Candidate]:
    # A quotation in the first person is a sample of what someone says.
    is_sample = block.quoted and re.search(r"\b(?:I|me|my)\b", block.text)
    if (context.role == "background" and not _STRESSED.match(unmarked(block.text))) or is_sample:
        return
    if block.form == "fence":
        yield from _in_fence(block, context, is_manual)
    elif block.form == "row":
        if reading := read_row(block):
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
        if index == 0 and block.form == "item":
            reading = forbidden_item(block, sentence) or reading
            reading = reading or item_without_verb(block, sentence, context)
        if not reading and (case := _CASE.fullmatch(unmarked(sentence))):
            context = context._replace(condition=f"if {case[1][0].lower()}{case[1][1:]}")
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


def _in_fence(block: Block, context: Context, is_manual: bool) -> Iterator[Candidate]:
    rules = list(rules_in_fence(block))
    for rule in rules:
        found = candidate_from(block, context, rule.text, rule.reading, rule.kind)
        yield replace(found, line=rule.line, end_line=rule.end_line)
    commands = list(fence_commands(block.language, block.text))
    bundled = any("scripts/" in command for command in commands)
    meant = context.procedural or bundled or BRANCH.match(context.condition) or not is_manual
    if commands and not rules and meant and not _is_warned_against(block, context):
        reading = Reading(f"run `{commands[0]}`")
        found = candidate_from(block, context, commands[0], reading, "command")
        end_line = min(block.end_line, block.line + LONGEST_FENCE)
        yield replace(found, signals=command_signals(commands), end_line=end_line)


def _is_warned_against(fence: Block, context: Context) -> bool:
    lead = last_sentence("".join(fence.leads[-1:]))
    return context.role == "must-not" or bool(_WARNS.search(lead))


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
