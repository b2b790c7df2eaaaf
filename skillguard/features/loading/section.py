"""The report's loading sections."""

from typing import Literal, NotRequired, TypedDict

LoadState = Literal["listed", "name-only", "altered", "over-budget", "hidden", "dropped"]


class LoadEntry(TypedDict):
    agent: str
    version: str
    listed: bool
    description: str
    """As the model sees it; empty if it sees none."""
    state: LoadState
    """`name-only` is a client that shows no descriptions; `hidden` is what the skill asked for."""
    name: str
    """As listed."""
    complaint: str
    base_state: NotRequired[LoadState]
    base_description: NotRequired[str]


class PluginInstall(TypedDict):
    name: str
    path: str
    installed: bool
    complaint: str


class ClientEntry(TypedDict):
    agent: str
    version: str
    evidence: Literal["measured"]
    plugins: list[PluginInstall]


class LoadingOfSkill(TypedDict, total=False):
    loads: list[LoadEntry]


class LoadingOfSuite(TypedDict, total=False):
    clients: list[ClientEntry]
