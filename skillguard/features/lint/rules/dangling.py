"""Names of skills, commands, subagents, plugins and MCP tools that lead to nothing."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.fix import Span
from skillguard.features.lint.rules.page import replacement
from skillguard.text.words import nearest, word_set

if TYPE_CHECKING:
    from skillguard.features.lint.directory import Directory
    from skillguard.features.lint.use import Named, Use

UNKNOWN_NAME = Rule(
    "name-unresolved",
    "warning",
    "files",
    "A skill, command, subagent or plugin that the page names does not exist",
    "The model tries to hand over to it, and fails or guesses. A name counts when it has the "
    "prefix of a plugin of this repository, is close to a name here, was here before the "
    "change, heads an item in a list of names from here, or has a hyphen and stands in a "
    "collection of five or more. Any other is only noted.",
    "Correct the name, or say where it comes from.",
    bad="Then use the `pdf-froms` skill.",
    good="Then use the `pdf-forms` skill.",
    minutes=2,
)
UNKNOWN_TOOL = Rule(
    "mcp-tool-unresolved",
    "warning",
    "files",
    "An MCP tool that the page names is not served under that name",
    "Claude Code calls a project's tool `mcp__SERVER__TOOL`, and a plugin's "
    "`mcp__plugin_PLUGIN_SERVER__TOOL`. Any other name calls nothing and approves nothing. Only "
    "servers that this repository configures or holds are judged.",
    "Use the name that the server and its configuration give.",
    bad="Call `mcp__form__list_fields`.",
    good="Call `mcp__forms__list_fields`.",
    minutes=2,
)
NOT_CALLABLE = Rule(
    "skill-not-callable",
    "warning",
    "files",
    "The page tells the model to invoke a skill that only the user may invoke",
    "In Claude Code, `disable-model-invocation: true` also refuses calls from other skills.",
    "Remove that field, link to the skill's file, or have the user run it.",
    bad="Then invoke the `publish` skill.",
    good="Then ask the user to run `/publish`.",
)

_COLLECTION = 5
_BUILT_IN = word_set("""
    add-dir agents batch bug claude claude-api clear code-review compact config context cost debug
    deep-research doctor exit explore export fast general-purpose help hooks init login logout loop
    mcp memory model permissions plan plugin plugins pr-comments reload-plugins rename resume review
    rewind run sandbox schedule security-review settings simplify skills status statusline tasks
    todos update-config usage verify
