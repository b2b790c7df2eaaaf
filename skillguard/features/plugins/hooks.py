"""A plugin's hooks: their shape, and whether each can work."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Severity, quoted
from skillguard.core.fix import Span
from skillguard.core.problems import BadFile
from skillguard.features.plugins.launch import check_launch, own_files, quote_root
from skillguard.features.plugins.rules import HOOK_INEFFECTIVE, HOOKS_INVALID, UNQUOTED
from skillguard.features.plugins.shapes import POSITIVE, SWITCH, TEXT, Shape, mismatches, one_of
from skillguard.features.plugins.source import Source
from skillguard.features.plugins.tool_names import miscased
from skillguard.subjects.plugins.model import Plugin, inside, mapping, texts
from skillguard.text.words import nearest, word_set

EVENTS = word_set(
    """
    SessionStart SessionEnd Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion
    PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest PermissionDenied
    PreSkillShellCommand Notification MessageDisplay SubagentStart SubagentStop TaskCreated
    TaskCompleted Stop StopFailure TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged
    WorktreeCreate WorktreeRemove PreCompact PostCompact PreModelSwitch PostModelSwitch Elicitation
    ElicitationResult
    """
)
_GEMINI_EVENTS = word_set(
    "BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection "
    "PreCompress"
)
# Claude Code drops any other broken hook, but a broken guard fails the load.
_GUARDS = ("PreToolUse", "PermissionRequest", "PreSkillShellCommand")
_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")
_HANDLERS: Mapping[str, Mapping[str, Shape]] = {
    "command": {"command!": TEXT, "args": [TEXT], "async": SWITCH},
    "http": {"url!": TEXT},
    "mcp_tool": {"server!": TEXT, "tool!": TEXT},
    "prompt": {"prompt!": TEXT},
    "agent": {"prompt!": TEXT},
}
_INPUT_VARIABLE = r"(?:CLAUDE_)?TOOL_(?:NAME|INPUT|OUTPUT|RESULT)\w*|CLAUDE_FILE_PATHS?"
_NEVER_SET = rf"\$\{{?({_INPUT_VARIABLE}|tool_input|FILE_PATH\b)"
_UNSET_IN_SCRIPT = rf"""(?:\$\{{?|environ\W(?:get\()?["']|getenv\(["']|env\.)({_INPUT_VARIABLE})"""
_READ_INPUT = "Read the JSON that the hook gets on standard input."
_LONGEST_LIKELY_TIMEOUT = 1800


def check_hook_file(plugin: Plugin, source: Source) -> Iterator[Finding]:
    value = source.value
    if not isinstance(value, dict):
        yield from mismatches(source, HOOKS_INVALID, value, {})
    elif "hooks" in value:
        yield from check_events(plugin, source, ("hooks",), value["hooks"])
        for event in sorted(EVENTS.intersection(value)):
            message = f"`{event}` stands outside `hooks`, so it never runs"
            yield source.at(HOOKS_INVALID, (event,), message, severity=_severity(plugin, event))
    elif "modules" not in value:
        severity: Severity = "error" if plugin.client == "claude-code" else "warning"
        message = "the file has no `hooks` object around its events, so none of them load"
        yield source.at(HOOKS_INVALID, (), message, severity=severity)


def check_events(plugin: Plugin, source: Source, start: Address, events: Any) -> Iterator[Finding]:
    if not isinstance(events, dict):
        yield from mismatches(source, HOOKS_INVALID, events, {}, start)
        return
    for event, groups in events.items():
        address = (*start, event)
        if plugin.client == "claude-code" and event not in EVENTS:
            is_shared = plugin.tree.lists(inside(plugin.root, "gemini-extension.json"))
            if not (is_shared and event in _GEMINI_EVENTS):
                close = nearest(event, EVENTS)
                remedy = f"Did you mean `{close}`?" if close else None
                message = f"Claude Code has no event {quoted(event)}, so these hooks never run"
                yield source.at(HOOKS_INVALID, address, message, help=remedy, severity="warning")
            continue
        severity = _severity(plugin, event)
        shape: Shape = [{"hooks!": [{}], "matcher": TEXT}]
        yield from mismatches(source, HOOKS_INVALID, groups, shape, address, severity)
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            matcher, handlers = mapping(group).get("matcher"), mapping(group).get("hooks")
            if plugin.client == "claude-code" and event in _TOOL_EVENTS:
                yield from _check_matcher(source, (*address, index, "matcher"), matcher)
            for position, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                if isinstance(handler, dict):
                    place = (*address, index, "hooks", position)
                    yield from _check_handler(plugin, source, place, event, handler)


def _severity(plugin: Plugin, event: str) -> Severity:
    return "error" if plugin.client == "claude-code" and event in _GUARDS else "warning"


def _check_matcher(source: Source, address: Address, matcher: object) -> Iterator[Finding]:
    if not isinstance(matcher, str):
        return
    said = f"the matcher {quoted(matcher)}"
    if re.fullmatch(r"(?:[A-Z]\w+\((?!\?)[^()]*[ :/][^()]*\)\|?)+", matcher) or " == " in matcher:
        message = f"{said} fits no tool: only the tool's name is matched"
        remedy = "Match the name alone, and put the condition in the hook's `if`."
        yield source.at(HOOK_INEFFECTIVE, address, message, help=remedy)
    elif matcher.count("(") - matcher.count("\\(") != matcher.count(")") - matcher.count("\\)"):
        yield source.at(HOOK_INEFFECTIVE, address, f"{said} is not a regular expression")
    elif wrong := miscased(matcher.split("|")):
        message = f"{said} misses the tool `{wrong[0]}`: letter case counts"
        yield source.at(HOOK_INEFFECTIVE, address, message)


def _check_handler(
    plugin: Plugin, source: Source, address: Address, event: str, handler: Mapping[str, Any]
) -> Iterator[Finding]:
    kind = str(handler.get("type"))
    shape = {"type!": one_of(*_HANDLERS), "timeout": POSITIVE, **_HANDLERS.get(kind, {})}
    severity = _severity(plugin, event)
    if faults := list(mismatches(source, HOOKS_INVALID, handler, shape, address, severity)):
        yield from faults
        return
    if kind == "command":
        place, command = (*address, "command"), handler["command"]
        yield from check_launch(plugin, source, place, command, handler.get("args"))
        if (
            "args" not in handler
            and not plugin.is_project
            and (mended := quote_root(command)) != command
        ):
            message = f"the plugin's root is not quoted in {quoted(command)}"
            is_json = source.path.endswith(".json")
            fix = source.replace(place, mended, "Quote it") if is_json else None
            yield source.at(UNQUOTED, place, message, fix=fix)
    if plugin.client == "claude-code":
        yield from _check_effect(plugin, source, address, event, handler)


def _check_effect(
    plugin: Plugin, source: Source, address: Address, event: str, handler: Mapping[str, Any]
) -> Iterator[Finding]:
    timeout = handler.get("timeout", 0)
    if timeout > _LONGEST_LIKELY_TIMEOUT and timeout % 1000 == 0 and not handler.get("async"):
        message = f"`timeout` counts seconds, so {timeout:g} is {timeout / 60:.0f} minutes"
        yield source.at(HOOK_INEFFECTIVE, (*address, "timeout"), message)
    if handler["type"] == "prompt":
        prompt = handler["prompt"]
        if re.search(r"""['"`](approve|block)['"`]""", prompt) and not re.search(r"\bok\b", prompt):
            message = f"the `{event}` prompt asks for `approve` or `block`, which is not read"
            remedy = 'Ask for {"ok": true} or {"ok": false, "reason": "..."}.'
            yield source.at(HOOK_INEFFECTIVE, (*address, "prompt"), message, help=remedy)
    elif handler["type"] == "command":
        command = handler["command"]
        unset = re.search(_NEVER_SET, command)
        if unset and "args" not in handler and f"{unset[1]}=" not in command:
            message = f"Claude Code does not set `${unset[1]}` for a hook"
            yield source.at(HOOK_INEFFECTIVE, (*address, "command"), message, help=_READ_INPUT)
        for path in own_files(plugin, [command, *texts(handler.get("args"))]):
            with suppress(BadFile):
                yield from _check_script(path, plugin.tree.read_text(path), command)


def _check_script(path: str, text: str, command: str) -> Iterator[Finding]:
    """Whether it takes its input, and gives its answer, as Claude Code does."""
    text = re.sub(r"(?m)^[ \t]*(?:#|//|\*).*", lambda comment: " " * len(comment[0]), text)
    faults = []
    unset = re.search(_UNSET_IN_SCRIPT, text)
    reads_input = re.search(r"(?i)stdin|\(cat\b|\bread |\(jq |Sync\(0|\bsource |\n\. ", text)
    if unset and not reads_input and f"{unset[1]}=" not in text + command:
        faults.append((unset, f"Claude Code does not set `{unset[1]}` for a hook", _READ_INPUT))
    output = re.search(r"""hookSpecificOutput\\?["']? ?: ?\{""", text)
    if output and "hookEventName" not in text:
        message = "Claude Code rejects a `hookSpecificOutput` that has no `hookEventName`"
        faults.append((output, message, "Add the event's name to it."))
    decision = re.search(r"""\{\s*\\?["']decision\\?["']: ?\\?["'](allow|deny|ask)\b""", text)
    if decision and "permissionDecision" not in text:
        message = f"Claude Code rejects the `decision` {quoted(decision[1])}"
        remedy = "Print nothing to allow. Otherwise use `block`, or `permissionDecision`."
        faults.append((decision, message, remedy))
    for match, message, remedy in faults:
        yield HOOK_INEFFECTIVE.at(
            path, None, message, help=remedy, span=Span.of(text, *match.span())
        )
