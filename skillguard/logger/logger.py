"""The execution logger for agents written in Python."""

import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from skillguard.logger.session_log import SessionLog, prepared_folder
from skillguard.subjects.traces.fields import text_of
from skillguard.subjects.traces.model import Event

Result = TypeVar("Result")


class TraceLogger:
    """Appends one run to `.skillguard/logs/`. A failure to log is a warning, never an exception."""

    def __init__(
        self,
        session: str | None = None,
        folder: str | os.PathLike[str] | None = None,
        agent: str = "",
    ) -> None:
        self.session = session or os.urandom(8).hex()
        self.path: str | None = None
        """The log, once something has been written."""
        self._start = os.getcwd()
        self._folder = None if folder is None else os.path.abspath(folder)
        self._agent = agent

    def prompt(self, text: str) -> None:
        self._write(Event("user", text=text))

    def skill(self, name: str, text: str = "") -> None:
        """The agent loaded a skill. With its text, later edits to the skill can be noticed."""
        echo = [Event("echo", text=text, skill=name)] if text else []
        self._write(Event("load", skill=name), *echo)

    def say(self, text: str) -> None:
        self._write(Event("assistant", text=text))

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> str:
        """Gives the id to hand to `result`."""
        call_id = os.urandom(6).hex()
        self._write(Event("call", tool=tool, arguments=arguments or {}, call_id=call_id))
        return call_id

    def result(self, call_id: str, output: object, *, error: bool = False) -> None:
        event = Event("result", call_id=call_id, status="error" if error else "ok")
        self._write(event, content=output)

    def run(self, tool: str, function: Callable[..., Result], /, **arguments: Any) -> Result:
        """Calls `function(**arguments)`, and logs the call and what it returned or raised."""
        call_id = self.call(tool, arguments)
        try:
            output = function(**arguments)
        except Exception as failure:
            self.result(call_id, f"{type(failure).__name__}: {failure}", error=True)
            raise
        self.result(call_id, output)
        return output

    def outcome(self, passed: bool) -> None:
        self._write(Event("outcome", status="ok" if passed else "error"))

    def subagent(self, name: str) -> "TraceLogger":
        """A logger for a helper of this run, which inherits the active skills."""
        helper = TraceLogger(self.session, self._folder, name)
        helper._start = self._start
        return helper

    def _write(self, *events: Event, content: object = None) -> None:
        try:
            log = SessionLog(prepared_folder(self._start, self._folder), self.session)
            whole = [
                event._replace(
                    text=text_of(event.text or content), session=self.session, agent=self._agent
                )
                for event in events
            ]
            with log.locked() as state:
                log.append(whole, state)
            self.path = log.path
        except Exception as failure:
            warnings.warn(f"skillguard could not log: {failure}", RuntimeWarning, stacklevel=3)
