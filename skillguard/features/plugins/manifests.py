"""A plugin's own manifest, for each client."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from skillguard.core.document import Address
from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.plugins import rules
from skillguard.features.plugins.hooks import check_events
from skillguard.features.plugins.listing import check_counts, check_stand_ins
from skillguard.features.plugins.paths import absence, items_of
from skillguard.features.plugins.servers import check_servers
from skillguard.features.plugins.shapes import (
    ANY,
    FILLED,
    SWITCH,
    TEXT,
    URL,
    Kind,
    Shape,
    keys_of,
    matching,
    mismatches,
    one_of,
)
from skillguard.features.plugins.source import Source, label
from skillguard.subjects.plugins.model import Client, Plugin, inside, mapping
from skillguard.text.words import nearest

COMPONENTS = ("skills", "commands", "agents", "hooks", "outputStyles", "mcpServers", "lspServers")
PERSON: Shape = {"name!": FILLED, "email": TEXT, "url": TEXT}
CLAUDE_FIELDS: Mapping[str, Shape] = {
    "name!": matching("text without spaces", r"[^ ]+"),
    "version": TEXT._replace(mend=lambda value: str(value) if type(value) is int else None),
    "author": PERSON,
    "homepage": URL,
    "repository": TEXT._replace(mend=lambda value: isinstance(value, dict) and value.get("url")),
    "keywords": [TEXT],
    "dependencies": [ANY],
    "defaultEnabled": SWITCH,
    "userConfig": {
        "*": {
            "type!": one_of("string", "number", "boolean", "directory", "file"),
            "title!": TEXT,
            "description!": TEXT,
        }
    },
    **dict.fromkeys(("description", "displayName", "license"), TEXT),
    **dict.fromkeys(COMPONENTS, ANY),
    **dict.fromkeys(("$schema", "metadata", "engines", "icon", "settings", "channels"), ANY),
    **dict.fromkeys(("experimental", "monitors", "themes", "workflows"), ANY),
    **dict.fromkeys(("privacyPolicyUrl", "termsOfServiceUrl"), ANY),
    **dict.fromkeys(("documentationUrl", "supportUrl"), ANY),
}
ENTRY_FIELDS: Mapping[str, Shape] = {
    "source!": ANY,
    "category": TEXT,
    "tags": [TEXT],
    "strict": SWITCH,
}
_SHAPES: Mapping[Client, Shape] = {
    "claude-code": CLAUDE_FIELDS,
    "codex": {
        "name": TEXT,
        "version": matching("letters, digits, `.`, `+`, `_` and `-`", r"[A-Za-z0-9.+_-]+"),
        "keywords": [TEXT],
        "interface": {"capabilities": [TEXT]},
    },
    "gemini": {
        "name!": matching("letters, digits and hyphens", r"[A-Za-z0-9-]+"),
        "version!": FILLED,
    },
    "portable": {
        "name!": matching("1 to 64 of a-z, 0-9, `-` and `.`", r"[a-z0-9.-]{1,64}"),
        "version": TEXT,
    },
}
_SUFFIXES = {"agents": (".md",), "hooks": (".json",), "lspServers": (".json",)} | {
    "mcpServers": (".json", ".mcpb", ".dxt")
}
_COMMAND = Kind(
    "an object with either `source` or `content`",
    lambda value: ("source" in mapping(value)) != ("content" in mapping(value)),
)
_LANGUAGE_SERVERS: Shape = {"*": {"command!": FILLED, "extensionToLanguage!": {"*": TEXT}}}
_RESERVED = (
    r"(claude|anthropics?)(-.*)?|cc-plugin-.*"
    r"|.*(official-(claude|anthropic)|(claude|anthropic)-official).*"
)


def check_manifest(plugin: Plugin, source: Source) -> Iterator[Finding]:
    yield from mismatches(source, rules.MANIFEST_INVALID, source.value, _SHAPES[plugin.client])
    fields = source.value
    if not isinstance(fields, dict):
        return
    if plugin.client == "claude-code":
        yield from unknown_fields(source, (), fields, keys_of(CLAUDE_FIELDS))
        yield from check_components(plugin, source, (), fields, rules.MANIFEST_INVALID)
        yield from _check_listing(plugin, source)
        yield from check_counts(plugin, source, (), fields)
        yield from check_stand_ins(source)
    elif plugin.client == "codex":
        yield from _check_codex_paths(plugin, source)
    elif plugin.client == "gemini":
        for address, name in items_of(fields.get("contextFileName"), ("contextFileName",)):
            if isinstance(name, str):
                path = name.replace("${/}", "/").replace("${extensionPath}", ".")
                yield from absence(
                    plugin.tree, source, address, plugin.root, path, severity="warning"
                )
        yield from check_servers(plugin, source, ("mcpServers",), fields.get("mcpServers", {}))


def check_other_manifest(leader: Plugin, source: Source) -> Iterator[Finding]:
    """For Cursor or Copilot. Whatever their rules, a path has to lead somewhere."""
    for field in (*COMPONENTS, "rules", "logo"):
        for address, written in items_of(mapping(source.value).get(field), (field,)):
            if isinstance(written, str) and not re.search(r"[:*$]", written):
                tree, root = leader.tree, leader.root
                if not tree.exists(inside(posixpath.dirname(source.path), written)):
                    yield from absence(tree, source, address, root, written, severity="warning")


def unknown_fields(
    source: Source, address: Address, fields: Mapping[str, Any], known: set[str]
) -> Iterator[Finding]:
    for key in fields:
        if key not in known:
            close = nearest(key, known, 0.8)
            remedy = f"Did you mean {quoted(close)}?" if close else None
            if key in keys_of(ENTRY_FIELDS):
                remedy = "Move it to the plugin's entry in marketplace.json."
            message = f"Claude Code ignores the field {label((*address, key))}"
            yield source.at(rules.FIELD_UNKNOWN, (*address, key), message, help=remedy)


def is_anthropics(person: object) -> bool:
    name, email = (str(mapping(person).get(key)).lower() for key in ("name", "email"))
    return name.startswith("anthropic") or email.endswith("@anthropic.com")


def _check_listing(plugin: Plugin, source: Source) -> Iterator[Finding]:
    name = plugin.fields.get("name")
    owner = mapping(plugin.entry.document.value).get("owner") if plugin.entry else None
    if isinstance(name, str) and name and " " not in name:
        if re.fullmatch(_RESERVED, name.lower()):
            if not is_anthropics(plugin.fields.get("author")) and not is_anthropics(owner):
                message = f"`claude plugin validate` refuses {quoted(name)} as Anthropic's own name"
                remedy = "Name the plugin for what it does."
                yield source.at(rules.MANIFEST_INVALID, ("name",), message, help=remedy)
        elif not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
            message = f"the name {quoted(name)} is not in kebab-case"
            yield source.at(rules.LISTING_POOR, ("name",), message)
    if plugin.fields.get("description", "") == "":
        yield source.at(rules.LISTING_POOR, ("description",), "the plugin has no `description`")


def check_components(
    plugin: Plugin, source: Source, start: Address, fields: Mapping[str, Any], rule: Rule
) -> Iterator[Finding]:
    """The parts that Claude Code takes from a manifest, or from a marketplace's entry."""
    for field in filter(fields.__contains__, COMPONENTS):
        for address, item in items_of(fields[field], (*start, field)):
            if isinstance(item, str):
                yield from _check_path(plugin, source, address, field, item, rule)
            elif not isinstance(item, dict) or field in ("skills", "agents", "outputStyles"):
                yield from mismatches(source, rule, item, TEXT._replace(name="a path"), address)
            elif field == "hooks":
                yield from check_events(plugin, source, address, item)
            elif field == "mcpServers":
                yield from check_servers(plugin, source, address, item)
            elif field == "lspServers":
                yield from mismatches(source, rule, item, _LANGUAGE_SERVERS, address)
            else:
                yield from mismatches(source, rule, item, {"*": _COMMAND}, address)
                for name, command in item.items():
                    if isinstance(path := mapping(command).get("source"), str):
                        place = (*address, name, "source")
                        yield from _check_path(plugin, source, place, field, path, rule)


