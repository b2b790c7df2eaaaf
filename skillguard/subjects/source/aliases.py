"""The import aliases that a tsconfig.json or a package.json declares."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree

_FILES = ("tsconfig.json", "tsconfig.base.json", "jsconfig.json", "package.json", "deno.json")
# These files may have comments, so they are searched and not parsed.
_TABLE = re.compile(r'"(?:paths|imports)"\s*:\s*\{([^{}]*)')
_ENTRY = re.compile(r'"([^"]+)"\s*:\s*\[?\s*"([^"]+)"')
_BASE = re.compile(r'"baseUrl"\s*:\s*"([^"]*)"')


def aliased(tree: Tree, folders: list[str], specifier: str) -> Iterator[str]:
    """The paths that it may stand for, by the settings in `folders`."""
    known: dict[str, list[tuple[str, str]]] = vars(tree).setdefault("_aliases", {})
    for folder in folders:
        if folder not in known:
            known[folder] = list(_declared(tree, folder))
        for alias, target in known[folder]:
            if alias == specifier or (alias.endswith("*") and specifier.startswith(alias[:-1])):
                yield posixpath.normpath(target.replace("*", specifier[len(alias) - 1 :]))


def _declared(tree: Tree, folder: str) -> Iterator[tuple[str, str]]:
    for path in filter(tree.lists, (folder + name for name in _FILES)):
        with suppress(BadFile):
            text = tree.read_text(path)
            base = _BASE.search(text)
            root = posixpath.join(folder, base[1] if base else "")
            for table in _TABLE.findall(text):
                yield from ((a, posixpath.join(root, to)) for a, to in _ENTRY.findall(table))
            if base:
                yield "*", posixpath.join(root, "*")
