"""Answers what a server asks of its client: a user's input, a model's reply, or the roots."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import mcp_types as types

from skillguard.clients.mcp.model import Answer, Capability, Question


class Answerer:
    def __init__(self, roots: Sequence[str]) -> None:
        self._roots = roots
        self._waiting: list[Answer] = []
        self.questions: list[Question] = []

    def prepare(self, answers: Sequence[Answer]) -> None:
        """For the next call."""
        self._waiting, self.questions = list(answers), []

    def callbacks(self, capabilities: Collection[Capability]) -> dict[str, Any]:
        """The SDK declares a capability when it is given the callback."""
        every = {
            "elicitation": ("elicitation_callback", self._elicit),
            "sampling": ("sampling_callback", self._sample),
            "roots": ("list_roots_callback", self._list_roots),
        }
        return dict(every[name] for name in capabilities)

    def _next(self, kind: Capability, text: str) -> Answer | None:
        answer = next((each for each in self._waiting if each.kind == kind), None)
        if answer is not None:
            self._waiting.remove(answer)
        self.questions.append(Question(kind, text))
        return answer

    async def _elicit(self, _: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        answer = self._next("elicitation", params.message)
        if answer is None or answer.action != "accept":
            return types.ElicitResult(action=answer.action if answer else "cancel")
        is_form = params.mode != "url"
        return types.ElicitResult(action="accept", content=answer.content if is_form else None)

    async def _sample(
        self, _: object, params: types.CreateMessageRequestParams
    ) -> types.CreateMessageResult | types.ErrorData:
        blocks = (block for message in params.messages for block in message.content_as_list)
        asked = "\n".join(block.text for block in blocks if isinstance(block, types.TextContent))
        answer = self._next("sampling", asked)
        if answer is None or answer.action != "accept":
            return types.ErrorData(code=-1, message="The user rejected the sampling request")
        return types.CreateMessageResult(
            role="assistant",
            content=types.TextContent(type="text", text=answer.content),
            model="scripted",
            stop_reason="endTurn",
        )

    async def _list_roots(self, _: object) -> types.ListRootsResult:
        roots = [{"uri": Path(folder).as_uri()} for folder in self._roots]
        return types.ListRootsResult.model_validate({"roots": roots})
