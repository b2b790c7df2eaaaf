"""A plugin's MCP servers, as they are declared."""

from collections.abc import Iterator, Mapping
from typing import Any

from skillguard.core.document import Address
from skillguard.core.finding import Finding, quoted
from skillguard.features.plugins.launch import check_launch
from skillguard.features.plugins.rules import SERVER_INVALID
from skillguard.features.plugins.shapes import FILLED, TEXT, Shape, mismatches, one_of
from skillguard.features.plugins.source import Source
from skillguard.subjects.plugins.model import Plugin, mapping, texts

_REMOTE_TYPES = ("http", "streamable-http", "sse", "ws")
_REMOTE: Shape = {"url!": TEXT, "headers": {"*": TEXT}}
_LOCAL: Shape = {"command!": FILLED, "args": [TEXT], "env": {"*": TEXT}}


def check_server_file(plugin: Plugin, source: Source) -> Iterator[Finding]:
    """In a plugin the wrapper is optional."""
    fields = mapping(source.value)
    if "mcpServers" in fields:
        yield from check_servers(plugin, source, ("mcpServers",), fields["mcpServers"])
    else:
        servers = {name: server for name, server in fields.items() if isinstance(server, dict)}
        yield from check_servers(plugin, source, (), servers)


def check_servers(plugin: Plugin, source: Source, start: Address, table: Any) -> Iterator[Finding]:
    yield from mismatches(source, SERVER_INVALID, table, {"*": {}}, start)
    for name, server in mapping(table).items():
        if not isinstance(server, dict):
            continue
        address = (*start, name)
        if plugin.client == "claude-code":
            yield from _check_shape(source, address, server)
        command, arguments = server.get("command"), texts(server.get("args"))
        if not isinstance(command, str):
            continue
        place = (*address, "command")
        if " " in command.strip().partition("/")[0] and not arguments and "${" not in command[:2]:
            message = f"no shell splits {quoted(command)}, so it is taken for one program's name"
            remedy = "Keep the program in `command`, and put the rest in `args`."
            yield source.at(SERVER_INVALID, place, message, help=remedy, severity="warning")
        yield from check_launch(plugin, source, place, command, arguments, moved="cwd" in server)


def _check_shape(source: Source, address: Address, server: Mapping[str, Any]) -> Iterator[Finding]:
    kind = server.get("type", "stdio")
    if "url" in server and "type" not in server and "command" not in server:
        message = f"the server {quoted(address[-1])} has a `url` but no `type`"
        yield source.at(SERVER_INVALID, address, message, help='Add "type": "http".')
        return
    shape = _LOCAL if kind == "stdio" else {"type": one_of("stdio", *_REMOTE_TYPES)}
    yield from mismatches(
        source, SERVER_INVALID, server, _REMOTE if kind in _REMOTE_TYPES else shape, address
    )
