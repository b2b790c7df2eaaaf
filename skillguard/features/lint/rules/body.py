"""The body's size and structure."""

import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.skill import Skill
from skillguard.features.lint.settings import LintSettings
from skillguard.text.markdown import Outline, code_spans

EMPTY = Rule(
    "body-empty",
    "warning",
    "body",
    "The skill has no instructions",
    "It loads, takes the request, and tells the model nothing.",
    "Write the steps below the frontmatter.",
    bad="# PDF forms",
    good="# PDF forms\n\n1. List the form's fields.\n2. Fill each one from the table.",
    minutes=30,
)
TOO_LONG = Rule(
    "body-too-long",
    "warning",
    "body",
    "The body is very long",
    "All of it enters the context each time the skill fires. The specification advises 500 lines.",
    "Move detail into files under `references/`, and link to them.",
    bad="(900 lines, with the whole API reference)",
    good="For each endpoint, see [the API reference](references/api.md).",
    minutes=30,
)
UNCLOSED_FENCE = Rule(
    "fence-unclosed",
    "warning",
    "body",
    "A code block is never closed",
    "Every instruction after it reads as code. The usual cause is a block inside another block "
    "with a fence of the same length.",
    "Close it. Around a nested block, use four backticks for the outer fence.",
    bad="```sh\nmake test\n\nThen open the report.",
    good="```sh\nmake test\n```\n\nThen open the report.",
    minutes=2,
)
SHELL_COMMAND = Rule(
    "accidental-shell-command",
    "warning",
    "body",
    "Inline code ends in an exclamation mark",
    "Claude Code runs whatever follows an exclamation mark and a backtick as a shell command "
    "while it loads the skill, and loading fails. That is reported for a mark after a space; "
    "one that stands alone is only noted.",
    "Move the exclamation mark away from the backtick, or spell it out in words.",
    bad="Begin the check with `if !` and then call `flock`.",
    good="Begin the check with `if ! flock`.",
    minutes=2,
)


def check_body(skill: Skill, outline: Outline, settings: LintSettings) -> Iterator[Finding]:
    body = outline.text
    if len(body) < 2000 and skill.source.strip() and _is_blank(body):
        yield EMPTY.at(skill.path, max(skill.body_line - 1, 1), "the body has no instructions")
    lines = body.strip("\n").count("\n") + 1
    if lines > settings.max_body_lines:
        message = f"the body has {lines:,} lines; the advice is {settings.max_body_lines:,} at most"
        yield TOO_LONG.at(skill.path, skill.body_line, message, key="", magnitude=lines // 100)
    for fence in outline.fences[-1:]:
        if not fence.closed:
            yield UNCLOSED_FENCE.at(skill.path, fence.line, "this code block is never closed")
    if skill.profile in ("claude-code", "spec") and "!`" in body:
        marked = (span for span in code_spans(outline.prose) if span[2].endswith("!"))
        for span in islice(marked, MAX_MATCHES):
            if span[2] == "!" or span[2].endswith(" !"):
                message = f"Claude Code takes the end of {quoted(span[2])} for a shell command"
                line = outline.line_at(outline.prose, span.start())
                severity: Severity = "info" if span[2] == "!" else "warning"
                yield SHELL_COMMAND.at(skill.path, line, message, severity=severity)


def _is_blank(body: str) -> bool:
    return not re.sub(r"<!--[^>]*-->|(?m:^#.*)", "", body).strip()
