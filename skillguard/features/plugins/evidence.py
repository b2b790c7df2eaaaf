"""What plugins and marketplaces hold, so that a change is said to add or remove it."""

import posixpath
from collections.abc import Iterator, Sequence

from skillguard.core.measurement import Evidence
from skillguard.subjects.plugins.find import packaging
from skillguard.subjects.plugins.model import Plugin, mapping, read_quietly
from skillguard.workspace.workspace import Workspace


def parts(workspace: Workspace, plugins: Sequence[Plugin]) -> list[Evidence]:
    found = [part for plugin in plugins for part in _of_plugin(plugin)]
    found += (
        ("marketplace entry", marketplace.document.path, entry.name)
        for marketplace in packaging(workspace).marketplaces
        if workspace.in_scope(marketplace.document.path)
        for entry in marketplace.entries
    )
    return [Evidence(*part, is_test=False, is_part=True) for part in dict.fromkeys(found)]


def _of_plugin(plugin: Plugin) -> Iterator[tuple[str, str, str]]:
    """Each part's kind, file and name."""
    for kind, paths in (("command", plugin.commands), ("subagent", plugin.subagents)):
        for path in paths:
            yield kind, plugin.path, posixpath.splitext(posixpath.basename(path))[0]
    yield from (("MCP server", plugin.path, name) for name in plugin.servers)
    inline = mapping(plugin.fields.get("hooks"))
    files = (mapping(read_quietly(plugin.tree, path).value) for path in plugin.hook_files)
    for table in (inline, *files):
        for event, groups in mapping(table.get("hooks", table)).items():
            if groups and isinstance(groups, list):
                yield "hook", plugin.path, str(event)
