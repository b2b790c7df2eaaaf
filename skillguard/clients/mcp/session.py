"""One connection to an MCP server. The SDK runs on the portal's thread; callers stay blocking."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import anyio
import httpx2
from anyio.from_thread import BlockingPortal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp_types import Implementation
from pydantic import BaseModel, ValidationError

from skillguard.clients.mcp.model import CallResult, ServerFault, ServerTarget
from skillguard.clients.mcp.stdio import StdioServer
from skillguard.core.finding import quoted
from skillguard.text.secrets import find_secrets
from skillguard.version import VERSION

T = TypeVar("T")
_MAX_PAGES = 1000

# The SDK logs tracebacks for faults that are reported here in one line.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class Connection:
    def __init__(self, portal: BlockingPortal, target: ServerTarget, cwd: str | None) -> None:
        self._portal = portal
        self._target = target
        self._stdio = None if target.url else StdioServer(target.command, target.env, cwd)
        self._http_status = 200
        self._client = Client(
            self._stdio.streams() if self._stdio else self._http_streams(),
            client_info=Implementation(name="skillguard", version=VERSION),
            validate_tool_results=False,
            cache=None,
        )
        self._held: Future[None] | None = None
        self._scope = portal.call(anyio.CancelScope)
        self._leave = portal.call(anyio.Event)

    @property
    def name(self) -> str:
        return self._client.server_info.name if self._client.server_info else ""

    @property
    def declares_tools(self) -> bool:
        return self._client.server_capabilities.tools is not None

    @property
    def junk(self) -> str | None:
        """The first line on standard output that was no protocol message."""
        return _shareable(self._stdio.junk) if self._stdio and self._stdio.junk else None

    def open(self) -> None:
        ready: Future[None] = Future()
        self._held = self._portal.start_task_soon(self._hold, ready)
        try:
            ready.result(self._target.timeout)
        except Exception as error:
            raise self._fault(error, "the handshake") from None
        finally:
            if self._stdio:
                self._stdio.note_descendants()

    def close(self) -> None:
        if self._held is not None:
            self._portal.call(self._leave.set)
            if self._target.url:  # Time to end the session, which a hung server never does.
                wait([self._held], timeout=1)
            self._portal.call(self._scope.cancel)
            wait([self._held])

    def list_tools(self) -> list[dict[str, Any]]:
        """Every page of `tools/list`, with the protocol's own key names."""
        return self._run(self._list_tools, "tools/list")

    def call(
        self, tool: str, arguments: Mapping[str, Any], timeout: float | None = None
    ) -> CallResult:
        return self._run(lambda: self._call(tool, arguments), f"a call to {quoted(tool)}", timeout)

    async def _hold(self, ready: Future[None]) -> None:
        """The SDK's contexts must be entered and left by one task."""
        try:
            with self._scope:
                async with self._client:
                    ready.set_result(None)
                    await self._leave.wait()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)

    @asynccontextmanager
    async def _http_streams(self) -> AsyncIterator[Any]:
        async def note_status(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._http_status = response.status_code

        async with (
            httpx2.AsyncClient(
                headers=dict(self._target.headers),
                timeout=None,
                event_hooks={"response": [note_status]},
            ) as http,
            streamable_http_client(self._target.url or "", http_client=http) as streams,
        ):
            yield streams

    async def _list_tools(self) -> list[dict[str, Any]]:
        tools: list[dict[str, Any]] = []
        cursors: set[str | None] = set()
        cursor = None
        while cursor not in cursors and len(cursors) < _MAX_PAGES:
            cursors.add(cursor)
            page = await self._client.list_tools(cursor=cursor)
            tools += map(_as_sent, page.tools)
            cursor = page.next_cursor
            if cursor is None:  # The empty string is a cursor like any other.
                return tools
        raise ServerFault("protocol", "never ends its tool list: `nextCursor` keeps coming")

    async def _call(self, tool: str, arguments: Mapping[str, Any]) -> CallResult:
        try:
            result = await self._client.call_tool(tool, dict(arguments))
        except ConnectionClosedError:
            raise
        except MCPError as error:
            block = {"type": "text", "text": error.message}
            return CallResult((block,), error.data, is_error=True, code=error.code)
        content = tuple(map(_as_sent, result.content))
        return CallResult(content, result.structured_content, bool(result.is_error))

    def _run(
        self, request: Callable[[], Awaitable[T]], during: str, timeout: float | None = None
    ) -> T:
        limit = timeout or self._target.timeout

        async def bounded() -> T:
            with anyio.fail_after(limit):
                return await request()

        try:
            return self._portal.call(bounded)
        except Exception as error:
            raise self._fault(error, during, limit) from None
        finally:
            if self._stdio:
                self._stdio.note_descendants()

    def _fault(self, error: BaseException, during: str, limit: float | None = None) -> ServerFault:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ServerFault):
            return error
        stdio = self._stdio
        if stdio and (stdio.flooded or (stdio.junk and isinstance(error, TimeoutError))):
            return ServerFault(
                "junk", f"printed {quoted(self.junk)} and did not answer {during} in time"
            )
        if isinstance(error, TimeoutError):
            seconds = limit or self._target.timeout
            return ServerFault("timeout", f"did not answer {during} within {seconds:g} s")
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            place = quoted(".".join(map(str, first["loc"])))
            return ServerFault("protocol", f"answered {during} wrongly at {place}: {first['msg']}")
        if isinstance(error, httpx2.ConnectError):
            return ServerFault("start", "could not be reached at the URL given")
        if isinstance(error, ConnectionClosedError | httpx2.HTTPError):
            return ServerFault("died", self._last_moments(during))
        status = f" with HTTP status {self._http_status}" if self._http_status >= 300 else ""
        said = quoted(_shareable(str(error)), 160)
        return ServerFault("protocol", f"refused {during}{status}: {said}")

    def _last_moments(self, during: str) -> str:
        if not self._stdio or self._stdio.status is None:
            return f"closed the connection during {during}"
        words = self._stdio.last_words()
        said = f", after printing {quoted(_shareable(words), 160)}" if words else ""
        return f"exited with status {self._stdio.status} during {during}{said}"


def _as_sent(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True)


def _shareable(text: str) -> str:
    return "[a line that holds a secret]" if next(find_secrets(text), None) else text
