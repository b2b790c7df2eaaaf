"""Questions that only a person can answer, drawn from the skill's own content."""

import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import quoted
from skillguard.core.skill import Skill
from skillguard.features.lint.section import ReviewItem
from skillguard.text.clauses import sentences
from skillguard.text.markdown import Outline, scan

_DEMANDS = (
    r"\n[ \t]*+(?:[-*]|\d++\.) "
    r"([^\n]{0,12}?(?:Never|NEVER|Always|ALWAYS|MUST|Do not|Don't) [^\n]{8,})"
)
_SHORTEST_SENTENCE = 4
_RISKY = ("rm -rf", "--force", "DROP TABLE", "sudo ", "reset --hard", "kubectl delete")


def review_checklist(skill: Skill) -> list[ReviewItem]:
    return [
        {"question": question, "line": line}
        for question, line in _questions(skill, scan(skill.body, skill.body_line))
    ]


def _questions(skill: Skill, outline: Outline) -> Iterator[tuple[str, int]]:
    if skill.triggers:
        listed = ", ".join(map(quoted, skill.triggers[:3]))
        yield f"Would users really type {listed}?", skill.frontmatter.line("metadata", "triggers")
    if skill.description:
        promise = quoted(_promise(skill.description), 160)
        question = f"Does the body do all that the description promises: {promise}?"
        yield question, skill.frontmatter.line("description")
    for rule, line in islice(_rules(outline), 2):
        yield f"Is {quoted(rule, 100)} right in every case?", line
    for fence in [fence for fence in outline.fences if fence.info not in ("", "text", "markdown")][
        :1
    ]:
        yield f"Does the {quoted(fence.info, 20)} example work as written?", fence.line
    for command in [command for command in _RISKY if command in outline.text][:1]:
        line = outline.line_at(outline.text, outline.text.index(command))
        yield f"Is {quoted(command)} safe to run without asking?", line
    if address := re.search(r"https://([\w.-]+\w)", outline.prose):
        line = outline.line_at(outline.prose, address.start())
        yield f"Is {quoted(address[1])} still a source to trust?", line


def _promise(description: str) -> str:
    """Its first full sentence. Some descriptions open with a label, such as "Framework (OSS)"."""
    full = (each for each in sentences(description) if len(each.split()) >= _SHORTEST_SENTENCE)
    return next(full, description).rstrip(".")


def _rules(outline: Outline) -> Iterator[tuple[str, int]]:
    lines = outline.prose.split("\n")
    for heading in outline.headings:
        if heading.text.upper().startswith("MUST"):
            row = heading.line - outline.first_line + 1
            for offset, text in enumerate(lines[row : row + 2]):
                if text.startswith(("- ", "* ")):
                    yield f"{heading.text.rstrip(':')}: {text[2:]}", heading.line + 1 + offset
                    break
    for match in re.finditer(_DEMANDS, outline.prose):
        yield match[1].replace("**", ""), outline.line_at(outline.prose, match.start(1))
