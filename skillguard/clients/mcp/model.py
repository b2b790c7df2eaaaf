"""A running MCP server: how it is reached, what it answers, and how it fails."""

import json
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

FaultKind = Literal["start", "timeout", "died", "junk", "protocol"]
DEFAULT_TIMEOUT = 30.0


class ServerTarget(NamedTuple):
    """A command to start, or the URL of a server that is already running. Made from flags only."""

    command: tuple[str, ...] = ()
    url: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    """Seconds allowed for starting, for the whole listing, and for each call."""
    env: Mapping[str, str] = {}
    headers: Mapping[str, str] = {}


class CallResult(NamedTuple):
    """The answer to one call, whether it came as a result or as a JSON-RPC error."""

    content: tuple[Mapping[str, Any], ...] = ()
    structured: Any = None
    is_error: bool = False
    code: int | None = None
    """Set for a JSON-RPC error, whose message is then the one text block."""

    @property
    def text(self) -> str:
        """What a model would be shown."""
        texts = [str(block.get("text")) for block in self.content if block.get("type") == "text"]
        if not texts and self.structured is not None:
            return json.dumps(self.structured, ensure_ascii=False)
        return "\n".join(texts)


class ServerFault(Exception):
    """The server did not behave as one. The text reads on from "the server"."""

    def __init__(self, kind: FaultKind, cause: str) -> None:
        super().__init__(f"the server {cause}")
        self.kind = kind
        self.cause = cause
