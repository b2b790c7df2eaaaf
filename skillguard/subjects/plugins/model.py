"""A plugin and a marketplace, as their client finds them. Reading them never raises."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from skillguard.core.document import Document
from skillguard.core.problems import BadFile
from skillguard.files.documents import read_document
from skillguard.files.tree import Tree

Client = Literal["claude-code", "codex", "gemini", "portable"]
_EXAMPLE = (
    r"(^|[/_.-])(templates?|examples?|samples?)(-plugin|-skill)?(/|$)"
    r"|(^|/)[_.]*(tests?|evals?|archived?|deprecated|assets|references)_*(/|$)|\{\{"
)


def inside(folder: str, path: str) -> str:
    """`path` from `folder`, as a path from the root. The root itself is ""."""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def holds(folder: str, path: str) -> bool:
    if path.startswith(("../", "/")) or path == "..":
        return False
    return not folder or path == folder or path.startswith(folder + "/")


def looks_like_example(folder: str) -> bool:
    return bool(re.search(_EXAMPLE, folder.lower()))


def texts(value: object) -> list[str]:
    """The text values of a field that takes one or a list."""
    return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str)]


def mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def read_quietly(tree: Tree, path: str) -> Document:
    """A file that cannot be parsed has the value None."""
    try:
        return read_document(tree, path)
    except BadFile:
        return Document(path, None, {})


class Entry(NamedTuple):
    """One plugin that a marketplace lists."""

    document: Document
    position: int
    fields: Mapping[str, Any]
    root: str | None
    """Its folder, which need not exist. None if it comes from elsewhere."""

    @property
    def name(self) -> str:
        return str(self.fields.get("name", ""))


class Marketplace(NamedTuple):
    root: str
    client: Client
    name: str
    document: Document
    entries: Sequence[Entry]


class Plugin:
    """A folder that several clients install is one Plugin for each."""

    def __init__(
        self, tree: Tree, root: str, client: Client, manifest: Document | None, entry: Entry | None
    ) -> None:
        self.tree = tree
        self.root = root
        self.client = client
        self.manifest = manifest
        self.entry = entry
        self.fields = mapping(manifest.value if manifest else None)
        names = texts([self.fields.get("name"), entry.name if entry else None])
        self.name = next(filter(None, names), posixpath.basename(root or tree.root))

    @property
    def path(self) -> str:
        """The file that declares it: its manifest, or else its marketplace."""
        document = self.manifest or (self.entry and self.entry.document)
        assert document is not None
        return document.path

    @property
    def version(self) -> str | None:
        """The manifest's wins over the marketplace's."""
        listed = self.entry.fields.get("version") if self.entry else None
        return next(iter(texts([self.fields.get("version"), listed])), None)

    @property
    def is_example(self) -> bool:
        """A template or a sample, which no marketplace offers."""
        return not self.entry and looks_like_example(self.root)

    @property
    def is_project(self) -> bool:
        """Nothing declares it: it stands for a project, whose files are used where they lie."""
        return not (self.manifest or self.entry)

    def declared(self, field: str) -> list[str]:
        """The paths that the manifest and the marketplace entry give, from the root."""
        sources = (self.fields, self.entry.fields if self.entry else {})
        return [inside(self.root, path) for each in sources for path in texts(each.get(field))]

    @cached_property
    def skills(self) -> list[str]:
        """The SKILL.md files that the client loads."""
        folders = self.declared("skills") if self.client in ("claude-code", "codex") else []
        # Entries that share the marketplace's folder each get only the skills that they list.
        shares = self.entry and "skills" in self.entry.fields and not self.manifest
        if not (folders and shares):
            folders.append(inside(self.root, "skills"))
        found = [path for folder in folders for path in self.skills_in(folder)]
        alone = inside(self.root, "SKILL.md")
        if not found and self.client == "claude-code" and self.tree.lists(alone):
            return [alone]
        return sorted(set(found))

    @cached_property
    def commands(self) -> list[str]:
        """The files of its slash commands: Markdown, or TOML for Gemini CLI."""
        if self.client == "gemini":
            return self._files([inside(self.root, "commands")], ".toml")
        return self._components("commands") if self.client == "claude-code" else []

    @cached_property
    def subagents(self) -> list[str]:
        if self.client == "gemini":
            folder = inside(self.root, "agents")
            return [p for p in self._files([folder], ".md") if posixpath.dirname(p) == folder]
        return self._components("agents") if self.client == "claude-code" else []

    @cached_property
    def hook_files(self) -> list[str]:
        return self._json_files("hooks", "hooks/hooks.json")

    @cached_property
    def server_files(self) -> list[str]:
        default = "mcp.json" if self.client == "portable" else ".mcp.json"
        return [] if self.client == "gemini" else self._json_files("mcpServers", default)

    @cached_property
    def servers(self) -> list[str]:
        """The names of its MCP servers."""
        tables = [self.fields.get("mcpServers"), self.entry and self.entry.fields.get("mcpServers")]
        for path in self.server_files:
            value = mapping(read_quietly(self.tree, path).value)
            tables.append(value.get("mcpServers", value))
        items = (item for table in tables for item in mapping(table).items())
        return sorted({name for name, server in items if isinstance(server, dict)})

    def skills_in(self, folder: str) -> list[str]:
        if self.tree.lists(own := inside(folder, "SKILL.md")):
            return [own]  # It hides any skill below it.
        found = [path for path in self.tree.under(folder) if path.endswith("/SKILL.md")]
        if self.client == "codex":  # It searches at any depth.
            return found
        return [path for path in found if path.rpartition("/")[0].rpartition("/")[0] == folder]

    def _components(self, field: str) -> list[str]:
        return self._files(self.declared(field) or [inside(self.root, field)], ".md")

    def _files(self, places: Sequence[str], suffix: str) -> list[str]:
        found = (p for at in places for p in ([at] if self.tree.lists(at) else self.tree.under(at)))
        return sorted({path for path in found if path.endswith(suffix)})

    def _json_files(self, field: str, default: str) -> list[str]:
        paths = dict.fromkeys([inside(self.root, default), *self.declared(field)])
        return [path for path in paths if path.endswith(".json") and self.tree.lists(path)]
