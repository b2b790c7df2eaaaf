"""The headers of commands and subagents."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from skillguard.core.document import Document
from skillguard.core.finding import Finding, Severity, quoted
from skillguard.core.fix import Edit, Fix, Span
from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import Fault, as_list, folder_prefix
from skillguard.features.plugins.rules import COMPONENT_FIELD, COMPONENT_INVALID
from skillguard.features.plugins.shapes import (
    ANY,
    FILLED,
    TEXT,
    Kind,
    Shape,
    keys_of,
    matching,
    mismatches,
)
from skillguard.features.plugins.source import Source, unreadable
from skillguard.features.plugins.tool_names import TOOLS, miscased, not_tools
from skillguard.files.tree import Tree
from skillguard.text.words import nearest, word_set
from skillguard.workspace.frontmatter import split_frontmatter
from skillguard.workspace.skills import peek_name

Role = Literal["command", "subagent", "project command", "project subagent", "Gemini subagent"]

_OPTIONAL_TEXT = Kind("text", lambda value: not isinstance(value, dict | list))
_NAMES = Kind(
    "text or a list of text",
    lambda value: (
        value is None
        or all(isinstance(each, str) for each in (value if isinstance(value, list) else [value]))
    ),
)
_CLAUDE: Shape = {"description": _OPTIONAL_TEXT, "allowed-tools": _NAMES}
_COMMAND_FIELDS = word_set(
    "name description argument-hint arguments allowed-tools disallowed-tools model effort context "
    "agent hooks shell when_to_use disable-model-invocation user-invocable"
)
_SUBAGENT_FIELDS = word_set(
    "name description tools disallowedTools model permissionMode maxTurns skills mcpServers hooks "
    "memory background effort isolation color initialPrompt"
)
_MODELS = r"(?i)^[a-z]+(\[1m\])?$|claude|[:/$]"
"""An alias, of which there are more each year, or an id of Anthropic, a cloud or a gateway."""
_PROJECT_ONLY = ("permissionMode", "hooks", "mcpServers")
_GEMINI: Mapping[str, Shape] = {
    "name!": matching("a-z, 0-9, `-` and `_`", r"[a-z0-9_-]+"),
    "description!": FILLED,
    "tools": [Kind("a tool of Gemini CLI", lambda name: str(name).partition("(")[0] not in TOOLS)],
    **dict.fromkeys(("kind", "display_name", "model"), TEXT),
    **dict.fromkeys(("mcp_servers", "temperature", "max_turns", "timeout_mins"), ANY),
}
# When the YAML does not parse, Claude Code quotes values like these and tries again.
_MENDABLE = r"""(?m)^[A-Za-z_-]+:[ \t]+(?!".*"$|'.*'$)((?=.*(?:[{}\[\]*&#!|>%@`]|: )).+)$"""


def check_component(tree: Tree, path: str, role: Role) -> Iterator[Finding]:
    try:
        text = tree.read_text(path, MAX_SKILL_BYTES)
    except BadFile as problem:
        yield unreadable(COMPONENT_INVALID, problem)
        return
    header, body_start, faults = split_frontmatter(text, path)
    source = Source(header, text)
    fault = next((f for f in faults if f.kind not in ("comment", "duplicate-key")), None)
    if fault and fault.kind == "yaml":
        mended = re.sub(_MENDABLE, _with_quotes, text[:body_start])
        header, _, faults = split_frontmatter(mended, path)
        is_mended = role != "Gemini subagent" and all(each.kind != "yaml" for each in faults)
        yield _broken_yaml(source, fault, role, is_mended)
        if not is_mended:
            return
        source = Source(header, text)
    elif fault:
        yield from _without_header(source, fault, role)
        return
    if role == "Gemini subagent":
        yield from _check_gemini_fields(source)
    elif not path.endswith(".agent.md"):  # Copilot's have fields and tools of their own.
        yield from _check_fields(source, role)


def check_subagent_names(tree: Tree, paths: Sequence[str]) -> Iterator[Finding]:
    """Of the subagents in one folder that share a name, only one can be called."""
    first: dict[tuple[str, str], str] = {}
    for path in paths:
        name = peek_name(tree, path)
        if name and (other := first.setdefault((folder_prefix(path), name), path)) != path:
            message = f"the subagent {quoted(other)} is named {quoted(name)} too"
            yield COMPONENT_FIELD.at(path, 1, message, help="Rename one of them.")


def check_gemini_command(tree: Tree, path: str) -> Iterator[Finding]:
    import tomllib

    try:
        text = tree.read_text(path, MAX_SKILL_BYTES)
        value = tomllib.loads(text)
    except BadFile as problem:
        yield unreadable(COMPONENT_INVALID, problem)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        remedy = "Check the quotes there. Text with backslashes goes between '''."
        cause = f"the TOML does not parse: {error}"
        yield unreadable(COMPONENT_INVALID, BadFile(path, cause, remedy, line and int(line[1])))
    else:
        source = Source(Document(path, value, {}), text)
        shape = {"prompt!": TEXT, "description": TEXT}
        for finding in mismatches(source, COMPONENT_INVALID, value, shape):
            yield finding._replace(help='Write `prompt = "..."` before any [table].')


def _with_quotes(match: re.Match[str]) -> str:
    key = match[0][: match.start(1) - match.start()]
    return key + json.dumps(match[1].rstrip(), ensure_ascii=False)


def _broken_yaml(source: Source, fault: Fault, role: Role, is_mended: bool) -> Finding:
    effect = "Claude Code mends this, but other clients do not" if is_mended else "no field is read"
    severity: Severity = "warning" if is_mended or role == "Gemini subagent" else "error"
    message = f"the {role}'s frontmatter is not valid YAML ({effect}): {fault.detail}"
    fix = _quote_line(source, fault.line) if is_mended else None
    line = source.text.split("\n")[fault.line - 1 :][:1] or [""]
    span = Span(fault.line, 1, fault.line, len(line[0]) + 1)
    return COMPONENT_INVALID.at(
        source.path,
        None,
        message,
        help=fault.remedy,
        severity=severity,
        key="yaml",
        span=span,
        fix=fix,
    )


def _quote_line(source: Source, line: int) -> Fix | None:
    """Quotes the value as Claude Code does."""
    text = "".join(source.text.split("\n")[line - 1 : line])
    if (match := re.fullmatch(_MENDABLE, text)) is None:
        return None
    return Fix("Quote the value", (Edit(Span(line, 1, line, len(text) + 1), _with_quotes(match)),))


def _without_header(source: Source, fault: Fault, role: Role) -> Iterator[Finding]:
    name = source.path.rpartition("/")[2]
    if fault.kind == "missing":
        # A project's own command may be a bare prompt, and notes lie among the others.
        if role == "project command" or name[:-3].isupper() or name[0] == "_":
            return
        message = f"the {role} has no frontmatter, so nothing describes it"
    elif fault.kind == "misplaced":
        message = f"the {role}'s frontmatter starts on line {fault.detail}, so it is not read"
    else:
        message = f"the {role}'s frontmatter is never closed, so it is not read"
    yield source.at(COMPONENT_INVALID, (), message, severity="warning")._replace(key=fault.kind)


def _check_fields(source: Source, role: Role) -> Iterator[Finding]:
    fields, is_subagent = source.value, role.endswith("subagent")
    yield from mismatches(source, COMPONENT_INVALID, fields, _CLAUDE)
    required = {"project command": (), "project subagent": ("name", "description")}
    for key in required.get(role, ("description",)):
        if fields.get(key) in (None, ""):
            message = f"the {role} has no `{key}`"
            yield source.at(COMPONENT_INVALID, (), message, severity="warning")
    known = _SUBAGENT_FIELDS if is_subagent else _COMMAND_FIELDS
    limit, mistaken = ("tools", "allowed-tools") if is_subagent else ("allowed-tools", "tools")
    for key in fields:
        if key in _PROJECT_ONLY and role == "subagent":
            message = f"Claude Code ignores `{key}` in a plugin's subagent"
            remedy = "Remove it. Hooks and servers go in hooks/hooks.json and .mcp.json."
            yield source.at(COMPONENT_FIELD, (key,), message, help=remedy)
        elif key not in known:
            meant = limit if key == mistaken else nearest(key, known, 0.85)
            if meant and meant not in fields:
                message = f"a {role} has no field {quoted(key)}"
                yield source.at(COMPONENT_FIELD, (key,), message, help=f"Did you mean `{meant}`?")
    if wrong := miscased(as_list(fields.get(limit))):
        message = f"`{limit}` misses the tool `{wrong[0]}`: letter case counts"
        yield source.at(COMPONENT_FIELD, (limit,), message)
    elif is_subagent and (strangers := not_tools(as_list(fields.get(limit)))):
        message = f"Claude Code has no tool {quoted(strangers[0])}, so the subagent does not get it"
        remedy = "A program is run through `Bash`, and a server's tool is `mcp__SERVER__TOOL`."
        yield source.at(COMPONENT_FIELD, (limit,), message, help=remedy)
    model = fields.get("model")
    if isinstance(model, str) and model and not re.search(_MODELS, model):
        message = f"Claude Code has no model {quoted(model)}"
        remedy = "Write an alias such as `sonnet`, a full model id, or `inherit`."
        yield source.at(COMPONENT_FIELD, ("model",), message, help=remedy)
    if isinstance(fields.get("argument-hint"), list):
        line = source.document.line("argument-hint")
        message = "`argument-hint` is read as a list, which some clients refuse"
        fix = _quote_line(source, line)
        yield source.at(COMPONENT_FIELD, ("argument-hint",), message, help="Quote it.", fix=fix)


def _check_gemini_fields(source: Source) -> Iterator[Finding]:
    """One finding a file: a folder shared with Claude Code breaks in the same way everywhere."""
    if source.value.get("kind") == "remote":
        return
    unknown = (
        source.at(COMPONENT_INVALID, (key,), f"it has no field {quoted(key)}")
        for key in source.value
        if key not in keys_of(_GEMINI)
    )
    for finding in [*mismatches(source, COMPONENT_INVALID, source.value, _GEMINI), *unknown][:1]:
        yield finding._replace(
            severity="warning",
            message=f"Gemini CLI skips this subagent: {finding.message}",
            help="Use Gemini's fields and tools, or keep Claude Code's subagents elsewhere.",
        )
