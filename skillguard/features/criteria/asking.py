"""Asks a model for one requirement's scenarios, and again when the reply cannot be used."""

from skillguard.clients.models.chat import ChatRequest, Message, prompt
from skillguard.clients.models.models import Asker
from skillguard.features.criteria.proposal import Proposal
from skillguard.features.criteria.reply import REPLY_SCHEMA, Unusable, read_reply
from skillguard.features.criteria.requirement import Requirement

RETRIES = 2
_ECHOED_LENGTH = 2000


def ask_for_scenarios(
    asker: Asker, requirement: Requirement, text: str, max_tokens: int, again: bool
) -> Proposal:
    """Replays the latest recorded answer, unless asked `again`. Raises NotRecorded."""
    request = ChatRequest(
        prompt(text),
        parameters={"max_tokens": max_tokens, "json": REPLY_SCHEMA},
        about={"requirement": requirement.id},
    )
    runs = 0
    while asker.recorded(request._replace(run=runs + 1)):
        runs += 1
    request = request._replace(run=max(runs + again, 1))
    by = asker.model
    for _ in range(1 + RETRIES):
        reply = asker.ask(request)
        by = f"{asker.model} (scripted)" if reply.scripted else asker.model
        try:
            return read_reply(reply, by)
        except Unusable as unusable:
            fault = str(unusable)
        turns = (
            Message("assistant", reply.text[:_ECHOED_LENGTH].strip() or "(nothing)"),
            Message(
                "user", f"That reply cannot be used: {fault}. Send the whole JSON object again."
            ),
        )
        request = request._replace(messages=request.messages + turns)
    last = fault.partition(";")[0]
    failure = (
        f"No usable reply in {1 + RETRIES} tries. In the last, {last}. "
        f"Write its criteria here, or ask afresh with --again --requirement {requirement.id}."
    )
    return Proposal(by=by, failure=failure)
