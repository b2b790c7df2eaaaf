"""The real server, started afresh and seeded for each run."""

import json
import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from skillguard.clients.mcp.client import connect
from skillguard.clients.mcp.model import ServerFault, ServerTarget
from skillguard.clients.models.chat import ToolSpec
from skillguard.clients.redaction import redact
from skillguard.core.finding import quoted
from skillguard.core.problems import CannotRun
from skillguard.features.evals.harness import Execute
from skillguard.features.evals.run import Call
from skillguard.features.evals.running.materials import specs_of
from skillguard.files.storage import write_atomically
from skillguard.subjects.tasks.model import Scenario
from skillguard.subjects.tools.entry import tool_from_entry

if TYPE_CHECKING:
    from skillguard.clients.mcp.session import Connection

SEED = "{seed}"
"""Stands for the run's fresh folder, in the server's flags and in recordings."""


class LiveServer:
    def __init__(self, target: ServerTarget) -> None:
        self._target = target
        # A server that is already running has one state, so its runs cannot overlap.
        self._turn: AbstractContextManager[Any] = threading.Lock() if target.url else nullcontext()

    @cached_property
    def tools(self) -> tuple[ToolSpec, ...]:
        with TemporaryDirectory() as folder, self._connect(folder, seeded=False) as server:
            return specs_of(tool_from_entry(entry, "the server") for entry in server.list_tools())

    @contextmanager
    def seeded(self, scenario: Scenario) -> Iterator[Execute]:
        """Raises CannotRun if the server cannot be started or seeded."""
        if scenario.seed_files and self._target.url:
            raise CannotRun(
                f"{scenario.path}: {quoted(scenario.name)} has seed files, which a running server "
                "would not see",
                "Start the server with --server, or seed it with `calls`.",
            )
        with self._turn, TemporaryDirectory() as temporary:
            folder = os.path.realpath(temporary)
            for name, text in scenario.seed_files.items():
                write_atomically(os.path.join(folder, name), text)
            with self._connect(folder, bool(scenario.seed_files)) as server:
                session = _Session(server, folder)
                for seed in scenario.seed_calls:
                    if (call := session.execute(Call(seed.tool, seed.arguments))).is_error:
                        raise CannotRun(
                            f"{scenario.path}:{scenario.line}: the seed call {quoted(call.tool)} "
                            f"failed with {quoted(call.result, 200)}",
                            "Correct the scenario's `seed`.",
                        )
                yield session.execute

    @contextmanager
    def _connect(self, folder: str, seeded: bool) -> Iterator["Connection"]:
        target = self._target._replace(
            command=tuple(word.replace(SEED, folder) for word in self._target.command),
            # A variable that names a seed file would break a run that has none.
            env={
                name: value.replace(SEED, folder)
                for name, value in self._target.env.items()
                if seeded or f"{SEED}/" not in value
            },
        )
        try:
            with connect(target, env={"SKILLGUARD_SEED": folder}) as server:
                yield server
        except ServerFault as fault:
            raise CannotRun(str(fault), "Check it with `skillguard server`.") from None


class _Session:
    def __init__(self, server: "Connection", folder: str) -> None:
        self._server = server
        self._folder = folder
        self._fault: str | None = None

    def execute(self, call: Call) -> Call:
        """A server that hangs or dies in a call has given a wrong result; that is graded."""
        if self._fault is None:
            written = json.dumps(call.arguments).replace(SEED, json.dumps(self._folder)[1:-1])
            try:
                result = self._server.call(call.tool, json.loads(written))
            except ServerFault as fault:
                self._fault = f"The server failed ({fault.kind})."
            else:
                text = redact(result.text.replace(self._folder, SEED))
                return call._replace(result=text, is_error=result.is_error)
        return call._replace(result=self._fault, is_error=True)
