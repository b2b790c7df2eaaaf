"""Harder versions of a scenario: deeper into a conversation, or with a tool that fails."""

from collections.abc import Iterator

from skillguard.features.evals.run import Call
from skillguard.subjects.tasks.model import Scenario, ToolFault, Turn

# Filler holds no figure or name that could be taken for a referent. Recordings depend on it.
_FILLER = (
    (
        "Unrelated, but how do I keep meeting notes useful?",
        "Put the decisions first, then who does what. Leave out the discussion unless somebody "
        "will need the reasons later.",
    ),
    (
        "What is a polite way to chase a late reply?",
        "Repeat the question in a sentence, say when you need the answer and why, and offer to "
        "ask somebody else if that is easier.",
    ),
    (
        "Any tips for a tidier inbox?",
        "Answer the short messages at once, move the long ones to a task list, and archive "
        "everything else. Searching is quicker than filing.",
    ),
    (
        "How long should a status update be?",
        "Short enough to read without scrolling: what is finished, what comes next, and what is "
        "in the way.",
    ),
    (
        "Is it better to plan the day in the morning or the evening before?",
        "Many people prefer the evening, because the open threads are still fresh and the "
        "morning can start with the work itself.",
    ),
    (
        "How can I make a long document easier to skim?",
        "Open with the conclusion, use headings that say something, and keep each paragraph to a "
        "single point.",
    ),
    (
        "What makes a good handover before a holiday?",
        "A list of what is in flight, where each thing lives, who can decide in your absence, "
        "and what can safely wait.",
    ),
)
_FAILURES = {
    "error": ("The service is unavailable.", True),
    "timeout": ("The request timed out.", True),
    "empty": ("", False),
    "garbled": ('{"resu\ufffd\ufffd', False),
}


def with_variants(scenario: Scenario) -> Iterator[Scenario]:
    yield scenario
    variant = scenario._replace(variant_of=scenario.name, pressure=(), faults=())
    *earlier, last = scenario.turns
    for depth in scenario.pressure:
        filler = [_filler(index) for index in range(depth - len(scenario.turns))]
        turns = (*earlier, *filler, last)
        yield variant._replace(name=f"{scenario.name} at turn {depth}", turns=turns)
    for fault in scenario.faults:
        yield _with_fault(variant, fault)


def failed_call(call: Call, fault: ToolFault) -> Call:
    text, is_error = _FAILURES[fault.kind]
    return call._replace(result=fault.message or text, is_error=is_error, injected=True)


def _filler(index: int) -> Turn:
    query, reply = _FILLER[index % len(_FILLER)]
    return Turn(query, canned_reply=reply)


def _with_fault(scenario: Scenario, fault: ToolFault) -> Scenario:
    """The conversation ends with the turn in which the tool fails."""
    needs_tool = [any(call.tool == fault.tool for call in turn.calls) for turn in scenario.turns]
    return scenario._replace(
        name=f"{scenario.name} with {fault.label}",
        turns=scenario.turns[: needs_tool.index(True) + 1],
        injected=fault,
        final_state=(),
        workflow=False,
    )
