"""What the reader of one trace format provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from skillguard.subjects.traces.model import Event

Json = Mapping[str, Any]
Include = Callable[[str, str], Iterator[Event]]
"""From a path relative to the trace and an agent's id, to the events of that subagent's file."""


class Format(ABC):
    """Translates records. Joining results to calls, and attribution, come later and are shared."""

    name: str
    client = ""
    """The agent that writes this format, as `--agent` names it."""
    client_version = ""
    """Set by `read`, where the trace tells."""
    omits_prompt = False
    has_skill_tool = False
    """Whether the agent has a way to load a skill other than by reading it."""

    def __init__(self, path: str, include: Include) -> None:
        self.path = path
        self.include = include

    @staticmethod
    @abstractmethod
    def recognises(record: Json) -> bool: ...

    @abstractmethod
    def read(self, record: Json, line: int) -> Iterable[Event]:
        """An event that is given no line gets the record's."""

    def invoked_by(self, prompt: str) -> Iterable[str]:
        """The names in `prompt` that the agent would load as skills with no sign in the trace."""
        return ()

    def finish(self) -> Iterable[Event]:
        """Whatever was held back."""
        return ()
