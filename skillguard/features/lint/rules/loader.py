"""What Claude Code replaces in a page as it loads it, and what it leaves as it is."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.fix import Edit, Fix
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Bundle, Page, replacement
from skillguard.text.counter_examples import is_quoted
from skillguard.text.markdown import line_around

SUBSTITUTED = Rule(
    "argument-substituted",
    "warning",
    "body",
    "Claude Code replaces a `$1` that is not meant as an argument",
    "A dollar sign and a number becomes that word of the arguments, in code blocks too, so an awk "
    "program, a shell function or a price changes without a word. Current versions spare awk's "
    "plain `print`, and older ones do not. In a skill that asks for no arguments, only other awk "
    "programs warn.",
    "Write `$(1)` in awk and `${1}` in shell. Elsewhere, put a backslash before the dollar sign.",
    bad="Sum the column of $ARGUMENTS with `awk '{ s += $2 }'`.",
    good="Sum the column of $ARGUMENTS with `awk '{ s += $(2) }'`.",
    minutes=2,
)
PLACEHOLDER = Rule(
    "argument-placeholder",
    "warning",
    "body",
    "A placeholder does not get the argument that it is meant for",
    "Claude Code replaces `$ARGUMENTS`, and numbers the words from `$0`. Other spellings stay as "
    "they are, and `$1` is the second word.",
    "Write `$ARGUMENTS` for all of them, and `$0` for the first.",
    bad="Fill in the form at ${ARGUMENTS}.",
    good="Fill in the form at $ARGUMENTS.",
    minutes=1,
)
UNSET_VARIABLE = Rule(
    "variable-unset",
    "warning",
    "body",
    "A path starts with a variable that no client sets",
    "Claude Code replaces `${CLAUDE_SKILL_DIR}`, and in a plugin `${CLAUDE_PLUGIN_ROOT}`, only "
    "when spelt just so. They are not in the shell's environment, so any other form is empty "
    "there. A variable that the page sets or explains is left alone.",
    "Write `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PLUGIN_ROOT}`, or say how to find the folder.",
    bad="Run `ls $CLAUDE_SKILL_DIR/`.",
    good="Run `ls ${CLAUDE_SKILL_DIR}/`.",
    minutes=2,
)
AT_PATH = Rule(
    "at-path-not-loaded",
    "warning",
    "files",
    "A bundled file is named as `@path`",
    "Claude Code looks for `@path` in the user's project, not in the skill's folder, and other "
    "clients give it no meaning. The file is not loaded.",
    "Link to the file.",
    bad="Read @forms.md first.",
    good="Read [forms.md](forms.md) first.",
    minutes=1,
)
KEYWORD = Rule(
    "thinking-keyword",
    "warning",
    "body",
    "The page quotes a word that Claude Code acts on",
    "Wherever `ultrathink` stands in a skill, every use of the skill asks for the deepest "
    "reasoning. Unquoted, it is taken to be meant.",
    "Reword it, or break the word with a hyphen.",
    bad='If the user says "ultrathink", slow down.',
    good='If the user says "think harder", slow down.',
    minutes=1,
)
UNREACHABLE = Rule(
    "skill-unreachable",
    "warning",
    "frontmatter",
    "Neither the user nor the model can invoke the skill",
    "In Claude Code one field hides it from the user, and the other from the model and from other "
    "skills. Copilot still lets a skill call it by name.",
    "Remove one of the two fields.",
    bad="user-invocable: false\ndisable-model-invocation: true",
    good="user-invocable: false",
    minutes=1,
)

_POSITIONAL = r"\$(?<![\\\w]\$)(\d)(?!\w|[.,]\d)"
_MISSPELT = r"\$\{ARGUMENTS\}|\$ARGUMENT\b|\$ARGS\b|\{\{ ?(?:args|ARGUMENTS|arguments) ?\}\}"
_FOLDER_VARIABLE = (
    r"\$(\{)?((?:CLAUDE_)?(SKILL|PLUGIN)S?_(?:DIR|ROOT|PATH|HOME|BASE_DIR))(?(1)\})(?=\"?/)"
)
_OTHER_CLIENT = r"(?:^|/)(\.(?:codex|cursor|gemini|opencode)/(?:skills|commands?|agents?))/"
_PRICE = (
    r"[~<>]\$|\d(?:/(?:mo|y[er]|h[or]|day|user|seat|[GTM]B?\b)|\+| per\b|[-–]\d+\b| [mb]illion)"
)
_PLAIN_PRINT = r"awk (?:-F\S* )?'\{ ?print \$\d(?:, ?\$\d)* ?\}'"
_EXPLAINS_SYNTAX = r"\$ARGUMENTS|(?i:positional|sql)|\b(?:WHERE|VALUES|LIMIT|SET) .*\$\d"
_SHELLS = ("sh", "bash", "shell", "zsh")


def check_loader_syntax(page: Page, bundle: Bundle) -> Iterator[Finding]:
    text = page.outline.text
    if bundle.files and "@" in text:
        yield from _at_paths(page, bundle)
    if page.kind != "reference" and "${CLAUDE_" in text:
        yield from _foreign_variable(page)
    # A skill for no client in particular is installed in Claude Code as well.
    if page.kind == "reference" or page.profile not in ("claude-code", "spec"):
        return
    if "_DIR" in text or "_ROOT" in text or "_PATH" in text or "_HOME" in text:
        yield from _variables(page)
    if "allowed-tools" in page.fields or "tools" in page.fields or "!`" in text or "```!" in text:
        from skillguard.features.lint.rules.permissions import check_permissions

        yield from check_permissions(page)
    if page.kind == "subagent":
        return
    yield from _positionals(page)
    yield from _misspelt_placeholders(page)
    if "ltrathink" in text:
        for word in islice(re.finditer(r"\b[Uu]ltrathink\b", text), MAX_MATCHES):
            if is_quoted(text, *word.span()):
                message = f"{quoted(word[0])} turns on deep reasoning at every use"
                yield KEYWORD.at(page.path, None, message, span=page.span_of(word))
                break
    flags = (page.fields.get(key) for key in ("user-invocable", "disable-model-invocation"))
    if [str(flag).lower() for flag in flags] == ["false", "true"]:
        message = "with `user-invocable: false` and `disable-model-invocation: true`, nobody can"
        line = page.frontmatter.line("user-invocable")
        yield UNREACHABLE.at(page.path, line, f"{message} run it in Claude Code")


def _positionals(page: Page) -> Iterator[Finding]:
    text = page.outline.text
    # A bare page in a subfolder of `commands` is mostly one that the commands read.
    is_typed = page.kind == "command" and (
        bool(page.fields) or posixpath.dirname(page.path).endswith("commands")
    )
    takes_arguments = is_typed or "argument-hint" in page.fields or "$ARGUMENTS" in text
    meant, noted = [], False
    for match in islice(re.finditer(_POSITIONAL, text), MAX_MATCHES):
        use, portable = _other_use(page, match)
        line = text[slice(*line_around(text, match.start()))]
        if not use:
            # Such a line explains the syntax, ours or a database's.
            if not re.search(_EXPLAINS_SYNTAX, line):
                meant.append(match)
            continue
        is_spared = use == "awk program" and re.search(_PLAIN_PRINT, line)
        is_run = use == "awk program" and page.profile == "claude-code" and not is_spared
        matters = takes_arguments or is_run
        if matters or not noted:
            noted, span = True, page.span_of(match)
            who = "an older Claude Code" if is_spared else "Claude Code"
            yield SUBSTITUTED.at(
                page.path,
                None,
                f"{who} replaces {quoted(match[0])} in this {use} with an argument",
                severity=None if matters else "info",
                span=span,
                fix=replacement(span, portable or "\\" + match[0], safe=bool(portable)),
            )
    if takes_arguments and meant and min(match[1] for match in meant) == "1":
        hint = page.fields.get("argument-hint")
        words = re.findall(r"\[[^\]]*\]|<[^>]*>|\S+", hint) if isinstance(hint, str) else hint
        if not isinstance(words, list) or len(words) <= int(max(match[1] for match in meant)):
            message = "`$1` is the second word of the arguments, and nothing uses `$0`"
            yield PLACEHOLDER.at(page.path, None, message, span=page.span_of(meant[0]))


def _other_use(page: Page, match: re.Match[str]) -> tuple[str, str]:
    """What it is part of, if it is no placeholder, and a spelling that every client keeps."""
    text, fence = match.string, page.outline.fence_at(match.start())
    start, end = line_around(text, match.start())
    before = text[max(fence.start if fence else start, match.start() - 1000) : match.start()]
    if re.search(r"\bg?awk\b[^'\n]*(?:'[^'\n]?'[^'\n]*)?'[^']*\Z", before):
        return "awk program", f"$({match[1]})"
    if fence and fence.info in _SHELLS:
        if fence.code.startswith("#!") or re.search(r"\w ?\(\) *\{(?!.*\n *\})", before, re.S):
            is_literal = text.count("'", start, match.start()) % 2
            return "shell script", "" if is_literal else f"${{{match[1]}}}"
    elif fence and fence.info not in ("", "!", "text", "markdown", "md", "yaml", "json"):
        return "code", ""
    around = text[max(start, match.start() - 2) : min(end, match.end() + 10)]
    is_price = re.search(_PRICE, around)
    return "price" if is_price or (not fence and match[1] > "4") else "", ""


def _misspelt_placeholders(page: Page) -> Iterator[Finding]:
    text = page.outline.text
    if ("ARG" in text or "{{" in text) and "$ARGUMENTS" not in text and "ARGS=" not in text:
        for match in islice(re.finditer(_MISSPELT, page.outline.prose), 1):
            if page.profile == "claude-code" or "ARGUMENT" in match[0]:
                span = page.span_of(match)
                message = f"Claude Code does not replace {quoted(match[0])}"
                fix = replacement(span, "$ARGUMENTS", safe="ARGUMENT" in match[0])
                yield PLACEHOLDER.at(page.path, None, message, span=span, fix=fix)


def _variables(page: Page) -> Iterator[Finding]:
    """One finding for each spelling."""
    text = page.outline.text
    unset: dict[tuple[str, str, bool], list[re.Match[str]]] = {}
    for match in islice(re.finditer(_FOLDER_VARIABLE, text), MAX_MATCHES):
        name = match[2]
        right = "CLAUDE_SKILL_DIR" if match[3] == "SKILL" else "CLAUDE_PLUGIN_ROOT"
        # Outside a project's own folder, a marketplace elsewhere may make a plugin of it.
        has_none = right.endswith("ROOT") and page.plugin is None and ".claude/" in page.path
        if match[0] == f"${{{right}}}" and not has_none:
            continue
        fence = page.outline.fence_at(match.start())
        is_explained = re.search(rf"\b{name}\b(?!\}}?\"?/)", text)
        # Hooks and servers do get such variables.
        if is_explained or (fence and (fence.info in ("json", "yaml") or "#!" in fence.code)):
            continue
        unset.setdefault((match[0], right, has_none), []).append(match)
    for (written, right, has_none), matches in unset.items():
        spans = list(map(page.span_of, matches))
        edits = tuple(Edit(span, f"${{{right}}}") for span in spans)
        cause = "is set only in a plugin" if has_none else "is never replaced or set"
        # No shell sees the path of a page, and a model reads the variable for what it means.
        is_read = all(re.match(r"[\w./-]+\.md\b", text[m.end() : m.end() + 200]) for m in matches)
        yield UNSET_VARIABLE.at(
            page.path,
            None,
            f"{quoted(written)} {cause}",
            severity="info" if is_read and "CLAUDE" not in written else None,
            span=spans[0],
            fix=None if has_none else Fix(f"Write ${{{right}}}", edits, safe=right in written),
        )


def _foreign_variable(page: Page) -> Iterator[Finding]:
    """A copy for another client that still has Claude Code's variables."""
    text = page.outline.text
    folder = re.search(_OTHER_CLIENT, page.path)
    used = folder and re.search(r"\$\{(CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR))\}(?=\"?/)", text)
    if folder and used and not re.search(rf"\b{used[1]}\b(?!\}}?\"?/)", text):
        message = f"the client that reads {quoted(folder[1])} does not set {quoted(used[0])}"
        remedy = "Give the path from the skill's folder."
        yield UNSET_VARIABLE.at(page.path, None, message, help=remedy, span=page.span_of(used))


def _at_paths(page: Page, bundle: Bundle) -> Iterator[Finding]:
    prose = page.outline.prose
    for match in islice(re.finditer(r"@(?<![^\s`(*]@)([\w./-]+\.\w+)", prose), MAX_MATCHES):
        folders = (page.home, posixpath.dirname(page.path))
        found = [posixpath.normpath(posixpath.join(f, match[1])) in bundle.files for f in folders]
        # At the root of a repository, the skill's folder may well be the project.
        if any(found) and page.home:
            span = page.span_of(match)
            is_code = prose[match.start() - 1] == "`"
            plain = match[1] if is_code or not found[1] else f"[{match[1]}]({match[1]})"
            message = f"{quoted(match[0])} does not load the skill's file"
            yield AT_PATH.at(page.path, None, message, span=span, fix=replacement(span, plain))
