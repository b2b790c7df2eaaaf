"""The stdio transport. The SDK's own hides the process, and spares its children if it exits."""

import shutil
import signal
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress

import anyio
from anyio.abc import Process
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

from skillguard.clients.mcp.model import ServerFault
from skillguard.clients.processes import ProcessFamily
from skillguard.core.finding import quoted
from skillguard.core.limits import MAX_FILE_BYTES

Streams = tuple[
    MemoryObjectReceiveStream[SessionMessage | Exception], MemoryObjectSendStream[SessionMessage]
]
_MAX_JUNK_LINES = 1000
_GRACE_SECONDS = 0.5
_CLOSED = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


class StdioServer:
    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        self._command = command
        self._env = {**get_default_environment(), **env}
        self._family: ProcessFamily | None = None
        self._log = b""
        self.junk: str | None = None
        self.flooded = False
        self.status: int | None = None
        """The exit status, if the server stopped of its own accord."""

    def last_words(self) -> str:
        """The line of standard error most likely to say why the server stopped."""
        lines = [line for line in self._log.decode(errors="replace").splitlines() if line.strip()]
        complaints = [line for line in lines if "error" in line.lower() and line[0] != " "]
        # The last line of an exception group's traceback is part of its frame.
        complaints = complaints or [line.lstrip(" |") for line in lines if "Error: " in line]
        return (complaints or lines or [self.junk or ""])[-1]

    def note_descendants(self) -> None:
        if self._family:
            self._family.note_descendants()

    @asynccontextmanager
    async def streams(self) -> AsyncIterator[Streams]:
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, pending = anyio.create_memory_object_stream[SessionMessage]()
        with deliver, incoming, outgoing, pending:
            with anyio.CancelScope(shield=True):
                process = await self._start()
                self._family = family = ProcessFamily(process.pid)
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._read, process, deliver)
                    tasks.start_soon(self._write, process, pending)
                    tasks.start_soon(self._keep_log, process)
                    tasks.start_soon(self._watch, process, deliver)
                    yield incoming, outgoing
                    tasks.cancel_scope.cancel()
            finally:
                with anyio.CancelScope(shield=True):
                    await _stop(process, family)

    async def _start(self) -> Process:
        name, *arguments = self._command
        # Windows finds `npx.cmd` for `npx` only this way.
        program = shutil.which(name, path=self._env.get("PATH")) or name
        try:
            return await anyio.open_process(
                [program, *arguments], env=self._env, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise ServerFault("start", f"could not be started as {quoted(name)}: {cause}") from None

    async def _read(
        self, process: Process, deliver: MemoryObjectSendStream[SessionMessage | Exception]
    ) -> None:
        assert process.stdout
        output = BufferedByteReceiveStream(process.stdout)
        junk_lines = 0
        with deliver, suppress(*_CLOSED):
            try:
                while junk_lines < _MAX_JUNK_LINES:
                    line = await output.receive_until(b"\n", MAX_FILE_BYTES)
                    try:
                        message = jsonrpc_message_adapter.validate_json(line, by_name=False)
                    except ValueError:
                        self._note_junk(line)
                        junk_lines += 1
                    else:
                        await deliver.send(SessionMessage(message))
            except anyio.IncompleteRead:
                self._note_junk(output.buffer)
                await anyio.sleep(_GRACE_SECONDS)  # For `_watch` to learn the exit status.
                return
            except anyio.DelimiterNotFound:
                self._note_junk(output.buffer)
            self.flooded = True

    def _note_junk(self, line: bytes) -> None:
        self.junk = self.junk or line[:500].decode(errors="replace").strip() or None

    async def _write(
        self, process: Process, pending: MemoryObjectReceiveStream[SessionMessage]
    ) -> None:
        assert process.stdin
        async for item in pending:
            line = item.message.model_dump_json(by_alias=True, exclude_unset=True)
            with suppress(*_CLOSED):
                await process.stdin.send(line.encode() + b"\n")

    async def _keep_log(self, process: Process) -> None:
        assert process.stderr
        with suppress(*_CLOSED):
            async for chunk in process.stderr:
                self._log = (self._log + chunk)[-8192:]

    async def _watch(
        self, process: Process, deliver: MemoryObjectSendStream[SessionMessage | Exception]
    ) -> None:
        """A child that holds the pipes would make a dead server look hung."""
        await _exit_of(process)
        self.status = process.returncode
        await anyio.sleep(0.1)  # Its last answer may still be in the pipe.
        deliver.close()


async def _exit_of(process: Process) -> None:
    # `wait` would also wait for the pipes to close.
    while process.returncode is None:
        await anyio.sleep(0.01)


async def _stop(process: Process, family: ProcessFamily) -> None:
    """The specification's order: close its input, ask it to stop, then kill what is left."""
    assert process.stdin
    family.note_descendants()
    with anyio.move_on_after(_GRACE_SECONDS), suppress(*_CLOSED):
        await process.stdin.aclose()
        await _exit_of(process)
    for number in (signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)):
        family.signal(number)
        with anyio.move_on_after(_GRACE_SECONDS):
            await _exit_of(process)
            while family.survives():
                await anyio.sleep(0.01)
    with anyio.move_on_after(_GRACE_SECONDS):
        await process.aclose()
