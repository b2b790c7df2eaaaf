"""The skill's name."""

import re
from collections.abc import Callable, Iterator

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill, ancestry
from skillguard.features.lint.rules.dialects import Dialect, dialect_of

FORMAT = Rule(
    "name-format",
    "error",
    "frontmatter",
    "The name is not in kebab-case",
    "The specification allows lower-case letters, digits and single inner hyphens. Profiles "
    "whose client accepts the name only warn. Copilot CLI drops one with a slash, a leading "
    "hyphen or a letter outside ASCII.",
    "Use lower-case letters, digits and single hyphens.",
    bad="name: PDF_Forms",
    good="name: pdf-forms",
    minutes=2,
)
MISMATCH = Rule(
    "name-mismatch",
    "error",
    "frontmatter",
    "The name differs from the folder's",
    "The specification requires it, and Copilot in VS Code is reported to skip such a skill. The "
    "command-line clients list it, so their profiles only warn, as does "
    "a skill inside another skill. There, a prefix before the folder's name is just noted. "
    "One at the root of a repository is exempt.",
    "Make the name and the folder the same.",
    bad="# pdf-forms/SKILL.md\nname: acme-pdf-forms",
    good="# pdf-forms/SKILL.md\nname: pdf-forms",
    minutes=2,
)
RESERVED = Rule(
    "name-reserved",
    "error",
    "frontmatter",
    "The name holds a word that claude.ai reserves",
    "claude.ai refuses names with `claude` or `anthropic` in them. Only its profile checks this.",
    "Rename the skill and its folder.",
    bad="name: claude-pdf-forms",
    good="name: pdf-forms",
    minutes=2,
)


def is_kebab_case(name: str) -> bool:
    return name == name.lower() and all(part.isalnum() for part in name.split("-"))


def check_name(skill: Skill, exists: Callable[[str], object]) -> Iterator[Finding]:
    declared = skill.text_field("name")
    if not declared:
        return
    name, folder = _normalised(declared), _normalised(skill.folder.rpartition("/")[2])
    line, dialect = skill.frontmatter.line("name"), dialect_of(skill)
    suggestion = "" if is_kebab_case(name) else "-".join(re.findall(r"[^\W_]+", name.lower()))
    if refusal := _refusal(declared, dialect):
        remedy = f"Write {quoted(suggestion)}." if suggestion and name.isascii() else None
        yield FORMAT.at(skill.path, line, refusal, help=remedy or "Use a-z, 0-9 and hyphens.")
    elif not is_kebab_case(name):
        yield FORMAT.at(
            skill.path,
            line,
            f"the name {quoted(declared)} is not in kebab-case",
            help=f"Write {quoted(suggestion)}." if suggestion else None,
            severity=dialect.severity("name-format"),
        )
    if folder and name != folder:
        # A folder that only holds the published files does not name the skill once installed.
        is_wrapper = folder in ("skill", "skills", "template", "src") and "/" not in skill.folder
        # One inside another skill is read through its parent, and never loaded by name.
        is_nested = any(exists(f"{above}/SKILL.md") for above in ancestry(skill.folder)[1:-1])
        severity = "warning" if is_wrapper or is_nested else dialect.severity("name-mismatch")
        # Where the client accepts it, a maker's or a parent's name in front is a choice.
        if severity == "warning" and not is_wrapper and name.endswith(f"-{folder}"):
            severity = "info"
        remedy = f"Write {quoted(f'name: {folder}')}, or rename the folder."
        yield MISMATCH.at(
            skill.path,
            line,
            f"the name {quoted(declared)} differs from its folder, {quoted(folder)}",
            help=remedy if is_kebab_case(folder) else "Rename the folder after the skill.",
            severity=severity,
            key="",
        )
    if "reserved-name" in dialect.refuses and (word := re.search("claude|anthropic", name.lower())):
        yield RESERVED.at(skill.path, line, f"claude.ai refuses a name with `{word[0]}` in it")


def _refusal(name: str, dialect: Dialect) -> str:
    if "non-ascii-name" in dialect.refuses and not name.isascii():
        return f"Anthropic's validator refuses the name {quoted(name)}, which is not ASCII"
    if "name-characters" in dialect.refuses and not re.fullmatch(r"(?a)[^\W_][\w.: -]*", name):
        return f"Copilot CLI drops a skill named {quoted(name)}"
    return ""


def _normalised(name: str) -> str:
    if name.isascii():
        return name
    from unicodedata import normalize

    return normalize("NFKC", name)
