"""Faults that show only beside the other skills."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.dialects import dialect_of

DUPLICATE_NAME = Rule(
    "duplicate-name",
    "warning",
    "frontmatter",
    "Two skills have the same name",
    "Once both are installed, one replaces the other. That blocks in one folder of Copilot, "
    "Gemini CLI or opencode, which list only one. Copies of one skill for several clients, and "
    "skills in different plugins, do not count.",
    "Rename one of them, and its folder.",
    bad="skills/backend/review/SKILL.md\nskills/finance/review/SKILL.md",
    good="skills/backend/code-review/SKILL.md\nskills/finance/invoice-review/SKILL.md",
)
RELATED_MISSING = Rule(
    "related-skill-missing",
    "warning",
    "triggers",
    "`related-skills` names a skill that does not exist",
    "The router cannot offer it. `topic`, `domain-topic` and `domain/topic` all resolve.",
    "Correct the name, or remove it.",
    bad="related-skills: coding-code-reveiw",
    good="related-skills: coding-code-review",
    minutes=2,
)
DENIED = Rule(
    "skill-denied",
    "warning",
    "frontmatter",
    "opencode's settings hide this skill",
    "A skill whose name matches a `deny` permission is never offered to the model.",
    "Allow it under `permission.skill` in opencode.json, or remove the skill.",
    bad='{"permission": {"skill": {"pdf-*": "deny"}}}',
    good='{"permission": {"skill": {"pdf-*": "allow"}}}',
)


class Identity(NamedTuple):
    """What the other skills' checks need to know of one skill."""

    name: str
    profile: str
    related: Sequence[str] = ()
    related_line: int = 1


def identity_of(skill: Skill) -> Identity:
    line = skill.frontmatter.line("metadata", "related-skills")
    return Identity(skill.name, skill.profile, skill.related_skills, line)


def collection_of(path: str) -> str:
    """The folder that a client loads this skill from, with its neighbours."""
    return f"/{path}".rpartition("/skills/")[0][1:] if "skills/" in path else ""


def check_duplicate(
    skill: Skill, namesakes: Iterable[Skill], plugins: Collection[str]
) -> Iterator[Finding]:
    home = collection_of(skill.path)
    for other in namesakes:
        elsewhere = collection_of(other.path)
        is_copy = other.description == skill.description
        if home == elsewhere or not (is_copy or home in plugins or elsewhere in plugins):
            yield DUPLICATE_NAME.at(
                skill.path,
                skill.frontmatter.line("name"),
                f"the name {quoted(skill.name)} is also used by {quoted(other.path, 200)}",
                severity=dialect_of(skill).severity("duplicate-name")
                if home == elsewhere
                else None,
                key=skill.name,
            )
            return


def known_names(names: Mapping[str, str]) -> dict[str, str]:
    """Each skill's path by every way to refer to it, given each skill's name by its path."""
    known = {name: path for path, name in reversed(list(names.items()))}
    for path, name in names.items():
        domain, topic = ("", "", *path.split("/")[:-1])[-2:]
        known.setdefault(topic, path)
        for last in (topic, name):
            known.setdefault(f"{domain}-{last}", path)
            known.setdefault(f"{domain}/{last}", path)
    return known


def check_related(path: str, identity: Identity, known: Collection[str]) -> Iterator[Finding]:
    for name in identity.related:
        if name not in known:
            message = f"the related skill {quoted(name)} does not exist"
            yield RELATED_MISSING.at(path, identity.related_line, message)


def check_permission(path: str, name: str, permissions: Mapping[str, object]) -> Iterator[Finding]:
    from fnmatch import fnmatchcase

    matching = [pattern for pattern in permissions if fnmatchcase(name, pattern)]
    if matching and permissions[matching[-1]] == "deny":
        yield DENIED.at(path, 1, f"opencode.json denies {quoted(matching[-1])}, which matches it")