""")


def check_uses(uses: Iterable[Use], directory: Directory) -> Iterator[Finding]:
    seen = set()
    for use in uses:
        check = {"tool": _check_tool, "plugin": _check_plugin}.get(use.kind, _check_component)
        if (finding := check(use, directory)) and (use.path, finding.key) not in seen:
            seen.add((use.path, finding.key))
            yield finding


def check_removed(path: str, text: str, removed: dict[str, Named]) -> Iterator[Finding]:
    """`removed` has the names that the base had and the head has not."""
    for name, kind in removed.items():
        if name not in text:
            continue
        word = rf"{re.escape(name)}(?![\w/:-]|\.\w)"
        noun = "(?:sub-?)?agent" if kind == "subagent" else kind
        forms = [rf"(?<=[`*]){word}(?=[`*]+ {noun}\b)", rf"(?<={kind} `){word}"]
        if kind in ("skill", "command") and name not in _BUILT_IN:
            forms.append(rf"(?<=[\s`(]/){word}")
        if re.search("[-_:]", name):  # Such a name is no ordinary word.
            forms.append(rf"(?<![\w/.:-]){word}(?= {noun}\b|\()")
            forms.append(rf"(?:(?<=[`*\"(])|(?<=__)){word}(?=[`*\"()])")
        if match := re.search("|".join(forms), text):
            yield (UNKNOWN_TOOL if kind == "tool" else UNKNOWN_NAME).at(
                path,
                None,
                f"this change removes or renames the {kind} {quoted(name)}, which is still named",
                key=name,
                span=Span.of(text, *match.span()),
            )


def _check_component(use: Use, directory: Directory) -> Finding | None:
    name = use.name
    if name in directory.components:
        if use.is_call and use.kind == "subagent" and (full := directory.full_name(name)):
            message = f"Claude Code finds a plugin's subagent {quoted(name)} only with its prefix"
            return None if name in _BUILT_IN else _unknown(use, message, full)
        if use.is_call and directory.is_for_users_only(name, use.path):
            message = f"{quoted(name)} has `disable-model-invocation: true`, so this call fails"
            return NOT_CALLABLE.at(use.path, None, message, span=use.span)
        return None
    plugin, colon, last = name.partition(":")
    if colon:
        if plugin not in directory.shipped.plugin_names:
            return _check_prefix(use, directory)
        own = [known for known in directory.components if known.startswith(plugin + ":")]
        moved = [known for known in directory.components if known.endswith(":" + last)]
        close = moved[0] if moved and use.is_certain and "-" in last else nearest(name, own, 0.9)
        if not (use.is_certain or close):
            return None
        return _unknown(use, f"the plugin {quoted(plugin)} has no {quoted(last)}", close)
    is_stand_in = re.search(r"^(?:my|your|other|some)-|(?:^|-)(?:name|[a-cx-z])$", name)
    if name in directory.shipped.plugin_names or is_stand_in:
        return None
    if name in _BUILT_IN and use.kind != "skill":
        return None
    if use.company:
        return _check_listed(use, directory)
    close = _close(name, directory.short_names, use.is_certain)
    if not close and (not use.is_certain or name in _BUILT_IN):
        return None
    finding = _unknown(use, f"there is no {use.kind} {quoted(name)} in this repository", close)
    # A collection's pages mostly speak of its own members. One word may be no name at all.
    is_member = len(directory.short_names) >= _COLLECTION and "-" in name
    return finding if close or is_member else finding._replace(severity="info")


def _check_prefix(use: Use, directory: Directory) -> Finding | None:
    """A name of ours after the marketplace's name, or after a near miss of its plugin's."""
    prefix, _, last = use.name.partition(":")
    is_mention = prefix.removeprefix("agent-") in directory.shipped.plugin_names  # `@agent-…`
    if is_mention or "-" not in last or last not in directory.components:
        return None
    for plugin in sorted(directory.shipped.plugin_names):
        is_near = f"-{plugin}-" in f"-{prefix}-" or f"-{prefix}-" in f"-{plugin}-"
        is_near = is_near or prefix in directory.shipped.marketplaces
        has_it = f"{plugin}:{last}" in directory.components
        if has_it and (is_near or nearest(prefix, [plugin], 0.85)):
            finding = _unknown(use, f"there is no plugin {quoted(prefix)}", f"{plugin}:{last}")
            is_shorthand = plugin == f"{prefix}-plugin" and not use.is_call
            return finding._replace(severity="info") if is_shorthand else finding
    return None


def _check_listed(use: Use, directory: Directory) -> Finding | None:
    known = [name for name in use.company if name in directory.components]
    is_of_names = 2 * len(known) > len(use.company) and any("-" in name for name in known)
    if not is_of_names or use.name in _BUILT_IN:
        return None
    message = f"{quoted(use.name)} is not in this repository, unlike the names listed with it"
    return _unknown(use, message, _close(use.name, directory.short_names, True))


def _close(name: str, known: Collection[str], is_certain: bool) -> str | None:
    """The name that was probably meant: another spelling, or the same with a word more or less."""
    words = set(name.split("-"))
    if is_certain:
        for other in known:
            if (
                other.endswith(f"-{name}")
                or name.endswith(f"-{other}")
                or other.startswith(name + "-")
            ):
                return other
    if len(words) == 1 and not is_certain:
        return None
    alike = [o for o in known if abs(len(o) - len(name)) < 4 and o[:2] == name[:2]]
    return nearest(name, alike, 0.85 if is_certain else 0.9) if alike else None


def _check_plugin(use: Use, directory: Directory) -> Finding | None:
    name, _, marketplace = use.name.partition("@")
    marketplaces = directory.shipped.marketplaces
    if name.endswith("name"):  # A stand-in.
        return None
    if marketplace in marketplaces and name not in marketplaces[marketplace]:
        close = nearest(name, marketplaces[marketplace], 0.8)
        message = f"the marketplace {quoted(marketplace)} has no plugin {quoted(name)}"
        return _unknown(use, message, close and f"{close}@{marketplace}")
    known = directory.shipped.plugin_names.union(*marketplaces.values())
    if not marketplace and name not in known and (close := _close(name, known, False)):
        return _unknown(use, f"there is no plugin {quoted(name)} in this repository", close)
    return None


def _check_tool(use: Use, directory: Directory) -> Finding | None:
    servers = directory.servers
    if not use.name.startswith("mcp__"):
        return _check_bare_tool(use, directory) if servers and "_" in use.name else None
    server, _, tool = use.name.removeprefix("mcp__").partition("__")
    rest = use.name.removeprefix(f"mcp__{server}")
    if server in servers:
        tools = directory.tools_of(server)
        if tools and tool and "*" not in tool and not directory.mentions_tool(tool):
            close = nearest(tool, tools, 0.8)
            message = f"the server {quoted(server)} has no tool {quoted(tool)}"
            return _unknown(use, message, close and f"mcp__{server}__{close}")
        return None
    prefixed = (prefix + server for prefix in directory.prefixes(use.path))
    if own := next(filter(servers.__contains__, prefixed), None):
        message = f"a plugin's server {quoted(server)} is called {quoted(own)} once installed"
        return _unknown(use, message, f"mcp__{own}{rest}")._replace(key=server)
    is_of_plugin = server.startswith(tuple(directory.prefixes(use.path)))
    close = next((name for name in servers if tool in directory.tools_of(name)), None)
    close = close or nearest(server, servers, 0.88)
    if close or is_of_plugin:
        message = f"no server {quoted(server)} is configured, so {quoted(use.name)} is not served"
        return _unknown(use, message, close and f"mcp__{close}{rest}")
    return None


def _check_bare_tool(use: Use, directory: Directory) -> Finding | None:
    if directory.serves_page(use.path) and not directory.mentions_tool(use.name):
        message = f"the repository's MCP server has no tool {quoted(use.name)}"
        return _unknown(use, message, nearest(use.name, directory.tools, 0.8))
    return None


def _unknown(use: Use, message: str, meant: str | None) -> Finding:
    rule = UNKNOWN_TOOL if use.kind == "tool" else UNKNOWN_NAME
    is_exact = use.span.line == use.span.end_line
    return rule.at(
        use.path,
        None,
        message,
        help=f"Did you mean {quoted(meant)}? {rule.help}" if meant else None,
        key=use.name,
        span=use.span,
        fix=replacement(use.span, meant, safe=False) if meant and is_exact else None,
    )