def _check_path(
    plugin: Plugin, source: Source, address: Address, field: str, written: str, rule: Rule
) -> Iterator[Finding]:
    tree, path = plugin.tree, inside(plugin.root, written)
    said = f"the `{field}` path {quoted(written)}"
    if field == "mcpServers" and "://" in written and written.endswith((".mcpb", ".dxt")):
        return
    if ".." in written.split("/"):
        yield source.at(rule, address, f"{said} holds `..`, which Claude Code refuses")
    elif not written.startswith("./") and (written, field) != (".", "skills"):
        is_there = written and not written.startswith("/") and tree.exists(path)
        fix = source.replace(address, f"./{written}", "Start it with ./") if is_there else None
        yield source.at(rule, address, f"{said} must start with `./`", fix=fix)
    elif not written.endswith(_SUFFIXES.get(field, "")):
        suffix = _SUFFIXES[field][0]
        fix = None
        if tree.lists(path + suffix):
            fix = source.replace(address, written + suffix, f"Add {suffix}")
        yield source.at(rule, address, f"{said} must name a file that ends in `{suffix}`", fix=fix)
    elif missing := list(absence(tree, source, address, plugin.root, written)):
        yield from missing
    elif field == "skills":
        yield from _check_skill_folder(plugin, source, address, written, rule)
    elif field == "hooks" and path == inside(plugin.root, "hooks/hooks.json"):
        message = "hooks/hooks.json loads by itself, and Claude Code 2.1.247 refused it listed too"
        remedy = "Remove the `hooks` field."
        yield source.at(rules.HOOKS_INVALID, address, message, help=remedy, severity="warning")


