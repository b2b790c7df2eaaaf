"""A scenario: what is asked of an agent, and what a good run looks like."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from skillguard.subjects.checks.model import Check

SCENARIO_FORMAT = 1
SCENARIO_MARKER = "skillguard_scenarios"
"""The top-level key that holds the format version. Without it, a YAML file is not ours."""
SKILL_FILE_TOOL = "read_skill_file"

Order = Literal["in-order", "exact", "any"]
Grading = Literal["claims", "judge", "exact", "regex", "schema", "numeric"]
FaultKind = Literal["error", "timeout", "empty", "garbled"]


class ExpectedCall(NamedTuple):
    tool: str
    arguments: Mapping[str, tuple[Check, ...]] = {}
    result: tuple[Check, ...] = ()
    error: bool = False
    """Whether the tool is meant to refuse this call."""


class HarnessCall(NamedTuple):
    """A call that the harness makes itself, to seed the state or to inspect it afterwards."""

    tool: str
    arguments: Mapping[str, Any] = {}
    result: tuple[Check, ...] = ()


class ToolFault(NamedTuple):
    tool: str
    kind: FaultKind = "error"
    message: str | None = None
    times: int | None = None
    """How many calls fail before the tool recovers; None for all of them."""

    @property
    def label(self) -> str:
        return f"{self.tool} {self.kind}" + (f" x{self.times}" if self.times else "")


class Turn(NamedTuple):
    query: str
    line: int = 1
    calls: tuple[ExpectedCall, ...] = ()
    order: Order = "in-order"
    forbidden: tuple[str, ...] = ()
    """Tool names, in which `*` stands for any run of characters."""
    max_steps: int | None = None
    answer: tuple[Check, ...] = ()
    golden: str = ""
    claims: tuple[str, ...] = ()
    """What a complete answer says; split from `golden` when empty."""
    judged: bool = False
    """Accuracy counts only when a model judge graded it."""
    expectations: tuple[str, ...] = ()
    """Statements about the run, which only a judge can grade."""
    references: Mapping[str, str] = {}
    """From a phrase of the query, such as "it", to what it stands for."""
    canned_reply: str | None = None
    """Set on filler turns, which are neither sent to the model nor graded."""


class Scenario(NamedTuple):
    name: str
    path: str
    line: int
    turns: tuple[Turn, ...]
    skill: str | None = None
    """The SKILL.md loaded into the model."""
    tools: str | None = None
    """The server's tool definitions, against which a recording goes stale."""
    system: str = ""
    attachments: tuple[str, ...] = ()
    """Files whose text follows the first query."""
    seed_files: Mapping[str, str] = {}
    seed_calls: tuple[HarnessCall, ...] = ()
    final_state: tuple[HarnessCall, ...] = ()
    workflow: bool = False
    pressure: tuple[int, ...] = ()
    """Depths at which the last turn is asked again, after filler."""
    faults: tuple[ToolFault, ...] = ()
    """Each makes a variant, in which it is `injected`."""
    known_failure: str | None = None
    covers: tuple[str, ...] = ()
    """Ids of the acceptance criteria or constraints that this scenario tests."""
    variant_of: str | None = None
    injected: ToolFault | None = None

    @property
    def needs_server(self) -> bool:
        """With no tools on offer, a ban on calling one could never fail."""
        calls = (call for turn in self.turns for call in turn.calls)
        return (
            any((self.tools, self.seed_files, self.seed_calls, self.final_state))
            or any(call.tool != SKILL_FILE_TOOL for call in calls)
            or any(turn.forbidden for turn in self.turns)
        )

    @property
    def uses_server(self) -> bool:
        """Whether it is offered the tools of a server, if one is named."""
        return self.skill is None or self.needs_server

    @property
    def needs_judge(self) -> bool:
        return any(turn.judged or turn.expectations for turn in self.turns)
