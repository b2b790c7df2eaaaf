"""A repository's own rules: patterns in the settings."""

from collections.abc import Iterator, Sequence
from itertools import islice

from skillguard.core.finding import Finding, quoted
from skillguard.core.problems import CannotRun
from skillguard.core.settings import HouseRule
from skillguard.core.skill import Skill
from skillguard.text.markdown import Outline

_SECONDS_PER_SKILL = 2
_MOST_MATCHES = 20


def check_house_rules(
    skill: Skill, outline: Outline, rules: Sequence[HouseRule]
) -> Iterator[Finding]:
    for house in rules:
        text, first_line, is_verbatim = _subject(skill, outline, house.where)
        matches = _search(house, text, skill.path)
        if house.required and not matches:
            yield house.rule.at(skill.path, first_line, house.message)
        for offset, matched in [] if house.required else matches:
            line = first_line + text.count("\n", 0, offset) * is_verbatim
            yield house.rule.at(skill.path, line, f"{house.message}: {quoted(matched)}")


def _subject(skill: Skill, outline: Outline, where: str) -> tuple[str, int, bool]:
    """The text, its first line, and whether its lines are the file's."""
    if where in ("name", "description"):
        return getattr(skill, where), skill.frontmatter.line(where), False
    if where == "file":
        return skill.text, 1, True
    return outline.prose if where == "prose" else outline.text, skill.body_line, True


def _search(house: HouseRule, text: str, path: str) -> list[tuple[int, str]]:
    import regex

    try:
        found = regex.finditer(house.pattern, text, regex.MULTILINE, timeout=_SECONDS_PER_SKILL)
        return [(match.start(), match[0]) for match in islice(found, _MOST_MATCHES)]
    except TimeoutError:
        raise CannotRun(
            f"the house rule '{house.id}' took over {_SECONDS_PER_SKILL} seconds on {path}",
            "Simplify its pattern: a repeat inside a repeat is the usual cause.",
        ) from None
