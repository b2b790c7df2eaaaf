"""List items with no verb of their own, which take their force from what they stand under."""

import re

from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.context import Context, last_sentence, title_of
from skillguard.subjects.constraints.grammar import (
    Reading,
    read_instruction,
    sentences,
    unmarked,
    with_trailing_condition,
)
from skillguard.subjects.constraints.signals import is_command, signals_in
from skillguard.subjects.constraints.vocabulary import FINITE_VERBS

_LOOKS = "check|verify|ensure|confirm|review|look for|scan for|identify|determine"
_NAMES_PARTS = re.compile(
    rf"\b(?:(?P<looks>{_LOOKS})|containing|contain|include|including|cover|capture|record|collect|"
    r"report|fill|produce|provide|placeholders|output(?= format|:)|required (?:sections|fields))"
    r"\b[^.]{0,40}:$",
    re.I,
)
_FORBIDS_PARTS = re.compile(r"(?:never|do not|don't|avoid)(?: (?!because|if|when)\w+){1,4}:", re.I)
_RULES_TITLE = re.compile(r"(?:\w+ )?(?:rules|constraints|guardrails)|remember", re.I)
_FIELD = re.compile(r"[\w /-]{1,30}(?::| [—–-]) ")
_LIMIT = re.compile(r"(?:exactly|at most|at least|no more than|max(?:imum)?|under) \d", re.I)


def item_without_verb(block: Block, sentence: str, context: Context) -> Reading | None:
    text = unmarked(sentence).rstrip(".")
    lead = last_sentence(block.leads[-1]) if block.leads else ""
    heading = title_of("".join(block.headings[-1:]))
    reviews = context.procedural or re.search("review|check", f"{heading} {text}", re.I)
    if block.checkbox or (block.numbered and text.endswith("?") and reviews):
        return Reading(f"check: {text}")
    if (part := _NAMES_PARTS.search(lead)) and (read_instruction(lead) or part.start() == 0):
        return Reading(f"{'check' if part['looks'] else 'include'}: {text}")
    if re.match(r"For each [\w ]{1,30}:$", lead) and _FIELD.match(text):
        return Reading(f"include: {text}")
    if context.procedural and (command := _bare_command(text)):
        return command
    if _LIMIT.match(text):
        return Reading(f"keep to {text[0].lower()}{text[1:]}")
    if _RULES_TITLE.fullmatch(heading) and not block.leads and (rule := _terse_rule(text)):
        return rule
    if block.numbered and text.istitle() and block.text == sentence and context.procedural:
        return read_instruction(text.capitalize())
    if block.numbered and (_is_foreign(text) or (context.procedural and _is_step(block, text))):
        return with_trailing_condition(text) if "(if " in text else Reading(text)
    return None


def forbidden_item(block: Block, sentence: str) -> Reading | None:
    """An item under a lead such as "Never commit:"."""
    lead = last_sentence(block.leads[-1]) if block.leads else ""
    order = read_instruction(lead) if _FORBIDS_PARTS.fullmatch(lead) else None
    own = read_instruction(sentence)
    if not order or not order.forbids or (own and own.forbids):
        return None
    return order._replace(behaviour=f"{order.behaviour} {unmarked(sentence).rstrip('.')}")


def _bare_command(text: str) -> Reading | None:
    """A step that is only its command: "`git push`.", or "Else `git fetch`"."""
    match = re.match(r"(Else |Otherwise,? )?`([^`]+)`(?! ?[:—–-]| \w+s\b)", text)
    if not match or not is_command(match[2]):
        return None
    reading = with_trailing_condition(f"run {text[len(match[1] or '') :]}")
    return reading._replace(condition="otherwise") if match[1] else reading


def _terse_rule(text: str) -> Reading | None:
    if re.match(r"No (?!need)\w", text):
        return with_trailing_condition(text[3:], forbids=True)
    terse = len(text.split()) <= 14 and FINITE_VERBS.isdisjoint(text.split())
    return with_trailing_condition(text) if terse and not text.endswith(":") else None


def _is_foreign(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(not letter.isascii() for letter in letters) > len(letters) / 3


def _is_step(block: Block, text: str) -> bool:
    """Not a statement, and not the mere title of the instructions that follow it."""
    said = text.lower().split()
    if FINITE_VERBS.intersection(said) or re.match(r"(?:The|An?|It|\w+[^s\W]s) ", text):
        return False
    others = (sentence for _, _, sentence in sentences(block.text))
    return (len(said) > 2 or bool(signals_in(text, False))) and not any(
        map(read_instruction, others)
    )
