"""A recorded response to a task, and how it measures up to its skill."""

from typing import Literal, NamedTuple

Origin = Literal["file", "workspace", "trace", "recording", "task"]
Status = Literal["met", "violated", "cannot-tell"]
RequirementKind = Literal["section", "must-do", "must-not"]


class Part(NamedTuple):
    path: str
    text: str
    line: int | None = None
    """Set when the text is a value on this line of the file, not the file itself."""
    is_code: bool = False

    def line_of(self, row: int) -> int:
        return self.line or row


class Response(NamedTuple):
    origin: Origin
    parts: tuple[Part, ...]
    """Never empty. A workspace's response has one part for each file."""
    label: str = ""
    """Tells apart the responses in one file. It never holds text from a trace."""
    prompt: str = ""
    also_produced: str = ""
    """The rest of the run's prose and the files it wrote, where a required part may also be."""
    incomplete: str = ""
    """Why something that is absent from it proves nothing, if that is so."""
    unseen_lines: frozenset[int] = frozenset()
    """Lines of SKILL.md that were written after this response."""
    scripted: bool = False


class Check(NamedTuple):
    status: Status
    evidence: Literal["measured", "estimated"] = "measured"
    reason: str = ""
    found_at: tuple[str, int] | None = None


def cannot_tell(reason: str) -> Check:
    return Check("cannot-tell", reason=reason)


class Requirement(NamedTuple):
    id: str
    kind: RequirementKind
    text: str
    path: str
    line: int


class Marker(NamedTuple):
    """A sentinel or a generic phrase in a response."""

    text: str
    path: str
    line: int


class Compliance(NamedTuple):
    response: Response
    empty: bool
    checks: tuple[tuple[Requirement, Check], ...] = ()
    sentinels: tuple[Marker, ...] = ()
    generic_phrases: tuple[Marker, ...] = ()
    is_void: bool = False
    """It has no text, but is incomplete, so it shows nothing either way."""
