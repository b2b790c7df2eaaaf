"""Rules, and what they find."""

from typing import Literal, NamedTuple

from skillguard.core.fix import Fix, Span
from skillguard.core.problems import BadFile

Severity = Literal["error", "warning", "info"]
Grade = Literal["measured", "replayed", "estimated", "not-tested"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Rule(NamedTuple):
    """One kind of problem. `explain` and the rule reference are generated from these."""

    id: str
    severity: Severity
    group: str
    """The reference's heading; also selects the rule for the hook `skillguard-<group>`."""
    summary: str
    why: str
    help: str
    bad: str
    good: str
    minutes: int = 5
    """A rough guess at the effort to fix one finding."""
    blocks_when_strict: bool = False

    def at(
        self,
        path: str,
        line: int | None,
        message: str,
        *,
        help: str | None = None,
        severity: Severity | None = None,
        key: str | None = None,
        magnitude: float = 0.0,
        skill: str | None = None,
        span: Span | None = None,
        fix: Fix | None = None,
        extent: float | None = None,
    ) -> "Finding":
        return Finding(
            self,
            severity or self.severity,
            path,
            line or (span.line if span else 1),
            message,
            help or self.help,
            message if key is None else key,
            magnitude,
            skill,
            span=span,
            fix=fix,
            extent=magnitude if extent is None else extent,
        )


class Finding(NamedTuple):
    rule: Rule
    severity: Severity
    path: str
    line: int
    message: str
    """Plain text, with the user's own words between backticks: see `quoted`."""
    help: str
    key: str
    """With rule and path, what makes this the same finding in another revision."""
    magnitude: float = 0.0
    """How bad it is. The same finding with a greater magnitude counts as new."""
    skill: str | None = None
    """The SKILL.md whose verdict this decides, when `path` lies outside its folder."""
    new: bool | None = None
    span: Span | None = None
    fix: Fix | None = None
    extent: float = 0.0
    """Puts the worst of a rule's findings first. Unlike `magnitude`, it makes none of them new."""


class Gap(NamedTuple):
    """Evidence that is missing: one line in the report, and an error under --strict."""

    kind: str
    missing: str
    """Reads on from "3 skills have": "no labelled queries"."""
    command: str
    paths: tuple[str, ...]
    subject: str = "skill"
    blocks_when_strict: bool = True
    advice: str = ""
    """What to do, in a sentence, where no command does it."""


def quoted(text: object, limit: int = 80) -> str:
    """The user's text, on one line and shortened, for use in a message."""
    flat = " ".join(str(text).replace("`", "'").split())
    return f"`{shortened(flat, limit)}`"


def shortened(text: str, limit: int) -> str:
    """At most `limit` characters, the ellipsis included."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


FILE_INVALID = Rule(
    "file-invalid",
    "error",
    "files",
    "A file cannot be read, or does not have the expected shape",
    "Whatever the file was meant to test is not being tested.",
    "Correct the file as the message says.",
    bad='[{"query": "merge these PDFs", "should_trigger": true},]',
    good='[{"query": "merge these PDFs", "should_trigger": true}]',
)


def invalid_file(problem: BadFile, skill: str | None = None) -> Finding:
    return FILE_INVALID.at(
        problem.path, problem.line, problem.cause, help=problem.remedy, skill=skill
    )
