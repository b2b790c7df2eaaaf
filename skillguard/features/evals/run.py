"""One run of a scenario: what the model did, and what the tools gave it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from skillguard.clients.models.chat import ToolSpec


class Call(NamedTuple):
    tool: str
    arguments: Mapping[str, Any]
    result: str = ""
    is_error: bool = False
    injected: bool = False
    """The harness made this call fail; the server never saw it."""
    malformed: str | None = None
    """What the model wrote for arguments, when that was not a JSON object."""
    crashed: bool = False
    """The error is a crash or an outage, and no refusal."""


class Step(NamedTuple):
    """One round of choosing tools and calling them."""

    calls: tuple[Call, ...]
    text: str = ""


class Exchange(NamedTuple):
    """All that followed one query."""

    steps: tuple[Step, ...] = ()
    answer: str = ""
    cut_off: bool = False
    """The model was still calling tools at the limit of steps."""

    @property
    def calls(self) -> list[Call]:
        return [call for step in self.steps for call in step.calls]


class Run(NamedTuple):
    scenario: str
    number: int
    model: str
    scripted: bool
    inputs: Mapping[str, str]
    """A digest of each thing that the model was given, by a name fit for a message."""
    exchanges: tuple[Exchange, ...]
    """One for each turn that is not filler."""
    tools: tuple[ToolSpec, ...] = ()
    final_state: tuple[Call, ...] = ()
    without_skill: bool = False

    @property
    def calls(self) -> list[Call]:
        return [call for exchange in self.exchanges for call in exchange.calls]

    @property
    def is_blank(self) -> bool:
        """All that shows of a reply whose tokens went on thinking, or that a filter removed."""
        return any(not (one.steps or one.answer or one.cut_off) for one in self.exchanges)
