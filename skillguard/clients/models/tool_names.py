"""MCP allows tool names, such as `files.read`, that the model APIs refuse."""

import re
from zlib import crc32

from skillguard.clients.models.chat import ChatRequest, Reply, ToolCall

_ACCEPTED = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


class ToolNames:
    """Stand-ins for one request's names. They exist on the wire alone."""

    def __init__(self, request: ChatRequest) -> None:
        names = [tool.name for tool in request.tools]
        names += [call.name for message in request.messages for call in message.tool_calls]
        self._real = {name: name for name in names if _ACCEPTED.fullmatch(name)}
        for name in dict.fromkeys(name for name in names if not _ACCEPTED.fullmatch(name)):
            plain = re.sub(r"^(?![A-Za-z_])", "_", re.sub(r"[^A-Za-z0-9_-]", "_", name))
            if plain in self._real or not _ACCEPTED.fullmatch(plain):
                plain = f"{plain[:55]}_{crc32(ascii(name).encode()):08x}"
            self._real[plain] = name
        self._sent = {name: plain for plain, name in self._real.items()}

    def sent(self, request: ChatRequest) -> ChatRequest:
        return request._replace(
            tools=tuple(tool._replace(name=self._sent[tool.name]) for tool in request.tools),
            messages=tuple(
                message._replace(tool_calls=_renamed(message.tool_calls, self._sent))
                for message in request.messages
            ),
        )

    def received(self, reply: Reply) -> Reply:
        return reply._replace(tool_calls=_renamed(reply.tool_calls, self._real))


def _renamed(calls: tuple[ToolCall, ...], names: dict[str, str]) -> tuple[ToolCall, ...]:
    return tuple(call._replace(name=names.get(call.name, call.name)) for call in calls)
