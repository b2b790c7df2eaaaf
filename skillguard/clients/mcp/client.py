"""A synchronous MCP client over the official SDK, for stdio and streamable HTTP.

    with connect(target, env={"ORDERS_SEED": "seed.json"}) as server:
        tools = server.list_tools()
        result = server.call("get_order", {"order_id": "A-1001"})

A refusal is a result with `is_error`. A server that hangs, dies or breaks the protocol raises
ServerFault within the time-out, and the connection should then be left.
"""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from skillguard.clients.mcp.model import ServerTarget
from skillguard.core.problems import MissingExtra

if TYPE_CHECKING:
    from skillguard.clients.mcp.session import Connection


@contextmanager
def connect(
    target: ServerTarget, env: Mapping[str, str] | None = None, cwd: str | None = None
) -> Iterator[Connection]:
    """`env` seeds a server that is started here; a variable given by a flag wins over it."""
    if find_spec("mcp") is None or find_spec("mcp_types") is None:
        raise MissingExtra("talking to an MCP server", "mcp")
    from anyio.from_thread import start_blocking_portal

    from skillguard.clients.mcp.session import Connection

    with _interrupt_on_termination(), start_blocking_portal() as portal:
        connection = Connection(portal, target._replace(env={**(env or {}), **target.env}), cwd)
        try:
            connection.open()
            yield connection
        finally:
            connection.close()


@contextmanager
def _interrupt_on_termination() -> Iterator[None]:
    """A cancelled CI job sends SIGTERM, which would otherwise skip stopping the server."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