def _check_skill_folder(
    plugin: Plugin, source: Source, address: Address, written: str, rule: Rule
) -> Iterator[Finding]:
    tree, path = plugin.tree, inside(plugin.root, written)
    if tree.lists(path) and (written.endswith(".md") or not tree.is_link(path)):
        folder, _, name = written.rpartition("/")
        fix = source.replace(address, folder, "Name the folder") if name == "SKILL.md" else None
        message = f"the `skills` path {quoted(written)} must name a folder, not a file"
        yield source.at(rule, address, message, fix=fix)
        return
    files = tree.under(path)
    if plugin.skills_in(path) or not files or any(map(tree.is_link, files)):
        return
    deeper = any(file.endswith("/SKILL.md") for file in files)
    if deeper or written.strip("./") not in ("", "skills"):
        message = f"{quoted(written)} holds no SKILL.md, in itself or one folder down"
        remedy = "List the folders that hold the skills." if deeper else None
        yield source.at(rules.PATH_MISSING, address, message, help=remedy, severity="warning")


def _check_codex_paths(plugin: Plugin, source: Source) -> Iterator[Finding]:
    """Codex installs the plugin without the part, so these only warn."""
    places = [
        place
        for field in ("skills", "mcpServers", "apps", "hooks")
        for place in items_of(plugin.fields.get(field), (field,))
    ]
    interface = mapping(plugin.fields.get("interface"))
    for field in ("composerIcon", "logo", "screenshots"):
        places += items_of(interface.get(field), ("interface", field))
    for address, written in places:
        if (
            not isinstance(written, str)
            or written in ("", "./skills", "./skills/")
            or "://" in written
        ):
            continue
        if written.startswith("./"):
            tree, root = plugin.tree, plugin.root
            yield from absence(tree, source, address, root, written, severity="warning")
        else:
            message = f"Codex ignores {quoted(written)}, as it does not start with `./`"
            yield source.at(rules.MANIFEST_INVALID, address, message, severity="warning")
