"""Reads a table row as an instruction, when its table is one that decides something."""

import re

from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.grammar import BRANCH, Reading, masked, read_instruction

_SITUATION = re.compile(
    r"\b(?:if|when|condition|situation|scenario|symptom|problem|issue|error|case|mistake|claim|"
    r"signal|user|request|status|state|result|finding|failure|intent)s?\b",
    re.I,
)
_ACTION = re.compile(
    r"\b(?:action|then|do|fix|solution|response|requires|resolution|remedy|next step|handling|"
    r"behaviou?r|run|recovery|workaround|rule|instruction)s?\b",
    re.I,
)
_COMMAND = re.compile(r"commands?|scripts?|run", re.I)
_STEP = re.compile(r"(?:step|phase) \d|\d+[.)] ", re.I)


def read_row(row: Block) -> Reading | None:
    if len(row.cells) < 2:
        return None
    (title, first), *others = row.cells
    in_step = any(_STEP.match(heading) for heading in row.headings[-1:])
    if in_step and re.fullmatch(r"flags?|options?|arguments?", title, re.I):
        return None if "optional" in row.text.lower() else Reading(f"pass {first}")
    command = next((value for column, value in others if _COMMAND.fullmatch(column)), "")
    if command.startswith("`") and read_instruction(first):
        return Reading(f"run {command}", f"to {first[0].lower()}{first[1:]}")
    action = next((value for column, value in others if _ACTION.search(column)), "")
    if not first or not any(map(str.isalpha, action)):
        return None
    reading = read_instruction(action)
    if not _SITUATION.search(title):
        decides = reading and len(row.cells) == 2
        return (
            reading._replace(condition=reading.condition or f"for {first}")
            if reading and decides
            else None
        )
    states = re.search(r"[<>≠=]| (?:is|are) ", masked(action))
    if states and not reading:
        return None
    condition = first if BRANCH.match(first) else f"if {first}"
    if title.lower() == "claim":
        condition = f"if claiming {first}"
    return (reading or Reading(action))._replace(condition=condition)
