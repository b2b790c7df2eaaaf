"""The real server, started afresh and seeded for each run."""

import posixpath
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, cast

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.failures import failure_of
from skillguard.clients.mcp.model import SEED, Revision, Seed, ServerFault, ServerTarget
from skillguard.clients.models.chat import ToolSpec
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted
from skillguard.core.problems import CannotRun
from skillguard.features.evals.harness import Execute
from skillguard.features.evals.run import Call
from skillguard.features.evals.running.materials import specs_of
from skillguard.subjects.tasks.model import Scenario
from skillguard.subjects.tools.entry import tool_from_entry

if TYPE_CHECKING:
    from skillguard.clients.mcp.session import Connection


class LiveServer:
    def __init__(self, target: ServerTarget) -> None:
        self._target = target
        # A server that is already running has one state, so its runs cannot overlap.
        self._turn: AbstractContextManager[Any] = threading.Lock() if target.url else nullcontext()
        self._tools: tuple[ToolSpec, ...] | None = None

    def tools(self, scenario: Scenario) -> tuple[ToolSpec, ...]:
        """Listed once, with the first scenario's seed: a server may not start without one."""
        if self._tools is None:
            with self._connect(scenario) as server:
                self._tools = specs_of(
                    tool_from_entry(e, "the server") for e in server.list_tools()
                )
                # An early server may take seconds to turn down the newest revision, for every run.
                client = self._target.client._replace(protocol=cast(Revision, server.protocol))
                self._target = self._target._replace(client=client)
                for name in server.dropped_tools:
                    cause = f"clients drop the tool {quoted(name)}, for an invalid `x-mcp-header`"
                    raise CannotRun(cause, "Correct it as `skillguard server test` says.")
        return self._tools

    @contextmanager
    def seeded(self, scenario: Scenario) -> Iterator[Execute]:
        """Raises CannotRun if the server cannot be started, seeded or reached."""
        if scenario.seed_files and self._target.url:
            raise CannotRun(
                f"{scenario.path}: {quoted(scenario.name)} has seed files, which a running server "
                "would not see",
                "Start the server with --server, or seed it with `calls`.",
            )
        with self._turn, self._connect(scenario) as server:
            server.list_tools()  # The list tells the client how each tool is to be called.
            session = _Session(server)
            for seed in scenario.seed_calls:
                if (call := session.execute(Call(seed.tool, seed.arguments))).is_error:
                    raise CannotRun(
                        f"{scenario.path}:{scenario.line}: the seed call {quoted(call.tool)} "
                        f"failed with {quoted(call.result, 200)}",
                        "Correct the scenario's `seed`.",
                    )
            yield session.execute

    @contextmanager
    def _connect(self, scenario: Scenario) -> Iterator["Connection"]:
        try:
            with connect(self._target, seed=Seed(scenario.seed_files)) as server:
                yield server
        except ServerFault as fault:
            raise CannotRun(str(fault), self._remedy(scenario)) from None

    def _remedy(self, scenario: Scenario) -> str:
        for word in (*self._target.command, *self._target.env.values()):
            name = word.partition(f"{SEED}/")[2]
            if name and posixpath.normpath(name) not in scenario.seed_files:
                return (
                    f"If it needs {quoted(name)} to start, give that under `seed.files` for "
                    f"{quoted(scenario.name)}, or at the top of {scenario.path}."
                )
        return "Check it with `skillguard server`."


class _Session:
    def __init__(self, server: "Connection") -> None:
        self._server = server
        self._fault: str | None = None

    def execute(self, call: Call) -> Call:
        """A server that hangs, dies or crashes has given a wrong result, which is graded."""
        if self._fault is None:
            try:
                result = self._server.call(call.tool, call.arguments)
            except ServerFault as fault:
                self._fault = f"The server failed ({fault.kind})."
            else:
                failure = failure_of(result)
                if failure and failure.source == "connection":
                    raise CannotRun(
                        f"the server {failure.what} in a call to {quoted(call.tool)}",
                        "That is no result of the tool's, so the run was not kept. Check the "
                        "server, --server-header and --server-capability, and run this again.",
                    )
                text = redact(result.shown)
                return call._replace(result=text, is_error=result.is_error, crashed=bool(failure))
        return call._replace(result=self._fault, is_error=True, crashed=True)
