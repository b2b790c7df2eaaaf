"""What ships, but lies where its client does not look or is missing from a list."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Span
from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.features.plugins.rules import MISPLACED, NOT_LOADED, PATH_MISSING
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.find import CATALOGUES, MANIFESTS, Packaging
from skillguard.subjects.plugins.model import (
    Plugin,
    holds,
    inside,
    looks_like_example,
    mapping,
    read_quietly,
)
from skillguard.workspace.skills import peek_name
from skillguard.workspace.workspace import Workspace

_NEAR_MISS = r"(?i)(?:^|/)(\.?(claude|codex)[-_]?plugins?|\.(claude))/(plugin|marketplace)\.json$"
_PLACES = {
    "skills": (".claude-plugin/skills", "skill"),
    "commands": (".claude-plugin/commands", "command"),
    "agents": (".claude-plugin/agents", "agent"),
    "hooks/hooks.json": (
        ".claude-plugin/hooks/hooks.json",
        ".claude-plugin/hooks.json",
        "hooks.json",
    ),
    ".mcp.json": (".claude-plugin/.mcp.json", ".claude-plugin/mcp.json", "mcp.json"),
}
_HOOK_SCRIPT = r"(?!_|test|.*[._-]test\.)[\w.-]+\.(?:sh|py|[cm]?js)"
_EVENT_WORDS = r"tool_input|hook_event_name|hookSpecificOutput|stop_hook_active|transcript_path"
_MAY_CALL = r"(?i)^(?!(?:.*/)?(?:tests?/|changelog)).*\.(?:json|md|sh|py|[cm]?[jt]s|cmd|ya?ml)$"
_MOST_LOADED = 0.8
"""Where a plugin loads this share of the skills around it, the rest were probably forgotten."""


def check_stray(tree: Tree, packaging: Packaging, path: str) -> Iterator[Finding]:
    """A file that is named like a manifest, but that no client has found."""
    folder, name = posixpath.split(path)
    if name == ".claude-plugin":
        if not tree.is_link(path):
            message = "`.claude-plugin` must be a folder that holds plugin.json or marketplace.json"
            yield MISPLACED.at(path, 1, message, help="Move this file into a folder of that name.")
        return
    if near := re.search(_NEAR_MISS, path):
        client = (near[2] or near[3]).lower()
        right = inside(path[: near.start()], f".{client}-plugin/{near[4].lower()}.json")
    elif name == "marketplace.json" and "/." not in f"/{path}" and not packaging.marketplaces:
        if not {"owner", "plugins"} <= mapping(read_quietly(tree, path).value).keys():
            return
        right = inside(folder, CATALOGUES["claude-code"])
    elif name == "plugin.json" and _lacks_manifest(tree, packaging, folder):
        right = inside(folder, MANIFESTS["claude-code"])
    else:
        return
    if not tree.lists(right) and not looks_like_example(folder):
        yield MISPLACED.at(path, 1, f"the client looks for this file at {quoted(right)}")


def check_letter_case(tree: Tree, path: str, endings: Sequence[str]) -> Iterator[Finding]:
    """`Hooks.json` works on its author's Mac or Windows machine, and nowhere on Linux."""
    ending = next(each for each in endings if path.lower().endswith(each))
    right = path[: -len(ending)] + ending
    starts_a_name = ending[0] == "-" or f"/{right}".endswith(f"/{ending}")
    if starts_a_name and not tree.lists(right) and not looks_like_example(path):
        yield MISPLACED.at(path, 1, f"the client looks for this file at {quoted(right)}")


def _lacks_manifest(tree: Tree, packaging: Packaging, folder: str) -> bool:
    here = [plugin for plugin in packaging.plugins if plugin.root == folder]
    # Copilot CLI reads a plugin.json at the root, and Claude Code needs none.
    is_shared = tree.lists(".github/plugin/marketplace.json")
    return bool(here) and not is_shared and not any(plugin.manifest for plugin in here)


