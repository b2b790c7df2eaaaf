"""What git and npm leave behind."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from skillguard.core.finding import Finding, quoted
from skillguard.core.fix import Span
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry, folder_prefix
from skillguard.features.plugins.rules import IGNORED, LOST_IN_NPM
from skillguard.features.plugins.source import Source
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.find import packaging
from skillguard.subjects.plugins.model import Plugin, holds, inside, mapping, read_quietly, texts
from skillguard.workspace.workspace import Workspace

_BUNDLED = ("scripts/", "references/", "reference/", "assets/", "templates/", "lib/", "bin/")
_LOCAL = r"node_modules|venv|__pycache__|\.env|\.local\b|\.log$|cache|secret|credential|token"


def check_ignored(workspace: Workspace, ignored: Sequence[str]) -> Iterator[Finding]:
    """`ignored` are the files and folders, within skills, that git ignores."""
    tree = workspace.tree
    for path in ignored:
        skill = workspace.owner(path.rstrip("/"))
        relative = path.removeprefix(folder_prefix(skill or ""))
        if skill is None or not relative.startswith(_BUNDLED):
            continue
        text = _text_of(tree, skill)
        rest = r"[\w./-]*\.\w+" if path.endswith("/") else r"(?![\w-])"
        for named in re.finditer(re.escape(relative) + rest, text):
            if not re.search(_LOCAL, named[0]) and tree.exists(folder_prefix(skill) + named[0]):
                message = f"git ignores {quoted(named[0])}, so a clone does not have it"
                yield IGNORED.at(skill, None, message, span=Span.of(text, *named.span()))
                break


def check_package(workspace: Workspace, package: str) -> Iterator[Finding]:
    """A package that holds none of a skill or plugin is not meant to ship it."""
    tree, root = workspace.tree, posixpath.dirname(package)
    source = Source(read_quietly(tree, package), _text_of(tree, package))
    fields = mapping(source.value)
    if fields.get("private") or not (is_packed := _packing(tree, root, fields.get("files"))):
        return
    needs = {
        skill: _named_files(tree, skill)
        for skill in workspace.all_skill_paths
        if holds(root, skill) and is_packed(skill)
    }
    for plugin in packaging(workspace).plugins:
        if plugin.manifest and holds(root, plugin.root) and is_packed(plugin.path):
            parts = [*plugin.skills, *plugin.commands, *plugin.subagents]
            needs[plugin.path] = [*parts, *plugin.hook_files, *_started_files(plugin)]
    for owner, files in needs.items():
        if lost := [path for path in files if not is_packed(path)]:
            others = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
            message = f"npm packs {quoted(owner)}, but leaves out {quoted(lost[0])}{others}"
            finding = source.at(LOST_IN_NPM, ("files",), message)
            yield finding._replace(key=owner, magnitude=len(lost))


def _started_files(plugin: Plugin) -> list[str]:
    text = "".join(_text_of(plugin.tree, path) for path in plugin.hook_files + plugin.server_files)
    named = re.findall(r"PLUGIN_ROOT[^/\s]*/([\w./-]+)", text)
    return [path for each in named if plugin.tree.lists(path := inside(plugin.root, each))]


def _named_files(tree: Tree, skill: str) -> list[str]:
    prefix, text = folder_prefix(skill), _text_of(tree, skill)
    files = tree.under(prefix.rstrip("/"))
    # A skill at a package's root shares its folder with the sources of the package.
    is_shared = tree.lists(prefix + "package.json")
    return [
        path
        for path in files
        if (relative := path.removeprefix(prefix)) in text
        and (not is_shared or relative.startswith(_BUNDLED))
    ]


def _text_of(tree: Tree, path: str) -> str:
    try:
        return tree.read_text(path)
    except BadFile:  # Whoever checks that file says so.
        return ""


def _packing(tree: Tree, root: str, files: object) -> Callable[[str], bool] | None:
    """Whether `npm pack` takes a path. None if it takes all that git has."""
    ignore_files = [path for path in tree.under(root) if path.endswith(".npmignore")]
    if not isinstance(files, list) and not ignore_files:
        return None
    from pathspec import GitIgnoreSpec

    def spec(lines: Sequence[str]) -> GitIgnoreSpec:
        whole = GitIgnoreSpec.from_lines([])
        for line in lines:
            with suppress(ValueError):
                whole += GitIgnoreSpec.from_lines([line])
        return whole

    listed = None
    if isinstance(files, list):
        listed = spec([re.sub(r"^(!?)\./", r"\1/", each) for each in texts(files)])
    ignores = {
        posixpath.dirname(path): spec(_text_of(tree, path).splitlines())
        for path in ignore_files
        # `files` overrides the .npmignore beside it, but not those further down.
        if listed is None or posixpath.dirname(path) != root
    }

    def is_packed(path: str) -> bool:
        relative = path.removeprefix(root).lstrip("/")
        if re.fullmatch(r"(?i)package\.json|(readme|licen[cs]e)(\.\w+)?", relative):
            return True
        return (listed is None or listed.match_file(relative)) and not any(
            ignores[folder].match_file(path.removeprefix(folder).lstrip("/"))
            for folder in ancestry(path)
            if folder in ignores
        )

    return is_packed
