"""A running MCP server: how it is reached, what it answers, and how it fails."""

import json
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

FaultKind = Literal["start", "timeout", "died", "junk", "protocol"]
Capability = Literal["elicitation", "roots", "sampling"]
Revision = Literal["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"]
DEFAULT_TIMEOUT = 30.0
SEED = "{seed}"
"""Stands for a connection's scratch folder, in all that goes to the server or comes from it."""


class ClientProfile(NamedTuple):
    """How the client presents itself. A server may list other tools to another client."""

    protocol: Revision | None = None
    """None for the newest that the server speaks."""
    capabilities: tuple[Capability, ...] = ()

    def overriding(self, other: "ClientProfile") -> "ClientProfile":
        capabilities = tuple(sorted({*self.capabilities, *other.capabilities}))
        return ClientProfile(self.protocol or other.protocol, capabilities)


class Seed(NamedTuple):
    """What the scratch folder starts with."""

    files: Mapping[str, str] = {}
    roots: tuple[str, ...] = (".",)
    """Folders in it, for a server that asks for the client's roots."""


class Answer(NamedTuple):
    """To one question that a server asks during a call."""

    kind: Capability
    action: Literal["accept", "decline", "cancel"] = "accept"
    content: Any = None
    """The fields of the form, or the model's text."""


class Question(NamedTuple):
    kind: Capability
    text: str


class ServerTarget(NamedTuple):
    """A command to start, or the URL of a server that is already running. Made from flags only."""

    command: tuple[str, ...] = ()
    url: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    """Seconds allowed for starting, for the whole listing, and for each call."""
    env: Mapping[str, str] = {}
    headers: Mapping[str, str] = {}
    client: ClientProfile = ClientProfile()


class CallResult(NamedTuple):
    """The answer to one call, whether it came as a result or as a JSON-RPC error."""

    content: tuple[Mapping[str, Any], ...] = ()
    structured: Any = None
    is_error: bool = False
    code: int | None = None
    """Set for a JSON-RPC error, whose message is then the one text block."""
    http_status: int | None = None
    """Set if it came with a status other than success."""
    questions: tuple[Question, ...] = ()

    @property
    def own_words(self) -> str:
        """The text blocks, without any document that the result carries."""
        texts = [str(block.get("text")) for block in self.content if block.get("type") == "text"]
        if not texts and self.structured is not None:
            return json.dumps(self.structured, ensure_ascii=False)
        return "\n".join(texts)

    @property
    def text(self) -> str:
        """All that a model could read: also embedded resources, and the addresses of links."""
        return self._joined(_text_of)

    @property
    def shown(self) -> str:
        """For a model that is given text alone, with a note for each image, sound or blob."""
        return self._joined(lambda block: _text_of(block) or _note_for(block))

    def _joined(self, render: Callable[[Mapping[str, Any]], str | None]) -> str:
        texts = [text for text in map(render, self.content) if text is not None]
        if self.structured is not None and all(b.get("type") != "text" for b in self.content):
            texts.insert(0, self.own_words)
        return "\n".join(texts)


def _text_of(block: Mapping[str, Any]) -> str | None:
    if block.get("type") == "resource_link":
        return f"[Resource link: {block.get('name')}] {block.get('uri')}"
    text: str | None = block.get("resource", block).get("text")
    return text


def _note_for(block: Mapping[str, Any]) -> str:
    inner = block.get("resource", block)
    facts = filter(None, (block.get("type"), inner.get("mimeType"), inner.get("uri")))
    return "" if "text" in inner else f"[Not shown: {', '.join(facts)}]"


def with_text(value: Any, change: Callable[[str], str]) -> Any:
    """`value` with each string in it changed."""
    if isinstance(value, Mapping):
        return {key: with_text(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


class ServerFault(Exception):
    """The server did not behave as one. The text reads on from "the server"."""

    def __init__(self, kind: FaultKind, cause: str) -> None:
        super().__init__(f"the server {cause}")
        self.kind = kind
        self.cause = cause
