"""An agent's run as one stream of events, whichever agent recorded it."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "user",  # What a person typed.
    "assistant",  # What the agent said.
    "thinking",
    "call",
    "result",
    "load",  # A skill became active.
    "echo",  # A skill's own text coming back. Never evidence.
    "context",  # Injected text that nobody typed: system prompts, AGENTS.md, interruptions.
    "outcome",  # Whether the task succeeded, in `status`.
]
ToolKind = Literal[
    "shell", "read", "write", "edit", "search", "web", "agent", "skill", "ask", "plan", "other"
]
Status = Literal["ok", "error", "rejected", "unfinished"]
Outcome = Literal["pass", "fail"]


class Event(NamedTuple):
    kind: Kind
    line: int = 0
    """In `source`. Several events may share a line."""
    text: str = ""
    tool: str = ""
    """As the agent names it. A result repeats its call's tool, command and paths."""
    tool_kind: ToolKind | None = None
    arguments: Mapping[str, Any] = {}
    command: str = ""
    """A shell call's command line, without any `bash -lc` wrapper."""
    paths: tuple[str, ...] = ()
    """The files that a read, write, edit or search call names; a load's folder."""
    call_id: str = ""
    status: Status = "ok"
    """A call has its result's status. A rejected call never ran; an unfinished one may have."""
    exit_code: int | None = None
    missing: bool = False
    """The content was not recorded, or only in part: what is absent from it proves nothing."""
    final: bool = False
    """Assistant text that ends the main agent's turn: the answer."""
    skill: str = ""
    """What a load or an echo is of: the path of a known SKILL.md, or else the trace's name."""
    skills: tuple[str, ...] = ()
    """The active skills, named like `skill`, the latest load last. Subagents inherit them."""
    agent: str = ""
    """Empty for the main agent."""
    session: str = ""
    """Tells apart the conversations of a file that holds several."""
    source: str = ""
    """The trace's path, or that of a subagent's own file."""
    time: str = ""


class Load(NamedTuple):
    """One activation of a skill."""

    skill: str
    source: str
    line: int
    parent: str | None
    """The skill that was loaded last before this one, in a chain."""
    drifted_lines: tuple[int, ...] | None = None
    """Lines of today's SKILL.md that the agent did not see. None if the trace has no echo."""


class TraceFault(NamedTuple):
    """Something that was skipped. The rest of the trace still counts."""

    kind: Literal["cut-off", "bad-lines", "too-large", "subagent-missing"]
    source: str
    line: int
    message: str


class TraceSummary(NamedTuple):
    path: str
    format: str
    sha256: str
    events: int
    loads: tuple[Load, ...]
    outcome: Outcome | None
    """Only where the trace says how the task went; a run that merely ended has none."""
    faults: tuple[TraceFault, ...]
    client: str = ""
    client_version: str = ""
    """Both are empty where the trace does not tell."""
