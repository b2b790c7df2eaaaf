"""The files that `skillguard server` writes: snapshots of what it lists, and golden results."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from skillguard.clients.mcp.model import Capability, ClientProfile, Revision
from skillguard.core.problems import BadFile
from skillguard.features.servers.model import (
    GOLDEN_MARKER,
    SNAPSHOT_FORMAT,
    SNAPSHOT_MARKER,
    SUITE_FORMAT,
)
from skillguard.features.servers.offers import INSTRUCTIONS, KINDS, Offers, name_of
from skillguard.files.decode import Format, Shape, Via, decode
from skillguard.files.documents import load_json
from skillguard.files.fields import Node
from skillguard.files.tree import Tree
from skillguard.subjects.tools.entry import fields_in, tool_from_entry


class ListedTool(Shape):
    is_open = True
    name: str
    inputSchema: Mapping[str, Any]


class ListedPrompt(Shape):
    is_open = True
    name: str


class ListedResource(Shape):
    is_open = True
    uri: str


class ListedTemplate(Shape):
    is_open = True
    uriTemplate: str


class ClientEntry(Shape):
    protocol: Revision | None = None
    capabilities: tuple[Capability, ...] = ()


class SnapshotFile(Shape):
    """A snapshot of a server's tools, prompts, resources and instructions"""

    is_open = True
    skillguard_snapshot: Annotated[int, Format(SNAPSHOT_FORMAT)]
    client: Annotated[ClientEntry, "What the client declared when it was taken."] = ClientEntry()
    tools: Annotated[
        list[Node],
        "Every page of tools/list, sorted by name.",
        Via(Node.items, tuple[ListedTool, ...]),
    ]
    instructions: Annotated[str, Via(lambda node: str(node.value))] = ""
    prompts: tuple[ListedPrompt, ...] = ()
    resources: tuple[ListedResource, ...] = ()
    resourceTemplates: tuple[ListedTemplate, ...] = ()


class GoldenFile(Shape):
    """A golden result"""

    is_open = True
    skillguard_golden: Annotated[int, Format(SUITE_FORMAT)]
    is_error: bool = False
    code: Annotated[int | None, "The code of a JSON-RPC error."] = None
    content: Annotated[
        tuple[Mapping[str, Any], ...],
        "A text block is kept as `json` or as `lines`; binary data as its SHA-256.",
    ] = ()
    structured: Annotated[Any, "The result's structuredContent."] = None


class Snapshot(NamedTuple):
    path: str
    tools: dict[str, dict[str, Any]]
    lines: dict[str, int]
    offers: Offers | None = None
    """None in format 1, which says nothing about them."""
    client: ClientProfile = ClientProfile()


def is_snapshot(tree: Tree, path: str) -> bool:
    try:
        return (
            path.lower().endswith(".json")
            and f'"{SNAPSHOT_MARKER}"' in tree.read_text(path).lower()
        )
    except BadFile:
        return False


def read_snapshot(tree: Tree, path: str) -> Snapshot:
    """Raises BadFile."""
    file = decode(Node.root(load_json(tree.read_text(path), path)), SnapshotFile)
    client = ClientProfile(file.client.protocol, tuple(sorted(set(file.client.capabilities))))
    snapshot = Snapshot(path, {}, {}, None, client)
    for entry in file.tools:
        name = tool_from_entry(entry.value, path, entry.line).name
        snapshot.tools[name], snapshot.lines[name] = fields_in(entry.value), entry.line
    if file.skillguard_snapshot == 1:
        return snapshot
    offers = {}
    for key, kind in KINDS.items():
        for one in getattr(file, key):
            name = name_of(key, {kind.identifier: getattr(one, kind.identifier)})
            offers[name], snapshot.lines[name] = one.node.value, one.node.line
    if file.instructions:
        offers[INSTRUCTIONS] = {"text": file.instructions}
        snapshot.lines[INSTRUCTIONS] = file.places["instructions"].line
    return snapshot._replace(offers=offers)


def read_golden(tree: Tree, path: str) -> dict[str, Any]:
    """Raises BadFile."""
    file = decode(Node.root(load_json(tree.read_text(path), path)), GoldenFile)
    return {key: node.value for key, node in file.places.items() if key != GOLDEN_MARKER}
