"""The frontmatter's fields: presence, types, lengths, and those that no client knows."""

import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.core.skill import MANUAL, Skill
from skillguard.features.lint.rules.dialects import CLAUDE_CODE_FIELDS, dialect_of
from skillguard.features.lint.settings import LintSettings

MISSING = Rule(
    "field-missing",
    "error",
    "frontmatter",
    "A required field is missing or empty",
    "Most clients skip a skill without `name` or `description`. Claude Code, Codex and Copilot CLI "
    "take the name from the folder, so a plugin's skill without one only warns, as does a missing "
    "description in Claude Code.",
    "Add the field.",
    bad="name: pdf-forms",
    good="name: pdf-forms\ndescription: Fills in PDF forms. Use when given one.",
)
WRONG_TYPE = Rule(
    "field-type",
    "error",
    "frontmatter",
    "A field has the wrong type",
    "Unquoted, `502` is a number and `[file]` is a list. It is an error where a client then "
    "refuses the skill, and a warning elsewhere.",
    "Put the value in quotes.",
    bad="argument-hint: [file]",
    good='argument-hint: "[file]"',
    minutes=1,
)
TOO_LONG = Rule(
    "field-too-long",
    "error",
    "frontmatter",
    "A field is over its limit",
    "The limits are 64 characters for `name`, 1,024 for `description` and 500 for "
    "`compatibility`. Claude Code instead cuts `description` plus `when_to_use` at 1,536.",
    "Shorten it, and move the detail into the body.",
    bad="name: fill-in-every-kind-of-pdf-form-from-a-table-of-values-and-check-them",
    good="name: pdf-forms",
    minutes=10,
)
UNKNOWN = Rule(
    "unknown-field",
    "warning",
    "frontmatter",
    "The client does not know this field",
    "A misspelt field is ignored silently, and claude.ai refuses the upload.",
    "Move it under `metadata`, or list it in `lint.extra-fields`.",
    bad="user_invocable: false",
    good="user-invocable: false",
    minutes=1,
)
TAG = Rule(
    "tag-in-description",
    "warning",
    "frontmatter",
    "The description holds an XML or HTML tag",
    "It loads locally, but claude.ai and the API refuse the upload. Anthropic's validator refuses "
    "any angle bracket, which the profile `claude-ai` reports.",
    "Drop the angle brackets.",
    bad="description: Writes alt text for <img> elements. Use when given a page.",
    good="description: Writes alt text for img elements. Use when given a page.",
    minutes=1,
)

_TYPE_NAMES = {
    str: "text",
    bool: "true or false",
    int: "a number",
    float: "a number",
    list: "a list",
    dict: "a map",
}
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("name", "description", "license", "compatibility", "when_to_use"), (str,)),
    **dict.fromkeys(("argument-hint", "model", "context", "agent", "shell"), (str,)),
    **dict.fromkeys(("allowed-tools", "disallowed-tools", "arguments", "paths"), (str, list)),
    **dict.fromkeys(("disable-model-invocation", "user-invocable"), (bool,)),
    **dict.fromkeys(("metadata", "hooks"), (dict,)),
}
_REMEDIES = {
    bool: "Write true or false, without quotes.",
    dict: "Write `key: value` lines under it.",
}
_LIMITS = {"name": 64, "description": 1024, "compatibility": 500}
_CLAUDE_CODE_LISTING = 1536


def check_fields(skill: Skill, settings: LintSettings) -> Iterator[Finding]:
    yield from _presence(skill)
    if all(fault.kind != "yaml" for fault in skill.faults):  # Otherwise types are guesses.
        yield from _types(skill)
    yield from _lengths(skill)
    yield from islice(_unknown(skill, settings), MAX_MATCHES)
    if "<" in skill.description and (
        tag := re.search(r"</?[A-Za-z][^<>]{0,80}>", skill.description)
    ):
        yield TAG.at(
            skill.path,
            skill.frontmatter.line("description"),
            f"the description holds the tag {quoted(tag[0])}, which claude.ai refuses",
            severity=dialect_of(skill).severity("tag"),
            key="",
        )
    elif skill.profile == "claude-ai" and (bracket := re.search("[<>]", skill.description)):
        message = f"Anthropic's validator refuses the angle bracket `{bracket[0]}` in a description"
        line = skill.frontmatter.line("description")
        yield TAG.at(skill.path, line, message, help="Say it in words.", key="")


