"""Finds the plugins and marketplaces of a workspace, once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from skillguard.subjects.plugins.model import (
    Client,
    Entry,
    Marketplace,
    Plugin,
    holds,
    inside,
    mapping,
    read_quietly,
)

if TYPE_CHECKING:
    from skillguard.core.document import Document
    from skillguard.files.tree import Tree
    from skillguard.workspace.workspace import Workspace

MANIFESTS: Mapping[Client, str] = {
    "claude-code": ".claude-plugin/plugin.json",
    "codex": ".codex-plugin/plugin.json",
    "gemini": "gemini-extension.json",
    "portable": "plugin.json",
}
OTHER_MANIFESTS = (".cursor-plugin/plugin.json", ".github/plugin/plugin.json")
"""Of clients whose rules we do not know. Only their JSON and their version are checked."""
CATALOGUES: Mapping[Client, str] = {
    "claude-code": ".claude-plugin/marketplace.json",
    "codex": ".agents/plugins/marketplace.json",
}
_NAMES = ("plugin.json", "marketplace.json", "gemini-extension.json")


class Packaging(NamedTuple):
    plugins: Sequence[Plugin]
    marketplaces: Sequence[Marketplace]

    def holders(self, path: str) -> list[Plugin]:
        """The plugins of the nearest folder that holds `path`."""
        around = [plugin for plugin in self.plugins if holds(plugin.root, path)]
        nearest = max((len(plugin.root) for plugin in around), default=0)
        return [plugin for plugin in around if len(plugin.root) == nearest]

    def holder(self, path: str, client: Client = "claude-code") -> Plugin | None:
        """The client's nearest plugin around `path`; of several there, one that loads it."""
        around = [p for p in self.plugins if p.client == client and holds(p.root, path)]
        return max(around, key=lambda p: (len(p.root), path in p.skills), default=None)


_found: WeakKeyDictionary[Workspace, Packaging] = WeakKeyDictionary()


def packaging(workspace: Workspace) -> Packaging:
    """All of them that the settings do not exclude, in scope or not."""
    if workspace not in _found:
        paths = [path for path in workspace.all_files if path.endswith(_NAMES)]
        _found[workspace] = _read(workspace.tree, paths)
    return _found[workspace]


def _read(tree: Tree, paths: Sequence[str]) -> Packaging:
    marketplaces = [
        _marketplace(root, client, read_quietly(tree, path))
        for client, name in CATALOGUES.items()
        for path in paths
        if (root := root_of(path, name)) is not None
    ]
    entries: dict[tuple[str, Client], list[Entry]] = {}
    for marketplace in marketplaces:
        for entry in marketplace.entries:
            if entry.root is not None and holds("", entry.root) and tree.under(entry.root):
                entries.setdefault((entry.root, marketplace.client), []).append(entry)
    plugins = []
    for client, name in MANIFESTS.items():
        for path in paths:
            root = root_of(path, name)
            if root is None or (client == "portable" and root.rpartition("/")[2][:1] == "."):
                continue
            manifest = read_quietly(tree, path)
            if client != "portable" or _is_portable(manifest):
                listed = entries.pop((root, client), [None])
                plugins += [Plugin(tree, root, client, manifest, entry) for entry in listed]
    for (root, client), rest in entries.items():
        plugins += [Plugin(tree, root, client, None, entry) for entry in rest]
    return Packaging(sorted(plugins, key=lambda plugin: plugin.root), marketplaces)


def root_of(path: str, name: str) -> str | None:
    """The folder in which `path` has the relative path `name`."""
    return path[: -len(name)].rstrip("/") if f"/{path}".endswith(f"/{name}") else None


def _is_portable(manifest: Document) -> bool:
    """Many other programs have a plugin.json."""
    return "agent-plugins" in str(mapping(manifest.value).get("$schema"))


def _marketplace(root: str, client: Client, document: Document) -> Marketplace:
    fields = mapping(document.value)
    listed = fields.get("plugins")
    entries = [
        Entry(document, position, entry, _folder(root, fields, entry.get("source")))
        for position, entry in enumerate(listed if isinstance(listed, list) else ())
        if isinstance(entry, dict)
    ]
    return Marketplace(root, client, str(fields.get("name", "")), document, entries)


def _folder(root: str, marketplace: Mapping[str, Any], source: object) -> str | None:
    if mapping(source).get("source") == "local":
        source = mapping(source).get("path")
    if not isinstance(source, str) or ":" in source:
        return None
    shared = mapping(marketplace.get("metadata")).get("pluginRoot")
    if isinstance(shared, str) and not source.startswith("."):
        root = inside(root, shared)
    return inside(root, source)
