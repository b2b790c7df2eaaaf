"""One connection to an MCP server. The SDK runs on the portal's thread; callers stay blocking."""

import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, Literal, Self, TypeVar

import anyio
import httpx2
import mcp_types as types
from anyio.from_thread import BlockingPortal
from mcp import Client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, LATEST_HANDSHAKE_VERSION
from pydantic import BaseModel, ValidationError

from skillguard.clients.mcp.answers import Answerer
from skillguard.clients.mcp.model import (
    SEED,
    Answer,
    CallResult,
    ServerFault,
    ServerTarget,
    with_text,
)
from skillguard.clients.mcp.stdio import StdioServer
from skillguard.core.finding import quoted
from skillguard.text.secrets import find_secrets
from skillguard.version import VERSION

T = TypeVar("T")
Listed = list[dict[str, Any]]
_MAX_PAGES = 1000
_ROOTS_SECONDS = 0.25

# The SDK logs tracebacks for faults that are reported here in one line.
for _logger in ("mcp", "client"):
    logging.getLogger(_logger).addHandler(logging.NullHandler())


class Connection:
    def __init__(
        self,
        portal: BlockingPortal,
        target: ServerTarget,
        folder: str,
        roots: Sequence[str],
        opening: Literal["newest", "initialize", "sse"] = "newest",
    ) -> None:
        self._portal = portal
        self._target = target
        self._folder = folder
        self.profile = target.client
        self._stdio = None if target.url else StdioServer(target.command, target.env)
        self._answerer = Answerer(roots)
        self._task_tools: set[str] = set()
        self._sent_tools: Listed = []
        self.dropped_tools: dict[str, dict[str, Any]] = {}
        """Those in the last list that the SDK, like any client of its revision, would not offer."""
        self.http_status = 200
        is_old = opening != "newest" or target.client.protocol in HANDSHAKE_PROTOCOL_VERSIONS
        self.has_probed = not is_old
        self._client = Client(
            self._stdio.streams() if self._stdio else self._http_streams(opening == "sse"),
            client_info=types.Implementation(name="skillguard", version=VERSION),
            mode="legacy" if is_old else "auto",
            validate_tool_results=False,
            cache=None,
            middleware=[self._intercept],
            **self._answerer.callbacks(target.client.capabilities),
        )
        self._held: Future[None] | None = None
        self._scope = portal.call(anyio.CancelScope)
        self._leave = portal.call(anyio.Event)

    @property
    def name(self) -> str:
        return self._client.server_info.name if self._client.server_info else ""

    @property
    def protocol(self) -> str:
        return self._client.protocol_version

    @property
    def instructions(self) -> str:
        return self._outward(self._client.instructions or "")

    @property
    def declares_tools(self) -> bool:
        return self._client.server_capabilities.tools is not None

    @property
    def junk(self) -> str | None:
        """The first line on standard output that was no protocol message."""
        return self._shareable(self._stdio.junk) if self._stdio and self._stdio.junk else None

    def open(self) -> Self:
        """If it raises, nothing is left running."""
        try:
            self._shake_hands()
        except BaseException:
            self.close()
            raise
        return self

    def close(self) -> None:
        if self._held is not None:
            self._portal.call(self._leave.set)
            if self._target.url:  # Time to end the session, which a hung server never does.
                wait([self._held], timeout=1)
            self._portal.call(self._scope.cancel)
            wait([self._held])

    def list_tools(self) -> Listed:
        """Every page of `tools/list` that a client keeps, with the protocol's own key names."""
        self._sent_tools = []
        tools = self._run(lambda: self._pages(self._client.list_tools, "tools"), "tools/list")
        kept = {tool["name"] for tool in tools}
        self.dropped_tools = {t["name"]: t for t in self._sent_tools if t["name"] not in kept}
        self._task_tools = {
            tool["name"]
            for tool in tools
            if (tool.get("execution") or {}).get("taskSupport") == "required"
        }
        return tools

    def list_other(self, key: str) -> Listed:
        """Every page of its "prompts", "resources" or "resourceTemplates"; none if it has none."""
        client, declared = self._client, self._client.server_capabilities
        methods: dict[str, tuple[object, Callable[..., Awaitable[BaseModel]]]] = {
            "prompts": (declared.prompts, client.list_prompts),
            "resources": (declared.resources, client.list_resources),
            "resourceTemplates": (declared.resources, client.list_resource_templates),
        }
        capability, fetch = methods[key]

        async def listed() -> Listed:
            try:
                return await self._pages(fetch, key)
            except MCPError as error:
                if error.code == types.METHOD_NOT_FOUND:
                    return []
                raise

        return [] if capability is None else self._run(listed, f"the request for its {key}")

    def call(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        timeout: float | None = None,
        answers: Sequence[Answer] = (),
    ) -> CallResult:
        self._answerer.prepare([one._replace(content=self._inward(one.content)) for one in answers])
        sent = self._inward(arguments)
        result = self._run(lambda: self._call(tool, sent), f"a call to {quoted(tool)}", timeout)
        asked = (one._replace(text=self._outward(one.text)) for one in self._answerer.questions)
        return result._replace(
            content=tuple(with_text(result.content, self._outward)),
            structured=with_text(result.structured, self._outward),
            questions=tuple(asked),
        )

    def _inward(self, value: Any) -> Any:
        return with_text(value, lambda text: text.replace(SEED, self._folder))

    def _outward(self, text: str) -> str:
        return text.replace(self._folder, SEED).replace(json.dumps(self._folder)[1:-1], SEED)

    def _shake_hands(self) -> None:
        ready: Future[None] = Future()
        self._held = self._portal.start_task_soon(self._hold, ready)
        try:
            ready.result(self._target.timeout)
        except Exception as error:
            raise self._fault(error, "the handshake") from None
        finally:
            if self._stdio:
                self._stdio.note_descendants()
        wanted, spoken = self._target.client.protocol, self.protocol
        # A client of the handshake's time goes along with an earlier revision, but no later one.
        if wanted and (spoken > wanted or spoken <= LATEST_HANDSHAKE_VERSION < wanted):
            raise ServerFault("protocol", f"does not speak revision {wanted}: it offered {spoken}")
        if "roots" in self._target.client.capabilities and spoken in HANDSHAKE_PROTOCOL_VERSIONS:
            time.sleep(_ROOTS_SECONDS)  # Servers fetch them now, and give no sign of being done.

    async def _intercept(
        self, message: Any, call_next: Callable[[Any], Awaitable[dict[str, Any]]]
    ) -> dict[str, Any]:
        """What the SDK has no option for."""
        revision = self._target.client.protocol
        if message.method == "initialize" and revision in HANDSHAKE_PROTOCOL_VERSIONS:
            message = replace(message, params={**message.params, "protocolVersion": revision})
        if message.method == "tools/call" and message.params["name"] in self._task_tools:
            started = await call_next(replace(message, params={**message.params, "task": {}}))
            if "task" not in started:
                return started
            task = types.CreateTaskResult.model_validate(started).task
            request = types.GetTaskPayloadRequest(
                params=types.GetTaskPayloadRequestParams(task_id=task.task_id)
            )
            return _as_sent(await self._client.session.send_request(request, types.CallToolResult))
        result = await call_next(message)
        if message.method == "tools/list" and isinstance(result.get("tools"), list):
            self._sent_tools += result["tools"]
        return result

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
    async def _http_streams(self, sse: bool) -> AsyncIterator[Any]:
        async def note_status(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self.http_status = response.status_code

        url = self._target.url or ""
        http = httpx2.AsyncClient(
            headers=dict(self._target.headers),
            timeout=None,
            event_hooks={"response": [note_status]},
        )
        if sse:
            async with sse_client(url, httpx_client_factory=lambda *_, **__: http) as streams:
                yield streams
        else:
            async with http, streamable_http_client(url, http_client=http) as streams:
                yield streams

    async def _pages(self, fetch: Callable[..., Awaitable[BaseModel]], key: str) -> Listed:
        entries: Listed = []
        cursors: set[str | None] = set()
        cursor = None
        while cursor not in cursors and len(cursors) < _MAX_PAGES:
            cursors.add(cursor)
            page = _as_sent(await fetch(cursor=cursor))
            entries += with_text(page[key], self._outward)
            cursor = page.get("nextCursor")
            if cursor is None:  # The empty string is a cursor like any other.
                return entries
        raise ServerFault("protocol", f"never ends its list of {key}: `nextCursor` keeps coming")

    async def _call(self, tool: str, arguments: dict[str, Any]) -> CallResult:
        self.http_status = 200
        try:
            result = await self._client.call_tool(tool, arguments)
        except ConnectionClosedError:
            raise
        except MCPError as error:
            block = {"type": "text", "text": error.message}
            status = self.http_status if self.http_status >= 300 else None
            return CallResult((block,), error.data, True, error.code, status)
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
        status = f" with HTTP status {self.http_status}" if self.http_status >= 300 else ""
        said = quoted(self._shareable(str(error)), 160)
        return ServerFault("protocol", f"refused {during}{status}: {said}")

    def _last_moments(self, during: str) -> str:
        if not self._stdio or self._stdio.status is None:
            return f"closed the connection during {during}"
        words = self._stdio.last_words()
        said = f", after printing {quoted(self._shareable(words), 160)}" if words else ""
        return f"exited with status {self._stdio.status} during {during}{said}"

    def _shareable(self, text: str) -> str:
        has_secret = next(find_secrets(text), None)
        return "[a line that holds a secret]" if has_secret else self._outward(text)


def _as_sent(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_unset=True)
