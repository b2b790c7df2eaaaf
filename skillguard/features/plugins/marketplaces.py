"""A marketplace, and how it agrees with the plugins that it lists."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Severity, quoted
from skillguard.features.plugins import rules
from skillguard.features.plugins.listing import check_counts, check_stand_ins
from skillguard.features.plugins.manifests import (
    CLAUDE_FIELDS,
    ENTRY_FIELDS,
    PERSON,
    check_components,
    is_anthropics,
    unknown_fields,
)
from skillguard.features.plugins.paths import absence
from skillguard.features.plugins.shapes import (
    ANY,
    FILLED,
    TEXT,
    Shape,
    keys_of,
    matching,
    mismatches,
    one_of,
)
from skillguard.features.plugins.source import Source
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.find import Packaging
from skillguard.subjects.plugins.model import Entry, Marketplace, Plugin, holds, inside, mapping

_INVALID = rules.MARKETPLACE_INVALID
_NAME = matching("letters, digits, `.`, `_` and `-`", r"[A-Za-z0-9][A-Za-z0-9._-]*")
_ENTRY: Mapping[str, Shape] = {**CLAUDE_FIELDS, **ENTRY_FIELDS, "name!": _NAME}
_CLAUDE: Shape = {
    "name!": _NAME,
    "owner!": PERSON,
    "plugins!": [_ENTRY],
    "version": TEXT,
    "description": TEXT,
    "metadata": dict.fromkeys(("pluginRoot", "version", "description"), TEXT),
}
_POLICY: Shape = {
    "installation": one_of("AVAILABLE", "INSTALLED_BY_DEFAULT", "NOT_AVAILABLE"),
    "authentication": one_of("ON_INSTALL", "ON_USE"),
}
_CODEX: Shape = {
    "name!": matching("letters, digits, `_` and `-`", r"[A-Za-z0-9_-]+"),
    "plugins!": [{"name!": FILLED, "source!": ANY, "policy": _POLICY}],
}
_SHA = matching("a full commit id in lower case", r"[0-9a-f]{40}")
_REMOTE: Mapping[str, Shape] = {
    "github": {"repo!": TEXT, "ref": TEXT, "sha": _SHA},
    "url": {"url!": TEXT, "ref": TEXT, "sha": _SHA},
    "git-subdir": {"url!": TEXT, "path!": FILLED, "ref": TEXT, "sha": _SHA},
    "npm": {"package!": TEXT},
    "archive": {"url!": TEXT},
    "command": {"command!": TEXT},
}
_RESERVED = (
    r"claude-code-(marketplace|plugins)|claude-plugins-official|anthropic-(marketplace|plugins)"
    r"|(anthropic-)?agent-skills|knowledge-work-plugins|life-sciences"
)


def check_marketplace(
    tree: Tree, packaging: Packaging, marketplace: Marketplace, source: Source
) -> Iterator[Finding]:
    is_claude = marketplace.client == "claude-code"
    yield from mismatches(source, _INVALID, source.value, _CLAUDE if is_claude else _CODEX)
    owner = mapping(source.value).get("owner")
    if is_claude and re.fullmatch(_RESERVED, marketplace.name) and not is_anthropics(owner):
        message = f"Claude Code reserves the name {quoted(marketplace.name)} for Anthropic"
        yield source.at(_INVALID, ("name",), message, help="Put your own name in it.")
    plugins = {
        plugin.entry.position: plugin
        for plugin in packaging.plugins
        if plugin.entry and plugin.entry.document.path == source.path
    }
    names = set()
    for entry in marketplace.entries:
        address = ("plugins", entry.position)
        if entry.name and entry.name in names:
            message = f"two entries are named {quoted(entry.name)}"
            yield source.at(_INVALID, (*address, "name"), message, help="Remove or rename one.")
        names.add(entry.name)
        if is_claude:
            yield from unknown_fields(source, address, entry.fields, keys_of(_ENTRY))
        faults = list(_check_source(tree, marketplace, source, entry, (*address, "source")))
        yield from faults
        is_sound = all(fault.rule is rules.NEEDS_NEW_CLIENT for fault in faults)
        if is_sound and (plugin := plugins.get(entry.position)):
            yield from _check_entry(marketplace, plugin, source, entry, address)
            yield from check_counts(plugin, source, address, entry.fields)
    if is_claude:
        yield from check_stand_ins(source)
        yield from _without_manifest(list(plugins.values()), source)
    yield from _unlisted(packaging, marketplace, source)


def _check_source(
    tree: Tree, marketplace: Marketplace, source: Source, entry: Entry, address: Address
) -> Iterator[Finding]:
    if "source" not in entry.fields:
        return
    written = entry.fields["source"]
    if not isinstance(written, str):
        kind = str(mapping(written).get("source"))
        if marketplace.client == "claude-code":
            shape = _REMOTE.get(kind, {"source!": one_of(*_REMOTE)})
            yield from mismatches(source, _INVALID, written, shape, address)
            return
        if kind != "local":
            return
        yield from mismatches(source, _INVALID, written, {"path!": TEXT}, address)
        written, address = written.get("path"), (*address, "path")
        if not isinstance(written, str):
            return
    has_root = "pluginRoot" in mapping(mapping(source.value).get("metadata"))
    said = f"the source of {quoted(entry.name)}, {quoted(written)},"
    if ".." in written.split("/"):
        remedy = "Write it from the marketplace's root, not from the file."
        yield source.at(_INVALID, address, f"{said} holds `..`", help=remedy)
    elif entry.root is None or not (written == "." or written.startswith("./") or has_root):
        is_there = entry.root and tree.under(entry.root)
        fix = source.replace(address, f"./{written}", "Start it with ./") if is_there else None
        remedy = 'Write "./folder", or an object such as {"source": "url", "url": ...}.'
        yield source.at(_INVALID, address, f"{said} must start with `./`", help=remedy, fix=fix)
    else:
        relative = "./" + entry.root.removeprefix(marketplace.root).lstrip("/")
        missing = list(absence(tree, source, address, marketplace.root, relative))
        yield from missing
        if not missing and marketplace.client == "claude-code" and not written.startswith("./"):
            cause = "is not `./`" if written == "." else "relies on `pluginRoot`"
            fix = source.replace(address, relative, f"Write {relative}", safe=not has_root)
            message = f"{said} {cause}, so older versions of Claude Code refuse it"
            yield source.at(rules.NEEDS_NEW_CLIENT, address, message, fix=fix)


def _check_entry(
    marketplace: Marketplace, plugin: Plugin, source: Source, entry: Entry, address: Address
) -> Iterator[Finding]:
    name = quoted(entry.name)
    if plugin.client == "claude-code":
        yield from _check_claude_entry(plugin, source, entry, address)
    elif not plugin.manifest:
        others = (".claude-plugin/plugin.json", ".cursor-plugin/plugin.json", "plugin.json")
        if not any(plugin.tree.exists(inside(plugin.root, other)) for other in others):
            message = f"Codex cannot install {name}: it has no .codex-plugin/plugin.json"
            yield source.at(rules.PATH_MISSING, (*address, "source"), message)
    own = plugin.fields.get("name")
    # A second entry under an old name keeps earlier installs alive.
    is_alias = plugin.client == "claude-code" and any(e.name == own for e in marketplace.entries)
    if isinstance(own, str) and own and entry.name and own != entry.name and not is_alias:
        message = f"the entry {name} is named {quoted(own)} in {quoted(plugin.path)}"
        severity: Severity = "error" if plugin.client == "codex" else "warning"
        yield source.at(rules.DISAGREE, (*address, "name"), message, severity=severity)
    listed, own = entry.fields.get("version"), plugin.fields.get("version")
    if isinstance(listed, str) and isinstance(own, str) and listed != own:
        place = (*address, "version")
        message = f"{name} is listed as {quoted(listed)}, but its manifest says {quoted(own)}"
        # Which of the two was forgotten is for the author to say.
        fix = source.replace(place, own, "Use the manifest's version", safe=False)
        yield source.at(rules.DISAGREE, place, message, fix=fix)._replace(key=f"version {name}")


def _check_claude_entry(
    plugin: Plugin, source: Source, entry: Entry, address: Address
) -> Iterator[Finding]:
    name, fields = quoted(entry.name), dict(entry.fields)
    if isinstance(fields.get("hooks"), str | list):
        del fields["hooks"]
        message = f"the entry {name} gives `hooks` as a path, which fails the plugin's load"
        remedy = "Remove it and use hooks/hooks.json, or write the hooks in place."
        yield source.at(_INVALID, (*address, "hooks"), message, help=remedy)
    yield from check_components(plugin, source, address, fields, _INVALID)
    parts = [f for f in ("skills", "commands", "agents", "hooks", "outputStyles") if f in fields]
    if plugin.manifest and parts and fields.get("strict") is False:
        message = (
            f"{name} has a manifest, so with `strict: false` its entry cannot set `{parts[0]}`"
        )
        remedy = "Remove `strict`, or list the parts in plugin.json alone."
        yield source.at(_INVALID, (*address, "strict"), message, help=remedy)


def _without_manifest(plugins: Sequence[Plugin], source: Source) -> Iterator[Finding]:
    """A manifest is optional, so its absence counts only where nearly all the others have one."""
    bare = [
        (plugin, plugin.entry)
        for plugin in plugins
        if plugin.entry
        and not plugin.manifest
        and plugin.entry.fields.get("strict") is not False
        and not plugin.tree.lists(inside(plugin.root, "plugin.json"))
    ]
    if 2 * len(bare) <= sum(bool(plugin.manifest) for plugin in plugins):
        for plugin, entry in bare:
            message = f"{quoted(plugin.name)} has no .claude-plugin/plugin.json, unlike the others"
            remedy = 'Add one, or set `"strict": false` in its entry.'
            place = ("plugins", entry.position, "source")
            yield source.at(rules.PATH_MISSING, place, message, help=remedy, severity="warning")


def _unlisted(packaging: Packaging, marketplace: Marketplace, source: Source) -> Iterator[Finding]:
    roots = {entry.root for entry in marketplace.entries if entry.root is not None}
    shelves = {posixpath.dirname(root) for root in roots if root != marketplace.root}
    names = {entry.name for entry in marketplace.entries}
    for plugin in packaging.plugins:
        if (
            plugin.client == marketplace.client
            and not plugin.entry
            and plugin.root != marketplace.root
            and holds(marketplace.root, plugin.root)
            and posixpath.dirname(plugin.root) in shelves
            and plugin.name not in names
            and not plugin.is_example
        ):
            message = f"no entry lists the plugin in {quoted(plugin.root)}"
            yield source.at(rules.NOT_LISTED, ("plugins",), message)
