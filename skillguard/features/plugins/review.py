"""Runs each check on the files in scope. What a file declares is checked with that file."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from skillguard.core.finding import Finding, Rule
from skillguard.core.problems import BadFile
from skillguard.features.plugins import layout, rules
from skillguard.features.plugins.components import (
    Role,
    check_component,
    check_gemini_command,
    check_subagent_names,
)
from skillguard.features.plugins.hooks import check_hook_file
from skillguard.features.plugins.listing import check_readme
from skillguard.features.plugins.manifests import check_manifest, check_other_manifest
from skillguard.features.plugins.marketplaces import check_marketplace
from skillguard.features.plugins.openai_yaml import check_openai_yaml
from skillguard.features.plugins.project import check_header_hooks, check_project_file
from skillguard.features.plugins.servers import check_server_file
from skillguard.features.plugins.source import Source, check_encoding, check_file
from skillguard.features.plugins.versions import check_package_version, check_same_version
from skillguard.subjects.plugins.find import OTHER_MANIFESTS, packaging
from skillguard.subjects.plugins.model import Plugin, inside
from skillguard.workspace.workspace import Workspace

_BROKEN = ("yaml", "misplaced")


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._tree = workspace.tree
        self._packaging = packaging(workspace)
        self._done: set[tuple[str, object]] = set()

    def findings(self, loose: Sequence[str]) -> Iterator[Finding]:
        """`loose` are the files that may concern us without being part of a plugin."""
        for marketplace in self._packaging.marketplaces:
            check = partial(check_marketplace, self._tree, self._packaging, marketplace)
            yield from self._file(marketplace.document.path, rules.MARKETPLACE_INVALID, check)
        for root, group in groupby(self._packaging.plugins, lambda plugin: plugin.root):
            plugins = sorted(group, key=lambda plugin: plugin.client)
            is_example = all(plugin.is_example for plugin in plugins)
            is_named = bool(root) and root in self._workspace.scope
            for finding in self._folder(plugins):
                yield finding._replace(severity="info") if is_example and not is_named else finding
        for path in loose:
            yield from self._loose(path)
        if self._packaging.marketplaces:
            yield from self._readmes()

    def _readmes(self) -> Iterator[Finding]:
        roots = {each.root for each in self._packaging.marketplaces}
        roots.update(plugin.root for plugin in self._packaging.plugins if plugin.entry)
        for path in sorted(inside(root, "README.md") for root in roots):
            if self._tree.lists(path) and self._is_due(path):
                with suppress(BadFile):
                    text = self._tree.read_text(path)
                    yield from check_readme(self._tree, self._packaging, path, text)

    def _folder(self, plugins: Sequence[Plugin]) -> Iterator[Finding]:
        """Claude Code's come first, so a file that clients share is held to its rules."""
        leader = plugins[0]

        def other_manifest(source: Source) -> Iterator[Finding]:
            yield from check_same_version(leader, source)
            yield from check_other_manifest(leader, source)

        for plugin in plugins:
            yield from self._plugin(plugin, leader)
        for name in OTHER_MANIFESTS:
            if self._tree.lists(path := inside(leader.root, name)):
                yield from self._file(path, rules.MANIFEST_INVALID, other_manifest)
        if claude := [plugin for plugin in plugins if plugin.client == "claude-code"]:
            workspace = self._workspace
            for finding in (
                *layout.check_places(leader),
                *(layout.check_unregistered(leader) if self._is_due(leader.path) else ()),
                *check_subagent_names(self._tree, leader.subagents),
                *layout.check_unloaded(workspace, self._packaging, claude),
            ):
                is_due = self._is_due(finding.path) or self._is_due(finding.skill or leader.path)
                if is_due and workspace.includes(finding.path):
                    yield finding

    def _plugin(self, plugin: Plugin, leader: Plugin) -> Iterator[Finding]:
        def manifest(source: Source) -> Iterator[Finding]:
            yield from check_manifest(plugin, source)
            yield from check_same_version(leader, source)
            if plugin is leader:
                yield from check_package_version(plugin, source)

        if plugin.manifest:
            yield from self._file(plugin.path, rules.MANIFEST_INVALID, manifest)
        file = partial(self._file, allows_bom=plugin.client != "claude-code")
        for path in plugin.hook_files:
            yield from file(path, rules.HOOKS_INVALID, partial(check_hook_file, plugin))
        for path in plugin.server_files:
            yield from file(path, rules.SERVER_INVALID, partial(check_server_file, plugin))
        for path in plugin.skills if plugin.client == "claude-code" else ():
            if self._is_first(path, "hooks"):
                yield from check_header_hooks(plugin, path)
        is_gemini = plugin.client == "gemini"
        for path in plugin.commands:
            if not is_gemini:
                yield from self._component(path, "command")
            elif self._is_due(path):
                yield from check_gemini_command(self._tree, path)
        for path in plugin.subagents:
            yield from self._component(path, "Gemini subagent" if is_gemini else "subagent")

    def _loose(self, path: str) -> Iterator[Finding]:
        project = Plugin(self._tree, path.rpartition(".claude/")[0][:-1], "claude-code", None, None)
        if "/skills/" in path and self._tree.is_link(path) and not self._tree.exists(path):
            yield from layout.check_dead_link(self._tree, path)
        elif path.endswith((".mcp.json", "settings.json")):
            rule = rules.SERVER_INVALID if path == ".mcp.json" else rules.HOOKS_INVALID
            # They concern those who work in the repository, and no user of what it ships.
            for finding in self._file(path, rule, partial(check_project_file, project)):
                yield finding._replace(severity="warning")
        elif path.endswith("/SKILL.md"):
            if path.partition(".claude/skills/")[2].count("/") > 1:
                yield from layout.check_project_skill(self._workspace, path)
            elif self._is_first(path, "hooks"):
                yield from check_header_hooks(project, path)
        elif path.endswith(".md") and ".claude/" not in path:
            # With no manifest this may be any folder of notes, so only a broken header counts.
            if not self._packaging.holders(path) and self._workspace.all_skill_paths:
                role: Role = "command" if path.startswith("commands/") else "subagent"
                found = self._component(path, role)
                yield from (f._replace(severity="warning") for f in found if f.key in _BROKEN)
        elif path.endswith(".md"):
            is_command = ".claude/commands/" in path
            if not any((path, role) in self._done for role in ("command", "subagent")):
                yield from self._component(
                    path, "project command" if is_command else "project subagent"
                )
        elif path.endswith("openai.yaml"):
            skill = posixpath.dirname(posixpath.dirname(path))
            if self._tree.lists(inside(skill, "SKILL.md")):
                holders = self._packaging.holders(path)
                check = partial(check_openai_yaml, self._tree, holders[0].root if holders else None)
                yield from self._file(path, rules.OPENAI_YAML, check)
        else:
            yield from layout.check_stray(self._tree, self._packaging, path)

    def _component(self, path: str, role: Role) -> Iterator[Finding]:
        if self._is_first(path, role):
            yield from check_encoding(self._tree, path, rules.COMPONENT_INVALID)
            yield from check_component(self._tree, path, role)

    def _file(
        self,
        path: str,
        rule: Rule,
        check: Callable[[Source], Iterator[Finding]],
        allows_bom: bool = True,
    ) -> Iterator[Finding]:
        if self._is_first(path, rule.id):
            yield from check_encoding(self._tree, path, rule, allows_bom)
            yield from check_file(self._tree, path, rule, check)

    def _is_first(self, path: str, reading: str) -> bool:
        is_first = (path, reading) not in self._done and self._is_due(path)
        self._done.add((path, reading))
        return is_first

    def _is_due(self, path: str) -> bool:
        return self._workspace.in_scope(path) and self._workspace.includes(path)
