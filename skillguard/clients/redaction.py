"""Keeps credentials out of recordings and error messages."""

import os
from collections.abc import Mapping
from typing import Any

from skillguard.clients.models.chat import Reply
from skillguard.clients.models.providers import KEY_VARIABLES
from skillguard.text.secrets import find_secrets

# Local servers take any word as a key, and a word must not vanish from answers.
_SHORTEST_KEY = 12
_MASK = "[redacted]"


def redact(text: str) -> str:
    for name in KEY_VARIABLES:
        if len(key := os.environ.get(name, "").strip()) >= _SHORTEST_KEY:
            text = text.replace(key, _MASK)
    pieces, position = [], 0
    for secret in sorted(find_secrets(text), key=lambda secret: secret.start):
        if secret.start >= position:
            pieces += [text[position : secret.start], _MASK]
        position = max(position, secret.end)
    return "".join(pieces) + text[position:]


def redact_reply(reply: Reply) -> Reply:
    """Done before anyone sees the reply, so that a replay goes the way the live run went."""
    calls = tuple(
        call._replace(arguments=_within(call.arguments), malformed=_within(call.malformed))
        for call in reply.tool_calls
    )
    return reply._replace(text=redact(reply.text), tool_calls=calls)


def _within(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_within(key): _within(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_within(item) for item in value]
    return redact(value) if isinstance(value, str) else value
