"""Asks a model for one requirement's scenarios, and again when the reply cannot be used."""

from skillguard.clients.models.chat import ChatRequest, Message, Reply, prompt
from skillguard.clients.models.models import Asker
from skillguard.features.criteria.proposal import Proposal
from skillguard.features.criteria.reply import REPLY_SCHEMA, Unusable, read_reply
from skillguard.features.criteria.requirement import Requirement

RETRIES = 2
_ECHOED_LENGTH = 2000


def ask_for_scenarios(
    asker: Asker, requirement: Requirement, text: str, max_tokens: int, again: bool
) -> Proposal:
    """Replays the latest recorded answer, unless asked `again` or it was cut off or refused.

    Raises NotRecorded.
    """
    request = ChatRequest(
        prompt(text),
        parameters={"max_tokens": max_tokens, "json": REPLY_SCHEMA},
        about={"requirement": requirement.id},
    )
    runs = 0
    while asker.last_reply(request._replace(run=runs + 1)):
        runs += 1
    proposal, reply = _converse(asker, requirement, request._replace(run=max(runs + again, 1)))
    if reply.unfinished and runs and asker.live and not again:
        return _converse(asker, requirement, request._replace(run=runs + 1))[0]
    return proposal


def _converse(
    asker: Asker, requirement: Requirement, request: ChatRequest
) -> tuple[Proposal, Reply]:
    """With the last reply."""
    for _ in range(1 + RETRIES):
        reply = asker.ask_as_is(request)
        by = f"{asker.model} (scripted)" if reply.scripted else asker.model
        try:
            return read_reply(reply, by), reply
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
    remedy = f"Write its criteria here, or ask afresh with --again --requirement {requirement.id}."
    if reply.finish == "length":
        remedy += " A higher --max-tokens gives it more room."
    failure = f"No usable reply in {1 + RETRIES} tries. In the last, {last}. {remedy}"
    return Proposal(by=by, failure=failure), reply
