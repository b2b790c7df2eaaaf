"""Recordings that cannot do their job."""

from skillguard.core.finding import Rule

RECORDING_IGNORED = Rule(
    "recording-ignored",
    "warning",
    "files",
    "Git ignores a recording",
    "It is never committed, so CI has nothing to replay and the model calls were paid for in vain.",
    "Find the pattern with `git check-ignore -v FILE` and make an exception, or `git add -f` it.",
    bad="# .gitignore\n*.jsonl",
    good="# .gitignore\n*.jsonl\n!**/recordings/*.jsonl",
    minutes=2,
    blocks_when_strict=True,
)
