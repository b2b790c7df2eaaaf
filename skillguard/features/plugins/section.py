"""The report's plugins section."""

from typing import Literal, NotRequired, TypedDict

from skillguard.subjects.plugins.model import Client


class PluginEntry(TypedDict):
    name: str
    client: Client
    root: str
    path: str
    """Its manifest, or the marketplace if it has none."""
    version: NotRequired[str]
    skills: int
    commands: int
    subagents: int
    servers: int
    change: NotRequired[Literal["added", "changed", "unchanged"]]
    base_version: NotRequired[str]


class PluginsOfSuite(TypedDict, total=False):
    plugins: list[PluginEntry]