def check_places(plugin: Plugin) -> Iterator[Finding]:
    tree, root = plugin.tree, plugin.root
    fields = ("skills", "commands", "agents", "hooks", "mcpServers")
    declared = [path for field in fields for path in plugin.declared(field) if path != root]
    has_rivals = any(
        tree.lists(inside(root, p)) for p in ("plugin.json", ".cursor-plugin/plugin.json")
    )
    for right, wrongs in _PLACES.items():
        for wrong in wrongs:
            path = inside(root, wrong)
            files = (
                [path] if tree.lists(path) else [p for p in tree.under(path) if _is_part(tree, p)]
            )
            is_ours = wrong.startswith(".") or not (has_rivals or tree.exists(inside(root, right)))
            if files and is_ours and not any(holds(path, d) or holds(d, path) for d in declared):
                message = f"Claude Code looks for {quoted(wrong)} at {quoted(inside(root, right))}"
                yield MISPLACED.at(files[0], 1, message)
    skills = inside(root, "skills")
    for path in tree.under(skills):
        if posixpath.dirname(path) != skills:
            continue
        if path.endswith(".md") and peek_name(tree, path) and path not in plugin.commands:
            if path.endswith("/SKILL.md"):
                message = "a SKILL.md directly in `skills/` hides every skill in a folder beside it"
            elif tree.lists(f"{skills}/SKILL.md"):
                continue
            else:
                message = "Claude Code does not load a skill that has no folder of its own"
            yield MISPLACED.at(path, 1, message, help="Move it to `skills/NAME/SKILL.md`.")
        elif tree.is_link(path) and not tree.exists(path):
            yield PATH_MISSING.at(path, 1, "this link to a skill leads nowhere")
    for path in plugin.commands:
        folder, name = path.split("/")[-2:] if "/" in path else ("", path)
        if name in ("COMMAND.md", "command.md") and folder != "commands":
            message = f"this loads as the command {quoted(f'{folder}:{name[:-3]}')}"
            yield MISPLACED.at(path, 1, message, help=f"Move it to `commands/{folder}.md`.")


def _is_part(tree: Tree, path: str) -> bool:
    if not path.endswith(".md"):
        return False
    with suppress(BadFile):
        return bool(re.match(r"---\n(.+\n)*?description:", tree.read_text(path)))
    return False


def check_unloaded(
    workspace: Workspace, packaging: Packaging, plugins: Sequence[Plugin]
) -> Iterator[Finding]:
    """`plugins` are those of Claude Code that share one folder."""
    first, tree = plugins[0], workspace.tree
    loaded = {path for each in plugins for path in (*each.commands, *each.subagents)}
    for field in ("commands", "agents"):
        folder = inside(first.root, field)
        files = {path for path in tree.under(folder) if posixpath.dirname(path) == folder}
        # A list that names none of them has set the folder aside on purpose.
        for path in sorted(files - loaded) if files & loaded else ():
            if workspace.includes(path) and _is_part(tree, path):
                yield _unlisted(first, field, path)
    for path in _unloaded_skills(workspace, packaging, plugins):
        yield _unlisted(first, "skills", posixpath.dirname(path))._replace(skill=path)


def check_unregistered(plugin: Plugin) -> Iterator[Finding]:
    """A script in `hooks/` that reads or answers an event, and that nothing starts."""
    tree, folder = plugin.tree, inside(plugin.root, "hooks")

    @cache
    def text_of(path: str) -> str:
        with suppress(BadFile):
            return tree.read_text(path, MAX_SKILL_BYTES)
        return ""

    for path in tree.under(folder):
        name = posixpath.basename(path)
        if posixpath.dirname(path) != folder or not re.fullmatch(_HOOK_SCRIPT, name):
            continue
        stem = name.partition(".")[0]
        others = chain(plugin.hook_files, [plugin.path], tree.under(plugin.root))
        callers = (p for p in others if p != path and re.search(_MAY_CALL, p))
        is_hook = text_of(path).startswith("#!") and re.search(_EVENT_WORDS, text_of(path))
        if is_hook and not any(stem in text_of(caller) for caller in callers):
            message = f"no hook runs {quoted(name)}, and nothing else names it"
            yield NOT_LOADED.at(path, 1, message, help="Add it to hooks/hooks.json, or delete it.")


