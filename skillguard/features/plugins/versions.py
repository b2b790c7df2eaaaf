"""Versions: the same in each of a plugin's manifests, and raised when the plugin changes."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Severity, quoted
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.features.plugins.rules import DISAGREE, MANIFEST_INVALID, NOT_BUMPED
from skillguard.features.plugins.settings import PluginsSettings
from skillguard.features.plugins.source import Source, check_file
from skillguard.files.git import GitFailed, git
from skillguard.subjects.plugins.model import Plugin, inside, mapping, read_quietly
from skillguard.text.words import plural
from skillguard.workspace.change import Change
from skillguard.workspace.frontmatter import split_frontmatter

_RELEASE_TOOLS = (
    r"(^|/)(\.?release-please[\w.-]*|\.changeset/config\.json|\.releaserc[\w.]*|\.release-it\.\w+"
    r"|release\.config\.\w+|\.?(bumpversion|version-bump|cz)\.\w+|\.versionrc[\w.]*|version\.json)$"
)
_NOT_SHIPPED = r"(?i)(^|/)(evals?|tests?|__tests__)/|(^|/)(readme|changelog|license)[^/]*$"
_RECENT = 8
_HABIT = 3
_PLAIN = ("--no-renames", "--no-textconv", "--no-ext-diff", "--no-color", "--no-show-signature")
_LOG = ("log", "--no-merges", *_PLAIN)
_PATCHES = ("log", *_PLAIN, "--no-walk", "--first-parent", "-m", "-U0", "--format=%x00")


def check_same_version(leader: Plugin, source: Source) -> Iterator[Finding]:
    """`source` is the manifest of the same plugin for another client."""
    fields, own = mapping(source.value), leader.fields.get("version")
    version = fields.get("version")
    if isinstance(own, str) and isinstance(version, str) and version != own:
        message = f"the version is {quoted(version)}, but {quoted(own)} in {quoted(leader.path)}"
        fix = source.replace(("version",), own, f"Use {own}", safe=False)
        yield source.at(DISAGREE, ("version",), message, fix=fix)._replace(key="version")


def check_package_version(plugin: Plugin, source: Source) -> Iterator[Finding]:
    """The same thing under the same name, as an npm or Python package or as a lone skill."""
    own = plugin.fields.get("version")
    if not isinstance(own, str):
        return
    for path, name, version in _packages_beside(plugin):
        is_same = isinstance(name, str) and name.rpartition("/")[2] == plugin.name
        if is_same and isinstance(version, str) and _digits(version) not in ([], _digits(own)):
            message = f"the version is {quoted(own)}, but {quoted(version)} in {quoted(path)}"
            yield source.at(DISAGREE, ("version",), message)._replace(key=f"version {path}")


def _packages_beside(plugin: Plugin) -> Iterator[tuple[str, object, object]]:
    tree = plugin.tree
    if tree.lists(path := inside(plugin.root, "package.json")):
        fields = mapping(read_quietly(tree, path).value)
        if not fields.get("private"):
            yield path, fields.get("name"), fields.get("version")
    if tree.lists(path := inside(plugin.root, "pyproject.toml")):
        import tomllib

        with suppress(BadFile, ValueError, RecursionError):
            fields = mapping(tomllib.loads(tree.read_text(path)).get("project"))
            yield path, fields.get("name"), fields.get("version")
    if len(plugin.skills) == 1 and not (plugin.commands or plugin.subagents):
        with suppress(BadFile):
            path = plugin.skills[0]
            fields = mapping(split_frontmatter(tree.read_text(path), path)[0].value)
            version = mapping(fields.get("metadata")).get("version", fields.get("version"))
            yield path, fields.get("name"), version


def _digits(version: str) -> list[str]:
    """`1.2` is `1.2.0`, and `0.0.0` is no version. Pre-releases are spelt in too many ways."""
    numbers = re.findall(r"\d+", re.split(r"[-+a-uw-z]", version)[0])
    while numbers and not numbers[-1].strip("0"):
        numbers.pop()
    return numbers


def shipped_changes(change: Change, plugin: Plugin, before: Plugin) -> list[str]:
    """The changed files that make the plugin behave differently."""
    parts = _parts(plugin) | _parts(before)
    return [
        path
        for path in sorted(change.changed)
        if not parts.isdisjoint(ancestry(path))
        and not re.search(_NOT_SHIPPED, path.removeprefix(plugin.root))
        and not _only_moved(path, plugin, before)
    ]


def _only_moved(path: str, plugin: Plugin, before: Plugin) -> bool:
    """With the whole plugin, whose users get the same files as before."""
    if plugin.root == before.root:
        return False
    root = plugin.root if plugin.tree.lists(path) else before.root
    own = path.removeprefix(root).lstrip("/")
    with suppress(BadFile):
        now = plugin.tree.read_bytes(inside(plugin.root, own))
        return now == before.tree.read_bytes(inside(before.root, own))
    return False


def _parts(plugin: Plugin) -> set[str]:
    parts = {posixpath.dirname(path) or path for path in plugin.skills}
    parts.update(plugin.commands, plugin.subagents, plugin.hook_files, plugin.server_files)
    # At the root of a repository, `scripts` is mostly the maintainers' own.
    folders = ("hooks", "scripts", "bin") if plugin.root else ("hooks",)
    return parts | {inside(plugin.root, folder) for folder in folders}


class Bumps:
    def __init__(self, change: Change) -> None:
        self._change = change

    def check(self, plugin: Plugin, before: Plugin) -> Iterator[Finding]:
        if plugin.client != "claude-code" or not plugin.version or plugin.version != before.version:
            return
        head = self._change.head
        changed = list(filter(head.in_scope, shipped_changes(self._change, plugin, before)))
        bump = head.settings.table(PluginsSettings, plugin.path).bump
        if not changed or bump == "at-release" or (bump == "auto" and self._bumps_at_release):
            return
        path = plugin.path
        address: Address = ("version",)
        if plugin.entry and "version" not in plugin.fields:
            path = plugin.entry.document.path
            address = ("plugins", plugin.entry.position, "version")
        message = (
            f"{plural(len(changed), 'file')} of {quoted(plugin.name)} changed, "
            f"but its version is still {quoted(plugin.version)}"
        )
        severity: Severity = "warning"
        if bump == "auto" and (waiting := self._waiting(before, path)):
            earlier = f"{plural(waiting, 'earlier commit')} wait{'s' * (waiting == 1)}"
            severity, message = "info", f"{message}; {earlier} for a bump too"
        elif bump == "auto" and (habit := self._habit(before, path)):
            severity, message = "info", f"{message}; {habit}"
        yield from check_file(
            head.tree,
            path,
            MANIFEST_INVALID,
            lambda source: iter([source.at(NOT_BUMPED, address, message, severity=severity)]),
        )

    def _waiting(self, plugin: Plugin, manifest: str) -> int:
        """How many commits have changed the plugin since its version last did."""
        parts = [f":(literal){part}" for part in sorted(_parts(plugin))]
        try:
            if not (bumps := self._bumps(1, [f":(literal){manifest}"])):
                return 0
            since = f"{bumps[0]}..{self._change.revision.commit}"
            return int(
                git(plugin.tree.root, "rev-list", "--count", "--no-merges", since, "--", *parts)
            )
        except GitFailed:
            return 0

    def _habit(self, plugin: Plugin, manifest: str) -> str | None:
        """Says so if most of the plugin's latest merges came with no bump."""
        root, base = plugin.tree.root, self._change.revision.commit
        parts = [f":(literal){part}" for part in sorted(_parts(plugin))]
        try:
            latest = git(root, "rev-list", "--first-parent", f"-{_RECENT}", base, "--", *parts)
            if len(merges := latest.decode().split()) < _HABIT:
                return None
            patches = git(root, *_PATCHES, *merges, "--", f":(literal){manifest}").split(b"\0")
        except GitFailed:
            return None
        sets_version = rb'(?m)^-.*"version"|^new file'
        unbumped = len(merges) - sum(bool(re.search(sets_version, patch)) for patch in patches)
        if unbumped >= _HABIT and 2 * unbumped > len(merges):
            return f"{unbumped} of its last {len(merges)} changes had no bump either"
        return None

    def _bumps(self, count: int, manifests: Sequence[str], *flags: str) -> list[str]:
        """The latest commits that touch a version in these files."""
        base = self._change.revision
        search = (f"-{count}", '-G"version"', "--format=%H", "-s", *flags)
        return git(base.root, *_LOG, *search, base.commit, "--", *manifests).decode().split()

    @cached_property
    def _bumps_at_release(self) -> bool:
        tree = self._change.head.tree
        shallow = (path for path in tree.files if path.count("/") < 2)
        return (
            any(re.search(_RELEASE_TOOLS, path) for path in shallow)
            or any(map(self._sets_version, tree.under(".github/workflows")))
            or self._bumps_apart()
        )

    def _sets_version(self, workflow: str) -> bool:
        try:
            text = self._change.head.tree.read_text(workflow)
        except BadFile:
            return False
        commits = re.search(r"git (commit|push)|auto-commit|create-pull-request", text)
        return bool(commits and re.search(r"(?i)bump|(plugin|marketplace)\.json", text))

    def _bumps_apart(self) -> bool:
        """Whether most recent bumps were commits of their own, with no change to a part."""
        manifests = [f":(glob)**/.claude-plugin/{name}.json" for name in ("plugin", "marketplace")]
        root = self._change.revision.root
        try:
            bumps = self._bumps(_RECENT, manifests, "--diff-filter=M")
            if len(bumps) < 2:
                return False
            listing = git(root, *_LOG, "--no-walk", "--format=%x00", "--name-only", *bumps, "--")
        except GitFailed:  # A partial clone may lack the old files.
            return False
        commits = listing.decode(errors="replace").split("\0")[1:]
        apart = [
            not re.search(r"(?m)(^|/)(skills|commands|agents|hooks)/|SKILL", c) for c in commits
        ]
        return sum(apart) * 2 >= len(apart)
