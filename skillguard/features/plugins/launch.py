"""The files that a hook or a server starts. Commands are split into words and never run."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, islice

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Severity, quoted
from skillguard.core.fix import Fix
from skillguard.features.plugins.paths import absence
from skillguard.features.plugins.rules import LAUNCH_BROKEN, NOT_EXECUTABLE
from skillguard.features.plugins.source import Source
from skillguard.subjects.plugins.model import Plugin, inside

_ROOT = r"(?:\$\{(?:(?:CLAUDE_)?PLUGIN_ROOT|extensionPath)(?::-[^}]*)?\}|\$CLAUDE_PLUGIN_ROOT\b)"
_PROJECT = r"\$\{?CLAUDE_PROJECT_DIR\}?/"
_AUTHORS_DISK = r"/(Users|home)/[\w.-]+/|[A-Za-z]:[\\/]Users|(~|\$\{?HOME\}?)/\.claude/plugins/"
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1", ".cmd", ".jar")
_RUNNERS = r"(ba|z)?sh|python[\d.]*|node|bun|bunx|deno|tsx|npx|uv|ruby|perl|pwsh|java|source|\."
_WITH_ARGUMENTS = r"^\S+\.(?:sh|py|[cm]?[jt]s) [\w-]"
_TEMPLATE_BLANK = r"(\{\{?\w+\}\}?)/"
_INSTALLED = frozenset({"node_modules", ".venv", "venv"})
_BUILT = _INSTALLED | {"dist", "build", "out", "target", "bin"}


def check_launch(
    plugin: Plugin,
    source: Source,
    address: Address,
    command: str,
    arguments: Sequence[str] | None,
    moved: bool = False,
) -> Iterator[Finding]:
    """Without `arguments` a shell reads the command. `moved` is true if it has its own `cwd`."""
    steps = _steps(command) if arguments is None else [[command, *arguments]]
    if len(steps) == 1 and len(steps[0]) > 2 and steps[0][0].endswith("sh") and steps[0][1] == "-c":
        steps = _steps(steps[0][2])
    for words in steps:
        moved = moved or words[0] == "cd" or not {"--directory", "--cwd"}.isdisjoint(words)
        # One step of several may be guarded, or follow the step that makes its file.
        is_alone = len(steps) == 1
        for word in _started(words):
            if "/" in word and re.search(_WITH_ARGUMENTS, word):
                message = f"{quoted(word)} is one word, so its arguments become part of the path"
                remedy = "End the quotes after the path."
                yield source.at(LAUNCH_BROKEN, address, message, help=remedy, severity="warning")
            elif blank := re.match(_TEMPLATE_BLANK, word):
                message = f"no client fills in {quoted(blank[1])}, so {quoted(word)} is not found"
                yield source.at(LAUNCH_BROKEN, address, message, severity="warning")
            elif source.path.endswith(".md") and (beside := _beside(plugin, source, word)):
                if not _own(word) and not moved:
                    yield _not_from_skill(plugin, source, address, word, beside)
            elif plugin.is_project and not re.match(_AUTHORS_DISK, word):
                if is_alone and not moved and source.path.endswith(".json"):
                    yield from _check_in_project(plugin, source, address, word, word == words[0])
            elif own := _own(word):
                yield from _check_own(plugin, source, address, own, is_alone)
                path = inside(plugin.root, own)
                if word == words[0] and "chmod" not in command:
                    yield from _check_run_bit(plugin, source, path)
            elif re.match(_AUTHORS_DISK, word):
                message = f"{quoted(word)} is a path on one machine"
                yield source.at(LAUNCH_BROKEN, address, message, severity="warning")
            elif not moved and plugin.client in ("claude-code", "gemini"):
                yield from _check_relative(plugin, source, address, word)


def own_files(plugin: Plugin, commands: Sequence[str]) -> list[str]:
    words = (word for command in commands for step in _steps(command) for word in step)
    if plugin.is_project:
        words = (re.sub(f"^(?:{_PROJECT})?", "$CLAUDE_PLUGIN_ROOT/", word) for word in words)
    paths = (inside(plugin.root, own) for own in map(_own, words) if own)
    return [path for path in paths if plugin.tree.lists(path)]


def quote_root(command: str) -> str:
    """The command with each bare use of the plugin's root in double quotes."""
    tokens = rf"""\\.|"(?:[^"\\]|\\.)*"|'[^']*'|\w+={_ROOT}|({_ROOT}[\w./-]*)"""
    return re.sub(tokens, lambda match: f'"{match[1]}"' if match[1] else match[0], command)


def _steps(command: str) -> list[list[str]]:
    """The words of each simple command, from its program on."""
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=";&|()")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        groups = groupby(list(lexer), lambda word: not word.strip(";&|()"))
    except ValueError:
        return []
    prefix = re.compile(r"\w+=.*|exec|env|nohup|if|then|else|do|\{|!")
    steps = (list(dropwhile(prefix.fullmatch, words)) for is_gap, words in groups if not is_gap)
    return list(filter(None, steps))