def _presence(skill: Skill) -> Iterator[Finding]:
    dialect = dialect_of(skill)
    for key in ("name", "description"):
        value = skill.fields.get(key)
        if value is not None and (not isinstance(value, str) or value.strip()):
            continue
        # Copilot's editor extension asks for the name that its CLI does without. Outside a
        # project's own folder, a skill for Claude Code is published, and others install it too.
        is_published = skill.profile == "claude-code" and "/." not in f"/{skill.path}"
        needs_name = "no-name" in dialect.refuses or skill.profile == "copilot" or is_published
        if key == "description" or needs_name:
            example = skill.name if key == "name" else "What it does. Use when …"
            yield MISSING.at(
                skill.path,
                skill.frontmatter.line(key) if key in skill.fields else 1,
                f"`{key}` is {'empty' if key in skill.fields else 'missing'}",
                help=f"Add {quoted(f'{key}: {example}')}.",
                severity=dialect.severity(f"no-{key}"),
                key=key,
            )


def _types(skill: Skill) -> Iterator[Finding]:
    dialect = dialect_of(skill)
    for key, value in skill.fields.items():
        expected = _TYPES.get(key)
        if expected is None or value is None or type(value) in expected:
            continue
        is_numeric = key in ("name", "description") and isinstance(value, int | float)
        yield WRONG_TYPE.at(
            skill.path,
            skill.frontmatter.line(key),
            f"`{key}` is read as {_TYPE_NAMES[type(value)]}, not {_TYPE_NAMES[expected[0]]}",
            help=_REMEDIES.get(expected[0]),
            severity=dialect.severity(f"numeric-{key}" if is_numeric else f"{key}-type"),
            key=key,
        )
    if skill.profile == "spec":
        yield from _flow_style(skill)
    if not dialect.ignores_unknown_fields:
        for key in [k for k, value in skill.metadata.items() if isinstance(value, dict | list)][:1]:
            yield WRONG_TYPE.at(
                skill.path,
                skill.frontmatter.line("metadata", key),
                f"{quoted(f'metadata.{key}')} is nested; {dialect.client} allows only text",
                help="Write it as one string.",
                severity="warning",
                key="metadata values",
            )


def _flow_style(skill: Skill) -> Iterator[Finding]:
    """No client minds, so it warns only where the specification was asked for."""
    for key in ("allowed-tools", "metadata"):
        if type(skill.fields.get(key)) in {list, dict}.intersection(_TYPES[key]):
            line = skill.frontmatter.line(key)
            if re.match(rb"[^:]+:\s*[\[{]", skill.source.split(b"\n", line)[line - 1]):
                yield WRONG_TYPE.at(
                    skill.path,
                    line,
                    f"`{key}` is written in brackets, which the specification's validator refuses",
                    help=_REMEDIES[dict] if key == "metadata" else "Separate the tools by spaces.",
                    severity="warning" if skill.is_profile_chosen else "info",
                    key=key,
                )


def _lengths(skill: Skill) -> Iterator[Finding]:
    dialect = dialect_of(skill)
    sizes = [(key, f"`{key}`", len(skill.text_field(key)), limit) for key, limit in _LIMITS.items()]
    if skill.profile == "claude-code" and skill.when_to_use:
        listed = len(skill.description) + len(skill.when_to_use)
        sizes.append(
            ("when_to_use", "`description` plus `when_to_use`", listed, _CLAUDE_CODE_LISTING)
        )
    for key, label, size, limit in sizes:
        if size > limit:
            yield TOO_LONG.at(
                skill.path,
                skill.frontmatter.line(key),
                f"{label} has {size:,} characters; the limit is {limit:,}",
                severity=dialect.severity(f"long-{key}"),
                key=key,
                magnitude=size,
            )


def _unknown(skill: Skill, settings: LintSettings) -> Iterator[Finding]:
    dialect = dialect_of(skill)
    for key in skill.fields:
        if key in dialect.fields or key in settings.extra_fields:
            continue
        if key == MANUAL and dialect.ignores_unknown_fields:
            continue  # `manual-only-ignored` says what follows from that.
        from skillguard.text.words import nearest

        severity: Severity = dialect.severity("unknown-field")
        message, remedy = f"{quoted(key)} is not a field of {dialect.client}", None
        if key in CLAUDE_CODE_FIELDS:
            close = None
            remedy = "Remove it, or use `--profile claude-code` if the skill is for that client."
        elif close := nearest(key, dialect.fields | CLAUDE_CODE_FIELDS, 0.8):
            message += f"; the nearest known one is `{close}`"
            remedy = f"Write `{close}`."
        # Only the specification's validator minds a field of the author's own.
        is_own = skill.profile == "spec" and not skill.is_profile_chosen
        if not close and (dialect.ignores_unknown_fields or is_own):
            severity = "info"
        line = skill.frontmatter.line(key)
        yield UNKNOWN.at(skill.path, line, message, help=remedy, severity=severity, key=key)
