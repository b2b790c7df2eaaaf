"""Commands that Claude Code runs as it loads a page, and tools that the page may not use."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import chain, islice

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Page, replacement
from skillguard.text.markdown import code_spans, line_around
from skillguard.text.words import word_set

ACCIDENTAL = Rule(
    "accidental-shell-command",
    "warning",
    "body",
    "Text that only shows an exclamation mark and a backtick is run as a command",
    "Claude Code runs what follows the two while it loads the page, also inside a code block or "
    "double backticks, and loading fails. That blocks where the page is for Claude Code. Older "
    "versions do it for inline code that ends in the mark too.",
    "Move the exclamation mark away from the backtick, or spell it out in words.",
    bad="Begin the check with `if !` and then call `flock`.",
    good="Begin the check with `if ! flock`.",
    minutes=2,
)
UNAPPROVED = Rule(
    "load-command-unapproved",
    "warning",
    "body",
    "`allowed-tools` does not cover a command that runs at load time",
    "Claude Code cannot ask at that moment, so the page fails to load for everyone whose own "
    "settings do not approve the command. Commands that only read need no approval.",
    "Add a `Bash(…)` pattern for it to `allowed-tools`.",
    bad="Open requests: !`gh pr list`",
    good="Recent work: !`git log -5`",
    minutes=2,
)
FRAGILE = Rule(
    "load-command-fragile",
    "warning",
    "body",
    "A command that runs at load time fails on ordinary input",
    "If it ends with an error, Claude Code does not load the page. Hiding the error's text does "
    "not help. Arguments are pasted in as typed, so unquoted, an apostrophe breaks the command.",
    "End it with `|| true`, and put `$ARGUMENTS` in double quotes.",
    bad="Build files: !`ls Makefile justfile 2>/dev/null`",
    good="Build files: !`ls Makefile justfile 2>/dev/null || true`",
    minutes=1,
)
NOT_LISTED = Rule(
    "tool-not-listed",
    "warning",
    "body",
    "The page tells the model to use a tool that its list of tools leaves out",
    "A subagent has only the tools in `tools`. In a skill or command, a tool outside "
    "`allowed-tools` is not approved beforehand, so an unattended run may be refused it.",
    "Add the tool to the list, or change the step.",
    bad="---\nallowed-tools: Read\n---\nSave the report with the Write tool.",
    good="---\nallowed-tools: Read, Write\n---\nSave the report with the Write tool.",
    minutes=1,
)

_READERS = word_set("""
    [ [[ test true false : echo printf pwd ls cat head tail wc grep egrep rg find cut sort uniq tr
    sed awk jq date whoami id uname hostname which type command basename dirname realpath readlink
    stat file du df diff cmp comm tree xargs cd sleep seq nl column paste tac rev ps uptime
    if then else elif fi for do done while exit
""")
_GIT_READS = word_set("""
    status log diff show branch tag remote rev-parse rev-list ls-files ls-remote ls-tree describe
    blame config shortlog stash merge-base worktree reflog grep for-each-ref cat-file
""")
_IN_LOWER_CASE = word_set("bash edit glob grep read write")
_WORD = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|\d?>&\d|&>|[^\s"'\\;&|()])++"""
_TOOL = r"(?:Web(?:Fetch|Search)|AskUserQuestion|NotebookEdit|Write|Edit|Bash|Skill|mcp__[\w-]+)"
_ORDERED_TOOL = (
    rf"\b(?:[Uu]s(?:e|ing)|[Cc]all|[Ii]nvoke|via|with) (?:the )?[`*]*({_TOOL})\b([`*]* tool\b)?"
)


def check_permissions(page: Page) -> Iterator[Finding]:
    listed = page.fields.get("tools" if page.kind == "subagent" else "allowed-tools")
    text = " ".join(map(str, listed)) if isinstance(listed, list) else str(listed or "")
    tools = re.findall(r"([^\s,(]+)(?:\(((?:[^()]|\([^()]*\))*)\))?", text)
    if tools:
        yield from _unlisted_tools(page, [name for name, _ in tools])
    if page.kind != "subagent":
        patterns = [pattern or "*" for name, pattern in tools if name in ("Bash", "*")]
        yield from _load_commands(page, patterns)
        yield from _script_commands(page, patterns)
        names = {name for name, _ in tools}
        miscased = sorted(n for n in names & _IN_LOWER_CASE if n.title() not in names)
        if miscased and page.kind == "skill" and page.profile == "claude-code":
            message = f"`allowed-tools` misses the tool `{miscased[0].title()}`: letter case counts"
            yield NOT_LISTED.at(page.path, page.frontmatter.line("allowed-tools"), message)


def _script_commands(page: Page, patterns: list[str]) -> Iterator[Finding]:
    """A pattern names a script, but fits none of the commands that run it."""
    names = {name for each in patterns for name in re.findall(r"[\w-]+\.(?:sh|py|m?js)\b", each)}
    fences = [fence for fence in page.outline.fences if names and fence.info in ("bash", "sh")]
    for name in sorted(names):
        runs = [(f, part) for f in fences if name in f.code for part in _parts(f.code)]
        runs = [(fence, part) for fence, part in runs if name in part]
        if runs and not any(_is_approved(part, patterns) for _, part in runs):
            message = f"`allowed-tools` names {quoted(name)}, but does not fit {quoted(runs[0][1])}"
            remedy = "Start the pattern as the command starts, and end it with ` *`."
            yield NOT_LISTED.at(page.path, runs[0][0].line, message, help=remedy, key=name)


def _load_commands(page: Page, patterns: list[str]) -> Iterator[Finding]:
    outline, text = page.outline, page.outline.text
    if "!`" not in text and "```!" not in text:
        return
    for span in islice((s for s in code_spans(outline.prose) if s[2][-1] == "!"), MAX_MATCHES):
        if span[2] == "!" or span[2].endswith(" !"):
            yield ACCIDENTAL.at(
                page.path,
                None,
                f"Claude Code may take the end of {quoted(span[2])} for a shell command",
                severity="info" if span[2] == "!" else None,
                span=page.span_of(span),
            )
    has_example = False
    for match in islice(_commands(text), MAX_MATCHES):
        command = text[match.start(1) : match.end(1)].strip()
        parts = _parts(command)
        refused = next((part for part in parts if not _is_approved(part, patterns)), None)
        fence = outline.fence_at(match.start())
        is_inline_example = "`` " in text[line_around(text, match.start())[0] : match.start()]
        at = page.span(text, *match.span())
        if is_inline_example or (fence and fence.info in ("markdown", "md", "yaml")):
            breaks = refused and is_inline_example and page.profile == "claude-code"
            severity: Severity = "error" if breaks else "warning"
            if is_inline_example or (refused and not has_example):
                message = f"Claude Code runs the example {quoted(command)} as a load-time command"
                yield ACCIDENTAL.at(page.path, None, message, severity=severity, span=at)
                has_example = True
            continue
        if refused:
            message = f"`allowed-tools` does not cover the load-time command {quoted(refused)}"
            yield UNAPPROVED.at(page.path, None, message, span=at)
        if "$ARGUMENTS" in re.sub(r""""[^"]*"|'[^']*'|(?s:<<.*)""", "", command):
            message = "`$ARGUMENTS` is not quoted in a load-time command"
            yield FRAGILE.at(page.path, None, message, span=at)
        elif parts and _may_fail(command, parts):
            message = f"a failing exit status of the load-time command {quoted(command)} stops it"
            end = match.start(1) + len(text[match.start(1) : match.end(1)].rstrip())
            fix = replacement(page.span(text, end, end), " || true")
            yield FRAGILE.at(page.path, None, f"{message} loading", span=at, fix=fix)


def _commands(text: str) -> Iterator[re.Match[str]]:
    """As Claude Code finds them: it passes over plain inline code, and knows no fences."""

    def hide(span: re.Match[str]) -> str:
        is_kept = text[span.start() - 1 : span.start()] in ("!", "`")
        return span[0] if is_kept else "`" + " " * (len(span[0]) - 2) + "`"

    inline = re.finditer(r"!(?<!\S!)`([^`]+)`", re.sub(r"`[^`\n]+`", hide, text))
    return chain(inline, re.finditer(r"(?s)```!\s*\n(.{1,10000}?)\n?```", text))


def _parts(command: str) -> list[str]:
    """The simple commands of a command line, without their quotes."""
    parts: list[list[str]] = [[]]
    code = re.sub(r"(?ms)^[ \t]*#[^\n]*|<<.*|\\\n", " ", command)
    for token in re.finditer(rf"({_WORD})|[;&|()\n]", code):
        if token[1] is None:
            parts.append([])
        elif parts[-1] or not re.match(r"\w+=|[{}!]$", token[1]):
            parts[-1].append(token[1].replace('"', "").replace("'", ""))
    return [" ".join(words) for words in parts if words]


def _is_approved(part: str, patterns: list[str]) -> bool:
    program, first, *_ = *part.split(" "), ""
    if program in _READERS or program[:1] in "->2" or (program == "git" and first in _GIT_READS):
        return True
    if first in ("--version", "-v") and program != "git":
        return True
    bare = re.sub(r" \d?>\S+", "", part)
    for pattern in patterns:
        wanted = re.sub("[\"']", "", pattern).replace("[", "[[]").replace(":*", " *")
        if fnmatchcase(bare, wanted) or fnmatchcase(bare + " ", wanted):
            return True
    return False


def _may_fail(command: str, parts: list[str]) -> bool:
    """Whether its own author expects it to fail: it is a test, or its errors are hidden."""
    if "||" in command or "\n" in command or ";" in command:
        return False
    deciding = parts[0] if "&&" in command and "| " not in command else parts[-1]
    is_test = "&&" in command and deciding.startswith(("test ", "[ ", "grep ", "which "))
    # Claude Code takes a search that finds nothing for a success.
    return is_test or ("2>/dev/null" in deciding and not deciding.startswith(("find ", "grep ")))


def _unlisted_tools(page: Page, listed: list[str]) -> Iterator[Finding]:
    prose, seen = page.outline.prose, set()
    for match in islice(re.finditer(_ORDERED_TOOL, prose), MAX_MATCHES):
        tool = match[1]
        is_word = tool in ("Write", "Edit", "Bash", "Skill") and not match[2]
        if is_word or tool in seen or any(_covers(entry, tool) for entry in listed):
            continue
        seen.add(tool)
        start, _ = line_around(prose, match.start())
        if not re.search(
            r"(?i)\b(?:not|never|no|avoid|without|if)\b|n't|agent|s can\b",
            prose[start : match.start()].rpartition(", ")[2],
        ):
            field = "tools" if page.kind == "subagent" else "allowed-tools"
            message = f"the page uses {quoted(tool)}, which `{field}` leaves out"
            yield NOT_LISTED.at(page.path, None, message, span=page.span_of(match, 1))


def _covers(entry: str, tool: str) -> bool:
    return fnmatchcase(tool, entry) or tool.startswith(entry + "__")
