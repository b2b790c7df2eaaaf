"""The cases that a server is tested with, and what came of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from skillguard.clients.mcp.model import Answer, ClientProfile, Seed
from skillguard.subjects.checks.model import Check

SUITE_FORMAT = 1
SNAPSHOT_FORMAT = 2
"""Format 1 held tools alone."""
SNAPSHOT_FILE = "tools.json"
SNAPSHOT_MARKER = "skillguard_snapshot"
GOLDEN_MARKER = "skillguard_golden"

PathKind = Literal["valid", "invalid", "not-found"]
FlawKind = Literal[
    "expectation",
    "output-schema",
    "golden",
    "error-as-success",
    "accepted",
    "missing-text",
    "crash",
]


@dataclass(frozen=True)
class Masks:
    """What differs from run to run, and is left out of golden files."""

    fields: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()


class Reply(NamedTuple):
    """A question that the server must ask during a call, and the answer that it gets."""

    answer: Answer
    question: tuple[Check, ...] = ()


class Saving(NamedTuple):
    """Where a value for later cases is: at a dotted path, or in the text."""

    field: str = ""
    regex: str = ""


@dataclass(frozen=True)
class Case:
    name: str
    tool: str
    arguments: Mapping[str, Any]
    line: int = 1
    error: Literal["any", "invalid", "not-found"] | None = None
    """The kind of refusal that is expected, if any is."""
    text: tuple[Check, ...] = ()
    structured: Any = None
    """What `structuredContent` must hold; it may hold more."""
    golden: str | None = None
    masks: Masks = Masks()
    timeout: float | None = None
    derived: bool = False
    """A bad call made from the tool's schema."""
    code: int | None = None
    """The code of the JSON-RPC error that is expected."""
    replies: tuple[Reply, ...] = ()
    save: Mapping[str, Saving] = field(default_factory=dict)
    covers: tuple[str, ...] = ()
    """Ids of acceptance criteria."""


@dataclass(frozen=True)
class Suite:
    path: str
    snapshot: str | None = None
    cases: tuple[Case, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """Variables that name a file of the repository."""
    probe: Mapping[str, int] = field(default_factory=dict)
    """Names and patterns of the tools that may be sent bad calls, each with its line."""
    client: ClientProfile = field(default_factory=ClientProfile)
    seed: Seed = field(default_factory=Seed)


@dataclass(frozen=True)
class Flaw:
    kind: FlawKind
    text: str
    """Reads on from the name of the call."""
    certain: bool = True


@dataclass(frozen=True)
class Difference:
    """One way in which a tool changed."""

    tool: str
    subject: str
    """The parameter or result field, dotted; empty for the tool as a whole."""
    text: str
    breaking: bool
    certain: bool = True
    """False if it rests on source that could only partly be read, or has a `caveat`."""
    caveat: str = ""
    """Why callers may not notice it."""

    @property
    def name(self) -> str:
        """As `accept_breaking` spells it."""
        return f"{self.tool}.{self.subject}".rstrip(".")
