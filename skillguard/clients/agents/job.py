"""What an agent is asked to do, and what came of it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from skillguard.subjects.traces.model import Event

Access = Literal[
    "none",  # It only answers.
    "skills",  # It may load skills, and change nothing.
    "sandbox",  # Shell and writes, confined to the run's own folders.
    "unconfined",  # Shell and writes, with the user's rights.
]
Limit = Literal["turns", "time", "cost"]
FaultKind = Literal["login", "rate-limit", "permission", "cut-off", "set-up", "client"]


class Offer(NamedTuple):
    """A skill or a plugin to install."""

    name: str
    """The name of its folder."""
    files: Mapping[str, bytes]
    is_plugin: bool = False


def files_in(folder: str, offers: Iterable[Offer]) -> dict[str, bytes]:
    return {
        f"{folder}/{one.name}/{path}": data for one in offers for path, data in one.files.items()
    }


class Limits(NamedTuple):
    turns: int = 30
    seconds: float = 600
    dollars: float | None = None
    """Only a client whose adapter has `reports_cost` can be held to it."""


class Job(NamedTuple):
    prompt: str
    offers: Sequence[Offer] = ()
    files: Mapping[str, bytes] = {}
    """By their path in the project."""
    set_up: str = ""
    """A bash script to run in the project first, confined as the agent is."""
    access: Access = "sandbox"
    model: str = ""
    base_url: str | None = None
    limits: Limits = Limits()
    hidden: Sequence[str] = ()
    """Folders that the sandbox must not show, besides the current repository and the home."""
    system_prompt: str = ""
    withheld_tools: Sequence[str] = ()
    """Like `system_prompt`, which is added to the client's own, for Claude Code alone."""

    @property
    def skill_names(self) -> set[str]:
        """By their folders."""
        paths = files_in("", self.offers)
        return {path.split("/")[-2] for path in paths if path.endswith("/SKILL.md")}


class Fault(NamedTuple):
    """The harness failed, so the run says nothing about a skill."""

    kind: FaultKind
    cause: str
    remedy: str


class Run(NamedTuple):
    events: Sequence[Event]
    answer: str
    fault: Fault | None
    stopped_by: Limit | None
    """What happened until then is a result, and not a fault."""
    model: str
    """As the client reported it, or else as asked for."""
    turns: int
    input_tokens: int | None
    """Cached ones too."""
    output_tokens: int | None
    dollars: float | None
    seconds: float
    project: str
    """As the agent left it. Like `root`, it is removed when the `with` block ends."""
    root: str
    """Holds the project, the home and the plugins: the prefix to scrub from a recording."""
    version: str = ""
    """The client's."""
    offered: Sequence[str] | None = None
    """The skills that the client said it had, if it said."""
