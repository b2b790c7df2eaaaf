"""What is said to a model and what it says back, whoever provides it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from skillguard.core.problems import CannotRun

Finish = Literal["stop", "tool_calls", "length", "refusal"]
State = tuple[Mapping[str, Any], ...]
"""A model's reasoning, in its provider's own form, to be sent back. Never saved, and in no key."""
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class ToolSpec(NamedTuple):
    name: str
    description: str
    input_schema: Mapping[str, Any]


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Mapping[str, Any]
    malformed: str | None = None
    """What the model wrote, when that was not a JSON object; `arguments` is then empty."""


class Message(NamedTuple):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    is_error: bool = False
    state: State = ()


class ChatRequest(NamedTuple):
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    parameters: Mapping[str, Any] = _NOTHING
    """`max_tokens`, `temperature`, `stop`, `json` (true or a schema); others go as they are."""
    run: int = 1
    """Counted from 1, so that the same question can be asked several times."""
    about: Mapping[str, Any] = _NOTHING
    """Saved beside the reply, to say what it belongs to. It is neither sent nor part of the key."""


class Reply(NamedTuple):
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    finish: Finish = "stop"
    input_tokens: int | None = None
    output_tokens: int | None = None
    scripted: bool = False
    """True when a script stood in for a model."""
    loaded_skills: tuple[str, ...] = ()
    """The skills that an agent's own CLI loaded."""
    state: State = ()
    client: str = ""
    """The agent client that gave it, where one did."""
    client_version: str = ""

    @property
    def unfinished(self) -> bool:
        """Cut off or refused, which says nothing about what was asked."""
        return self.finish in ("length", "refusal")

    @property
    def message(self) -> Message:
        """This reply as the next turn of its conversation."""
        return Message("assistant", self.text, self.tool_calls, state=self.state)


def prompt(user: str, system: str | None = None) -> tuple[Message, ...]:
    return (*([Message("system", system)] if system else []), Message("user", user))


class NotRecorded(Exception):
    """A replay, or a dry run, met a request that has no recorded answer."""

    def __init__(self, path: str | None, count: int = 1) -> None:
        super().__init__(f"{path or 'the recording'} has no answer to {count} of the requests")
        self.path = path
        self.count = count


class Unanswered(NotRecorded):
    """The model was asked, and its reply was cut off or refused. It is asked again next time."""


class CallFailed(CannotRun):
    """The model gave no answer. That is never the same as an answer of "no"."""

    def __init__(
        self, cause: str, remedy: str, *, transient: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(cause, remedy)
        self.transient = transient
        self.retry_after = retry_after


class Rejected(CallFailed):
    """The server will not take this request as it is."""

    def __init__(self, cause: str, remedy: str, said: str, finish: Finish | None) -> None:
        """With a `finish`, it is only this server's way to end a reply for that reason."""
        super().__init__(cause, remedy)
        self.said = said
        self.finish = finish


class ToolsUnsupported(CallFailed):
    """The same request without tools may be answered."""