def _unloaded_skills(
    workspace: Workspace, packaging: Packaging, plugins: Sequence[Plugin]
) -> Iterator[str]:
    root = plugins[0].root
    around = [
        posixpath.dirname(path)
        for path in workspace.tree.under(root)
        if path.endswith("/SKILL.md") and workspace.includes(path)
    ]
    claude = (plugin for plugin in packaging.plugins if plugin.client == "claude-code")
    loaded = {posixpath.dirname(path) for plugin in claude for path in plugin.skills}
    names = set(map(posixpath.basename, loaded))
    declared = [path for plugin in plugins for path in plugin.declared("skills")]
    shelves = {posixpath.dirname(path) for path in declared if path in loaded}
    left = [
        folder
        for folder in around
        if posixpath.basename(folder) not in names  # A copy for another client.
        and set(ancestry(folder)[1:]).isdisjoint(around)
        and "/." not in f"/{folder.removeprefix(root)}"
        and not looks_like_example(folder.removeprefix(root))
        and packaging.holders(folder)[0].root == root
    ]
    is_nearly_all = bool(shelves) and len(left) <= (1 - _MOST_LOADED) * len(around)
    has_none = not any(plugin.skills for plugin in plugins) and not declared
    for folder in left:
        is_nested = not declared and holds(inside(root, "skills"), folder)
        if has_none or is_nested or is_nearly_all or posixpath.dirname(folder) in shelves:
            yield f"{folder}/SKILL.md"


def _unlisted(plugin: Plugin, field: str, path: str) -> Finding:
    written = quoted("./" + path.removeprefix(plugin.root).lstrip("/"))
    if plugin.entry and (field in plugin.entry.fields or not plugin.manifest):
        document = plugin.entry.document
        line = document.line("plugins", plugin.entry.position, field)
    else:
        assert plugin.manifest is not None
        document, line = plugin.manifest, plugin.manifest.line(field)
    cause = (
        f"no `{field}` list names it" if plugin.declared(field) else "it is not in `skills/NAME`"
    )
    message = f"Claude Code does not load {written}: {cause}"
    remedy = f"Add it to `{field}`." if plugin.declared(field) else None
    span = Span(line, 1, line + 1, 1)
    return NOT_LOADED.at(document.path, line, message, help=remedy, key=written, span=span)


def check_dead_link(tree: Tree, path: str) -> Iterator[Finding]:
    """A project's link to a skill. One that leads out of the repository may work at home."""
    with suppress(BadFile):
        if not tree.follow(path).startswith(".."):
            remedy = "Point it at the skill's folder, or delete it."
            yield PATH_MISSING.at(
                path, 1, "this link to a skill leads nowhere", help=remedy, severity="warning"
            )


def check_project_skill(workspace: Workspace, path: str) -> Iterator[Finding]:
    """A SKILL.md more than one folder below `.claude/skills`."""
    folder = posixpath.dirname(path)
    shelf, _, below = path.rpartition(".claude/skills/")
    is_inner = workspace.owner(posixpath.dirname(folder)) not in (None, "SKILL.md")
    # A link, or a copy, may bring it to the right depth.
    is_reached = workspace.tree.exists(
        f"{shelf}.claude/skills/{posixpath.basename(folder)}/SKILL.md"
    )
    if not (is_inner or is_reached or looks_like_example(below)) and below[0] not in "._":
        message = "Claude Code looks only at `.claude/skills/NAME/SKILL.md`, one folder deep"
        yield NOT_LOADED.at(path, 1, message, help="Move its folder up, or link to it from there.")
