"""What the model layer needs from whoever runs a model."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

from skillguard.clients.models.chat import ChatRequest, Reply, ToolCall


class Provider(Protocol):
    @property
    def model(self) -> str:
        """The name that recordings are filed under."""

    def chat(self, request: ChatRequest) -> Reply:
        """One attempt, from any thread. Raises CallFailed."""


@runtime_checkable
class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """One vector for each text, in one attempt. Raises CallFailed."""


def is_scripted(*model_names: object) -> bool:
    """A stand-in for a model says so in its name, and its recordings then say so too."""
    return any(str(name).lower().startswith("scripted") for name in model_names)


def tool_call(call_id: str, name: str, written: Any) -> ToolCall:
    """A call whose arguments came as an object or as JSON text."""
    import json

    arguments = written or {}
    try:
        if isinstance(arguments, str):
            arguments = json.loads(arguments)
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):
        arguments = None
    if isinstance(arguments, Mapping):
        return ToolCall(call_id, name, arguments)
    return ToolCall(call_id, name, {}, str(written))
