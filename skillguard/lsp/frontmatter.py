"""Help with a skill's frontmatter, and with the names of its siblings."""

import re

from lsprotocol import types

from skillguard.core.fix import Span
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.dialects import DIALECTS, dialect_of
from skillguard.lsp.buffer import Buffer
from skillguard.workspace.skills import peek_name
from skillguard.workspace.workspace import Workspace

MEANINGS = {
    "name": "What the skill is called: lower-case words and hyphens, the same as its folder.",
    "description": "What it does and when to use it. The model chooses the skill by this text.",
    "license": "The licence's name, or the bundled file that holds it.",
    "compatibility": "What it needs from its surroundings, such as programs or the network.",
    "metadata": "Your own keys and values.",
    "allowed-tools": "Tools that run without asking while it is active. It forbids none.",
    "disallowed-tools": "Tools that the model may not use while it is active.",
    "argument-hint": "Shown after its name in the slash menu. Quote it if it has brackets.",
    "arguments": "Names for its arguments, for the body to use as placeholders.",
    "user-invocable": "With false, it is left out of the slash menu.",
    "disable-model-invocation": "With true, the model is not shown it, and only a user can run it.",
    "when_to_use": "Listed after the description, and cut with it.",
    "context": "With `fork`, it runs in a subagent.",
    "agent": "The kind of subagent that runs it, with `context: fork`.",
    "background": "Whether that subagent runs in the background.",
    "model": "The model to use while it is active.",
    "effort": "How hard the model thinks while it is active.",
    "hooks": "Hooks that apply while it is active.",
    "paths": "Patterns of files. It is offered only once the agent works on one of them.",
    "shell": "The shell for commands that run as it loads.",
    "icon": "The icon shown beside its name.",
    "color": "The colour of its icon.",
}


def field_at(buffer: Buffer, skill: Skill, position: types.Position) -> str | None:
    """Markdown about the top-level key under the cursor."""
    key = re.match(r"[\w-]+(?=:)", buffer.line(position.line + 1))
    if not (key and _in_frontmatter(buffer, position)) or len(buffer.before(position)) > key.end():
        return None
    return _about(key[0], skill)


def completions(
    buffer: Buffer, workspace: Workspace, position: types.Position
) -> list[types.CompletionItem]:
    typed = buffer.before(position)
    word = re.split(r"[^\w-]", typed)[-1]
    start = len(typed) - len(word)
    span = Span(position.line + 1, start + 1, position.line + 1, len(typed) + 1)
    place, owner = buffer.range_of(span), workspace.owner(buffer.path)
    if owner == buffer.path and _in_frontmatter(buffer, position):
        if not start:
            return _keys(workspace.skill(owner), place)
        if not _in_related_skills(buffer, position):
            return []
    elif not (
        buffer.path.lower().endswith(".md") and re.search(r"(?<![\w./])[/`$]$", typed[:start])
    ):
        return []
    return _siblings(workspace, owner, place) if owner else []


def _keys(skill: Skill, place: types.Range) -> list[types.CompletionItem]:
    return [
        types.CompletionItem(
            key,
            kind=types.CompletionItemKind.Field,
            documentation=types.MarkupContent(types.MarkupKind.Markdown, _about(key, skill)),
            text_edit=types.TextEdit(place, f"{key}: "),
        )
        for key in sorted(dialect_of(skill).fields - skill.fields.keys())
    ]


def _siblings(workspace: Workspace, owner: str, place: types.Range) -> list[types.CompletionItem]:
    paths = {
        peek_name(workspace.tree, path) or path.rpartition("/")[0].rpartition("/")[2]: path
        for path in workspace.all_skill_paths
        if path != owner
    }
    kind = types.CompletionItemKind.Reference
    return [
        types.CompletionItem(name, kind=kind, detail=path, text_edit=types.TextEdit(place, name))
        for name, path in sorted(paths.items())
    ]


def _about(key: str, skill: Skill) -> str:
    dialect = dialect_of(skill)
    readers = [each.client for each in DIALECTS.values() if key in each.fields]
    if key in dialect.fields:
        standing = f"It is a field of {dialect.client}, which this skill is checked for."
    else:
        standing = f"It is not a field of {dialect.client}, which this skill is checked for."
        standing += f" It is one of {', '.join(readers)}." if readers else ""
    return "\n\n".join(filter(None, (f"`{key}`", MEANINGS.get(key), standing)))


def _in_frontmatter(buffer: Buffer, position: types.Position) -> bool:
    """By the dashes alone, since half-typed YAML does not parse."""
    above = [line.strip("\ufeff \t") for line in buffer.lines[: position.line]]
    return above[:1] == ["---"] and "---" not in above[1:]


def _in_related_skills(buffer: Buffer, position: types.Position) -> bool:
    keys = (re.match(r" *([\w-]+):", line) for line in buffer.lines[position.line :: -1])
    return next((key[1] for key in keys if key), "") == "related-skills"
