"""An instruction as first found, before it is known to be observable."""

from dataclasses import dataclass

from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.context import Context
from skillguard.subjects.constraints.grammar import BRANCH, Reading
from skillguard.subjects.constraints.model import Kind, Signal
from skillguard.subjects.constraints.signals import signals_in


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


def candidate_from(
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
