"""Plugins, marketplaces and their parts. The hooks run this, so imports wait for a hit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.measurement import Checked, Evidence, Measurement
from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.workspace.stage import Stage

if TYPE_CHECKING:
    from skillguard.core.finding import Finding
    from skillguard.features.plugins.section import PluginEntry
    from skillguard.subjects.plugins.model import Plugin
    from skillguard.workspace.change import Change
    from skillguard.workspace.commit import Commit
    from skillguard.workspace.workspace import Workspace

_MANIFESTS = ("plugin.json", "marketplace.json", "gemini-extension.json", ".claude-plugin")
_OPENAI_YAML = "agents/openai.yaml"
_PROJECT_FILES = (".mcp.json", ".claude/settings.json")
_EXACT_NAMES = (
    *(f"-plugin/{name}.json" for name in ("plugin", "marketplace")),
    *("gemini-extension.json", "hooks/hooks.json", ".mcp.json", _OPENAI_YAML),
)
_SHELVES = (".claude/skills/", ".agents/skills/")
_NPM = ("package.json", ".npmignore")


class PluginsStage(Stage):
    def measure(self, workspace: Workspace) -> Measurement:
        findings = [*_packaging_findings(workspace), *_shipping_findings(workspace)]
        plugins = _plugins(workspace)
        return Measurement(
            _distinct(findings),
            sections={"plugins": list(map(_entry, plugins))} if plugins else {},
            evidence=[Evidence("plugin", p.path, p.name, is_test=False) for p in plugins],
            checked=[Checked({"plugins"}, frozenset(workspace.files))],
        )

    def measure_change(self, change: Change) -> Measurement:
        head = self.measure(change.head)
        if plugins := _plugins(change.head):
            from skillguard.features.plugins.versions import Bumps, shipped_changes

            earlier = {(p.client, p.name): p for p in _plugins(change.base)}
            bumps, findings = Bumps(change), list(head.findings)
            for plugin, entry in zip(plugins, head.sections["plugins"], strict=True):
                if (before := earlier.get((plugin.client, plugin.name))) is None:
                    entry["change"] = "added"
                    continue
                differs = plugin.fields != before.fields or shipped_changes(change, plugin, before)
                entry["change"] = "changed" if differs else "unchanged"
                if before.version:
                    entry["base_version"] = before.version
                # A hook sees one commit, and the bump may be in another of the branch.
                if change.head.request.command == "check" and not plugin.is_example:
                    findings += bumps.check(plugin, before)
            head = head._replace(findings=_distinct(findings))
        base = self.measure(change.base)
        head, base = (
            side._replace(evidence=[*side.evidence, *_parts(workspace)])
            for side, workspace in ((head, change.head), (base, change.base))
        )
        return head.against(base)

    def dependants(self, workspace: Workspace, commit: Commit) -> Iterable[str]:
        """The files that declare things, where the commit may have changed what they declare."""
        edited = set(commit.edited)
        changed = [path for path in commit.changed if path not in edited or path[-3:] != ".md"]
        if not changed:
            return []
        folders = {folder for path in changed for folder in ancestry(path)}
        found = [
            path
            for path in workspace.all_files
            if path.endswith(_OPENAI_YAML) and path.removesuffix(_OPENAI_YAML)[:-1] in folders
        ]
        if any(workspace.owner(path) or path.endswith(_NPM) for path in changed):
            found += [p for p in _packages(workspace) if p.rpartition("/")[0] in folders]
        if any(path.startswith(".claude/hooks/") for path in changed):
            found += filter(workspace.tree.lists, _PROJECT_FILES)
        if _has_manifest(workspace):
            found += _declaring_files(workspace, changed, folders)
        return found


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Several entries of a marketplace may name one plugin."""
    return list({finding[:5]: finding for finding in findings}.values())


