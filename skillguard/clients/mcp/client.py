"""A synchronous MCP client over the official SDK, for stdio, streamable HTTP and HTTP+SSE.

    with connect(target, env={"ORDERS_SEED": "seed.json"}) as server:
        tools = server.list_tools()
        result = server.call("get_order", {"order_id": "A-1001"})

A refusal is a result with `is_error`. A server that hangs, dies or breaks the protocol raises
ServerFault within the time-out, and the connection should then be left.
"""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from skillguard.clients.mcp.model import SEED, Seed, ServerFault, ServerTarget
from skillguard.core.problems import MissingExtra
from skillguard.files.storage import write_atomically

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from skillguard.clients.mcp.session import Connection

_EMPTY = Seed()


@contextmanager
def connect(
    target: ServerTarget, env: Mapping[str, str] | None = None, seed: Seed = _EMPTY
) -> Iterator[Connection]:
    """`env` is for a server that is started here; a variable given by a flag wins over it."""
    if find_spec("mcp") is None or find_spec("mcp_types") is None:
        raise MissingExtra("talking to an MCP server", "mcp")
    from anyio.from_thread import start_blocking_portal

    with _interrupt_on_termination(), _scratch(seed) as folder, start_blocking_portal() as portal:
        variables = {"SKILLGUARD_SEED": SEED, **(env or {}), **target.env}
        target = target._replace(
            command=tuple(word.replace(SEED, folder) for word in target.command),
            env={name: value.replace(SEED, folder) for name, value in variables.items()},
        )
        connection = _opened(portal, target, folder, seed)
        try:
            yield connection
        finally:
            connection.close()


@contextmanager
def _scratch(seed: Seed) -> Iterator[str]:
    with TemporaryDirectory(prefix="skillguard-", ignore_cleanup_errors=True) as temporary:
        folder = os.path.realpath(temporary)
        try:
            for name in seed.roots:
                os.makedirs(os.path.join(folder, name), exist_ok=True)
            for name, text in seed.files.items():
                write_atomically(os.path.join(folder, name), text)
        except OSError as error:
            raise ServerFault("start", f"could not be given its seed: {error.strerror}") from None
        yield folder


def _opened(portal: BlockingPortal, target: ServerTarget, folder: str, seed: Seed) -> Connection:
    """The newest way of opening a session first, then the one that an older server knows."""
    from skillguard.clients.mcp.session import Connection

    roots = [os.path.normpath(os.path.join(folder, name)) for name in seed.roots]
    first = Connection(portal, target, folder, roots)
    try:
        return first.open()
    except ServerFault as fault:
        may_be_old = first.has_probed and not target.client.protocol
        if may_be_old and not target.url and fault.kind in ("died", "timeout"):
            # Early SDKs stop, or stall, on any request that comes before `initialize`.
            return Connection(portal, target, folder, roots, "initialize").open()
        if first.http_status in (400, 404, 405):
            with suppress(ServerFault):
                return Connection(portal, target, folder, roots, "sse").open()
        raise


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
