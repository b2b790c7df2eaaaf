"""Finds the Markdown outside skills that a model reads: commands, subagents and what they share."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Sequence

    from skillguard.subjects.plugins.model import Plugin
    from skillguard.workspace.workspace import Workspace

Kind = Literal["skill", "reference", "command", "subagent"]

_MANIFESTS = ("plugin.json", "marketplace.json", "gemini-extension.json")
_IN_PROJECT = r"(.*?)/?(?<![^/])\.(claude|cursor|gemini|github|opencode)/(command|prompt|agent)s?/"
_SHARED_FOLDERS = ("references", "reference", "prompts", "shared")


class Prompt(NamedTuple):
    kind: Kind
    home: str
    """The folder of its plugin or project."""
    profile: str


class Shipped:
    """The plugins of a workspace, and its prompts by path, in scope or not."""

    def __init__(self, workspace: Workspace) -> None:
        self.plugins: Sequence[Plugin] = ()
        self.marketplaces: dict[str, set[str]] = {}
        """The names of the plugins that each lists."""
        if any(path.endswith(_MANIFESTS) for path in workspace.all_files):
            from skillguard.subjects.plugins.find import packaging

            self.plugins, marketplaces = packaging(workspace)
            for marketplace in marketplaces:
                listed = self.marketplaces.setdefault(marketplace.name, set())
                listed.update(entry.name for entry in marketplace.entries)
        self.plugin_names = {plugin.name for plugin in self.plugins}
        self._roots = sorted({plugin.root for plugin in self.plugins}, key=len, reverse=True)
        self.prompts = {
            path: prompt
            for path, prompt in sorted((_of_projects(workspace) | self._of_plugins()).items())
            if workspace.includes(path)
            and not path.lower().endswith(("/readme.md", "skill.md"))
            and (prompt.kind != "reference" or not workspace.owner(path))
        }

    def plugin_of(self, path: str) -> str | None:
        """The folder of the nearest plugin that ships `path`."""
        for root in self._roots:
            if not root or path.startswith(root + "/"):
                # A project's own skills and commands are no part of a plugin at its root.
                inside = path.removeprefix(root).lstrip("/")
                return None if inside.startswith(".claude/") else root
        return None

    def _of_plugins(self) -> dict[str, Prompt]:
        found = {}
        for plugin in self.plugins:
            folders = (f"{plugin.root}/{name}".lstrip("/") for name in _SHARED_FOLDERS)
            kinds: dict[Kind, list[str]] = {
                "reference": [path for folder in folders for path in plugin.tree.under(folder)],
                "command": plugin.commands,
                "subagent": plugin.subagents,
            }
            for kind, paths in kinds.items():
                for path in paths:
                    if path.endswith(".md") and (path not in found or plugin.client != "gemini"):
                        found[path] = Prompt(kind, plugin.root, plugin.client)
        return found


def _of_projects(workspace: Workspace) -> dict[str, Prompt]:
    hidden = (p for p in workspace.all_files if p.endswith(".md") and "/." in f"/{p}")
    return {
        path: Prompt(
            "subagent" if match[3] == "agent" else "command",
            match[1],
            {"claude": "claude-code", "github": "copilot"}.get(match[2], match[2]),
        )
        for path in hidden
        if (match := re.match(_IN_PROJECT, path))
    }
