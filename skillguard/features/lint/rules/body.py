"""The body's size."""

import re
from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule
from skillguard.core.skill import Skill
from skillguard.features.lint.settings import LintSettings
from skillguard.text.markdown import Outline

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


def check_body(skill: Skill, outline: Outline, settings: LintSettings) -> Iterator[Finding]:
    body = outline.text
    if len(body) < 2000 and skill.source.strip() and _is_blank(body):
        yield EMPTY.at(skill.path, max(skill.body_line - 1, 1), "the body has no instructions")
    lines = body.strip("\n").count("\n") + 1
    if lines > settings.max_body_lines:
        message = f"the body has {lines:,} lines; the advice is {settings.max_body_lines:,} at most"
        yield TOO_LONG.at(
            skill.path, skill.body_line, message, key="", magnitude=lines // 100, extent=lines
        )


def _is_blank(body: str) -> bool:
    return not re.sub(r"<!--[^>]*-->|(?m:^#.*)", "", body).strip()