def _started(words: Sequence[str]) -> list[str]:
    """The program, and the script that it is given. Other words may name what it writes."""
    program = words[0]
    if not re.fullmatch(_RUNNERS, program.rpartition("/")[2]):
        return [program]
    if not {"-c", "-e"}.isdisjoint(words):  # Code, not a path, may follow.
        return [program, *[w for w in words[1:] if w.endswith(_SCRIPTS) and " " not in w][:1]]
    scripts = (w for w in words[1:] if w.endswith(_SCRIPTS) or re.search(_WITH_ARGUMENTS, w))
    return [program, *islice(scripts, 1)]


def _beside(plugin: Plugin, source: Source, word: str) -> str | None:
    """The file that a hook in a skill's frontmatter means, if it is the skill's own."""
    relative = _own(word) or re.sub(r"^\$\{?CLAUDE_SKILL_DIR\}?/", "", word)
    path = inside(posixpath.dirname(source.path), relative)
    is_apart = posixpath.dirname(source.path) != plugin.root or "SKILL_DIR" in word
    return path if is_apart and plugin.tree.lists(path) else None


def _not_from_skill(
    plugin: Plugin, source: Source, address: Address, word: str, path: str
) -> Finding:
    cause = "gets no `CLAUDE_SKILL_DIR`" if "$" in word else "starts in the user's project"
    variable = "CLAUDE_PROJECT_DIR" if plugin.is_project else "CLAUDE_PLUGIN_ROOT"
    right = f"${{{variable}}}/{posixpath.relpath(path, plugin.root or '.')}"
    message = f"{quoted(word)} is not found: a hook {cause}"
    remedy = f"Write {quoted(right, 200)}, in double quotes."
    return source.at(LAUNCH_BROKEN, address, message, help=remedy, severity="warning")


def _check_in_project(
    project: Plugin, source: Source, address: Address, word: str, is_direct: bool
) -> Iterator[Finding]:
    if _own(word) and ":-" not in word:
        message = f"{quoted(word)} is not found: only a plugin has a plugin root"
        yield source.at(LAUNCH_BROKEN, address, message, severity="warning")
    relative = re.sub(f"^{_PROJECT}", "", word)
    is_committed = _BUILT.isdisjoint(relative.split("/")) and relative.endswith(_SCRIPTS)
    if is_committed and re.fullmatch(r"(?!\.\.)[\w.][\w.-]*/[\w./-]+", relative):
        tree, path = project.tree, inside(project.root, relative)
        if not tree.exists(path):
            yield from absence(tree, source, address, project.root, relative, LAUNCH_BROKEN)
        elif is_direct:
            yield from _check_run_bit(project, source, path)


def _own(word: str) -> str | None:
    match = re.fullmatch(rf"{_ROOT}/([^$*?`<>]+)", word.replace("${/}", "/"))
    return match[1] if match else None


def _check_own(
    plugin: Plugin, source: Source, address: Address, written: str, is_alone: bool
) -> Iterator[Finding]:
    folders = set(written.split("/")[:-1])
    if folders & _INSTALLED and plugin.hook_files:  # A hook may install it on first use.
        return
    is_built = bool(folders & _BUILT) or not written.endswith(_SCRIPTS)
    if is_built and plugin.client == "gemini":  # It installs from a release's archive, if any.
        return
    severity: Severity = "error" if is_alone and not is_built else "warning"
    yield from absence(plugin.tree, source, address, plugin.root, written, LAUNCH_BROKEN, severity)


def _check_run_bit(plugin: Plugin, source: Source, path: str) -> Iterator[Finding]:
    tree = plugin.tree
    if tree.lists(path) and not tree.is_executable(path) and not path.endswith((".ps1", ".exe")):
        message = f"{quoted(source.path)} runs this file directly, but it is not executable"
        fix = Fix("Make it executable", action="make-executable")
        yield NOT_EXECUTABLE.at(path, 1, message, key="", fix=fix)


def _check_relative(
    plugin: Plugin, source: Source, address: Address, word: str
) -> Iterator[Finding]:
    relative = re.sub(f"^{_PROJECT}", "", word)
    if "/" not in relative and not relative.endswith(_SCRIPTS):
        return
    if any(plugin.tree.lists(inside(folder, relative)) for folder in (plugin.root, "")):
        variable = "extensionPath" if plugin.client == "gemini" else "CLAUDE_PLUGIN_ROOT"
        message = f"{quoted(word)} is looked for in the user's project, not in the plugin"
        remedy = f"Start the path with `${{{variable}}}/`."
        if source.path == ".mcp.json":
            remedy = "Start it with `${CLAUDE_PLUGIN_ROOT:-.}/`, which suits this project too."
        yield source.at(LAUNCH_BROKEN, address, message, help=remedy, severity="warning")
