"""Hooks and servers outside a plugin's own files: in a project, or in a skill's frontmatter."""

from collections.abc import Iterator

from skillguard.core.finding import Finding
from skillguard.core.limits import MAX_SKILL_BYTES
from skillguard.core.problems import BadFile
from skillguard.features.plugins.hooks import check_events
from skillguard.features.plugins.rules import SERVER_INVALID
from skillguard.features.plugins.servers import check_servers
from skillguard.features.plugins.shapes import ANY, mismatches
from skillguard.features.plugins.source import Source
from skillguard.subjects.plugins.model import Plugin, mapping
from skillguard.workspace.frontmatter import split_frontmatter


def check_project_file(project: Plugin, source: Source) -> Iterator[Finding]:
    """`.claude/settings.json` or `.mcp.json`."""
    fields = mapping(source.value)
    if source.path.endswith("settings.json"):
        yield from check_events(project, source, ("hooks",), fields.get("hooks", {}))
    elif source.value:
        yield from mismatches(source, SERVER_INVALID, source.value, {"mcpServers!": ANY})
        yield from check_servers(project, source, ("mcpServers",), fields.get("mcpServers", {}))


def check_header_hooks(plugin: Plugin, path: str) -> Iterator[Finding]:
    """The skill loads without them, so these only warn. Its other faults belong to lint."""
    try:
        text = plugin.tree.read_text(path, MAX_SKILL_BYTES)
    except BadFile:
        return
    if "\nhooks:" in text:
        header, _, faults = split_frontmatter(text, path)
        events = mapping(mapping(header.value).get("hooks"))
        if all(fault.kind != "yaml" for fault in faults):
            found = check_events(plugin, Source(header, text), ("hooks",), events)
            yield from (finding._replace(severity="warning") for finding in found)
