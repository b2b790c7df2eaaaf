"""The closed loop between a model and its tools."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from skillguard.clients.models.chat import ChatRequest, Message, Reply, ToolCall, ToolSpec
from skillguard.features.evals.run import Call, Exchange, Step
from skillguard.features.evals.variants import failed_call
from skillguard.subjects.tasks.model import Scenario, ToolFault

Execute = Callable[[Call], Call]
"""Gives the call back with its result."""


class Briefing(NamedTuple):
    """What the model is given besides the queries."""

    system: str = ""
    attachments: str = ""
    tools: tuple[ToolSpec, ...] = ()


class Conversation:
    def __init__(
        self, briefing: Briefing, ask: Callable[[ChatRequest], Reply], execute: Execute
    ) -> None:
        self._briefing = briefing
        self._ask = ask
        self._execute = execute
        self._messages = [Message("system", briefing.system)] if briefing.system else []
        self._failures = 0

    def play(self, scenario: Scenario, max_steps: int) -> tuple[Exchange, ...]:
        exchanges: list[Exchange] = []
        for turn in scenario.turns:
            if turn.canned_reply is not None:
                self._messages += (
                    Message("user", turn.query),
                    Message("assistant", turn.canned_reply),
                )
                continue
            attached = "" if exchanges else self._briefing.attachments
            self._messages.append(Message("user", f"{turn.query}\n\n{attached}".strip()))
            # The scenario's failure is meant for its last turn.
            fault = scenario.injected if turn is scenario.turns[-1] else None
            exchanges.append(self._exchange(max(max_steps, turn.max_steps or 0), fault))
        return tuple(exchanges)

    def _exchange(self, max_steps: int, fault: ToolFault | None) -> Exchange:
        steps: list[Step] = []
        while True:
            reply = self._ask(ChatRequest(tuple(self._messages), self._briefing.tools))
            if not reply.tool_calls:
                self._messages.append(Message("assistant", reply.text or "(no answer)"))
                return Exchange(tuple(steps), reply.text)
            if len(steps) == max_steps:
                self._messages.append(Message("assistant", "(no answer)"))
                return Exchange(tuple(steps), cut_off=True)
            calls = tuple(self._call(request, fault) for request in reply.tool_calls)
            self._messages += reply.message, *_results(reply.tool_calls, calls)
            steps.append(Step(calls, reply.text))

    def _call(self, request: ToolCall, fault: ToolFault | None) -> Call:
        call = Call(request.name, request.arguments, malformed=request.malformed)
        if call.malformed is not None:
            return call._replace(result="The arguments are not a JSON object.", is_error=True)
        if fault and fault.tool == call.tool and self._failures != fault.times:
            self._failures += 1
            return failed_call(call, fault)
        return self._execute(call)


def call_again(exchanges: Sequence[Exchange], execute: Execute) -> tuple[Exchange, ...]:
    """The recorded decisions, with the results that they get now."""

    def repeat(call: Call) -> Call:
        return call if call.injected or call.malformed is not None else execute(call)

    return tuple(
        exchange._replace(
            steps=tuple(Step(tuple(map(repeat, step.calls)), step.text) for step in exchange.steps)
        )
        for exchange in exchanges
    )


def _results(requests: Sequence[ToolCall], calls: Sequence[Call]) -> list[Message]:
    return [
        Message("tool", call.result, tool_call_id=request.id, is_error=call.is_error)
        for request, call in zip(requests, calls, strict=True)
    ]