def _declaring_files(workspace: Workspace, changed: list[str], folders: set[str]) -> Iterator[str]:
    from skillguard.subjects.plugins.find import OTHER_MANIFESTS, packaging
    from skillguard.subjects.plugins.model import inside

    found = packaging(workspace)
    yield from (each.document.path for each in found.marketplaces if each.root in folders)
    for plugin in found.plugins:
        if plugin.root in folders or plugin.path in changed:
            yield from (plugin.path, *plugin.hook_files, *plugin.server_files)
            others = (inside(plugin.root, name) for name in OTHER_MANIFESTS)
            yield from filter(workspace.tree.lists, others)


def _has_manifest(workspace: Workspace) -> bool:
    return any(path.endswith(_MANIFESTS) for path in workspace.all_files)


def _is_loose(workspace: Workspace, path: str) -> bool:
    if path in _PROJECT_FILES:
        return True
    if path.startswith(_SHELVES) and path.count("/") == 2 and workspace.tree.is_link(path):
        return not workspace.tree.exists(path)
    if path.startswith(("agents/", "commands/")) and path.endswith(".md"):
        return path.count("/") == 1
    if ".claude/" not in path:
        return path.endswith((*_MANIFESTS, _OPENAI_YAML))
    if path.endswith("/SKILL.md"):
        depth = path.partition(".claude/skills/")[2].count("/")
        return depth > 1 or (depth == 1 and _may_have_hooks(workspace, path))
    is_part = ".claude/commands/" in path or ".claude/agents/" in path
    return path.endswith((*_MANIFESTS, _OPENAI_YAML)) or (is_part and path.endswith(".md"))


def _may_have_hooks(workspace: Workspace, path: str) -> bool:
    with suppress(BadFile):
        return b"\nhooks:" in workspace.tree.read_bytes(path, MAX_SKILL_BYTES)
    return False


def _packaging_findings(workspace: Workspace) -> Iterator[Finding]:
    loose = [path for path in workspace.files if _is_loose(workspace, path)]
    for path in workspace.files:
        if path.lower().endswith(_EXACT_NAMES) and not path.endswith(_EXACT_NAMES):
            from skillguard.features.plugins.layout import check_letter_case

            yield from check_letter_case(workspace.tree, path, _EXACT_NAMES)
    if loose or _has_manifest(workspace):
        from skillguard.features.plugins.review import Review

        yield from Review(workspace).findings(loose)


def _packages(workspace: Workspace) -> list[str]:
    """Each package.json that has a skill or a plugin below it."""
    return [
        path
        for path in workspace.all_files
        if path.endswith("package.json")
        and any(
            each.endswith(("SKILL.md", "plugin.json"))
            for each in workspace.tree.under(path.rpartition("/")[0])
        )
    ]


def _shipping_findings(workspace: Workspace) -> Iterator[Finding]:
    ignored = workspace.tree.ignored([path.rpartition("/")[0] for path in workspace.skill_paths])
    packages = list(filter(workspace.in_scope, _packages(workspace)))
    if ignored or packages:
        from skillguard.features.plugins.shipping import check_ignored, check_package

        yield from check_ignored(workspace, ignored)
        for path in packages:
            yield from check_package(workspace, path)


def _plugins(workspace: Workspace) -> list[Plugin]:
    """Those that have a manifest or a skill in scope."""
    if not _has_manifest(workspace):
        return []
    from skillguard.subjects.plugins.find import packaging

    skills = set(workspace.skill_paths)
    return [
        plugin
        for plugin in packaging(workspace).plugins
        if workspace.in_scope(plugin.path)
        or workspace.in_scope(plugin.root)
        or not skills.isdisjoint(plugin.skills)
    ]


def _parts(workspace: Workspace) -> Iterator[Evidence]:
    if _has_manifest(workspace):
        from skillguard.features.plugins.evidence import parts

        yield from parts(workspace, _plugins(workspace))


def _entry(plugin: Plugin) -> PluginEntry:
    entry: PluginEntry = {
        "name": plugin.name,
        "client": plugin.client,
        "root": plugin.root,
        "path": plugin.path,
        "skills": len(plugin.skills),
        "commands": len(plugin.commands),
        "subagents": len(plugin.subagents),
        "servers": len(plugin.servers),
    }
    if plugin.version:
        entry["version"] = plugin.version
    return entry


STAGE = PluginsStage()
