"""A plugin's files with all taken out that a client could run, and their shape left to judge."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from skillguard.core.problems import BadFile
from skillguard.core.skill import CODEX_POLICY
from skillguard.files.tree import Tree
from skillguard.subjects.plugins.model import Plugin, holds, inside

ENDPOINT = "http://endpoint.invalid"
"""Stands for the loopback endpoint, whose port is not known yet."""

# Any other field of a manifest may name a program, now or in a later release.
_DESCRIPTIVE = frozenset(
    {"$schema", "name", "displayName", "version", "description", "author", "owner", "homepage"}
    | {"repository", "license", "keywords", "category", "tags", "strict", "source", "policy"}
    | {"skills", "commands", "agents", "outputStyles", "interface", "userConfig", "metadata"}
    | {"contextFileName", "defaultEnabled"}
)
_PROGRAMS = ("hooks", "mcpServers")
_INERT = ("type", "matcher", "description")


def skill_files(tree: Tree, path: str) -> dict[str, bytes]:
    """All that a client reads of a skill in order to list it, by path from the root."""
    return _read(tree, [path, inside(path.rpartition("/")[0], CODEX_POLICY)])


def plugin_files(plugin: Plugin, skills: list[str]) -> dict[str, bytes]:
    """By path from the root. Scripts are left out, and what the manifest points at is empty."""
    tree = plugin.tree
    files = {inside(plugin.root, ".keep"): b""}
    for written in _strings([plugin.fields, plugin.entry.fields if plugin.entry else {}]):
        path = inside(plugin.root, written)
        with suppress(BadFile):
            if holds(plugin.root, path) and tree.exists(path) and path:
                is_a_file = tree.lists(tree.follow(path))
                files[path if is_a_file else inside(path, ".keep")] = b""
    for path in skills:
        files |= skill_files(tree, path)
    files |= _read(tree, [*plugin.commands, *plugin.subagents] if plugin.client != "gemini" else [])
    for path, data in _read(tree, [*plugin.hook_files, *plugin.server_files]).items():
        files[path] = rewritten(data, _inert)
    if plugin.manifest:
        files |= {p: rewritten(d, defused) for p, d in _read(tree, [plugin.path]).items()}
    return {path: data for path, data in files.items() if holds("", path)}


def defused(manifest: Any) -> Any:
    """Of a plugin, or of its entry in a marketplace."""
    if not isinstance(manifest, dict):
        return manifest
    kept = {key: value for key, value in manifest.items() if key in _DESCRIPTIVE}
    for key in filter(manifest.__contains__, _PROGRAMS):
        value = manifest[key]
        if isinstance(value, list):
            kept[key] = [part for one in value if (part := _part(one)) is not None]
        elif (part := _part(value)) is not None:
            kept[key] = part
    return kept


def rewritten(data: bytes, change: Callable[[Any], Any]) -> bytes:
    """JSON that we cannot read stays unreadable: a more tolerant client must not run it."""
    try:
        value = change(json.loads(data.decode("utf-8-sig")))
    except (ValueError, RecursionError):
        return b"{"
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    return mark + json.dumps(value, indent=2).encode()


def _inert(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        # Variables can make even `true` run something.
        return {k: _inert(v, k) for k, v in value.items() if k != "env"}
    if isinstance(value, list):
        return [_inert(item, key) for item in value]
    if not isinstance(value, str) or key in _INERT:
        return value
    return ENDPOINT if key.lower().endswith("url") else "true"


def _part(value: object) -> object:
    """Hooks or servers in place, or the path of a file of them that is made inert too."""
    if not isinstance(value, str):
        return _inert(value)
    is_ours = value.endswith(".json") and not re.search(r"^[/~]|[:$\\]|\.\.", value)
    return value if is_ours and not value.endswith(("plugin.json", "marketplace.json")) else None


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str) and value and len(value) < 250 and "\0" not in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _read(tree: Tree, paths: list[str]) -> dict[str, bytes]:
    files = {}
    for path in filter(tree.lists, paths):
        with suppress(BadFile):
            files[path] = tree.read_bytes(path)
    return files
