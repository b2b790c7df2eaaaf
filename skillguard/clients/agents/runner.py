"""One prompt, in a real client, in a fresh project."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from skillguard.clients.agents.adapter import Meter, records_in
from skillguard.clients.agents.child import Ended, supervise
from skillguard.clients.agents.connection import Connection, connected
from skillguard.clients.agents.environment import (
    bare_environment,
)
from skillguard.clients.agents.events import events_in, read_events
from skillguard.clients.agents.faults import fault_of, last_words
from skillguard.clients.agents.find import Agent, install_remedy
from skillguard.clients.agents.job import Fault, Job, Limit, Run
from skillguard.clients.agents.place import Place, fresh_place, put
from skillguard.clients.agents.sandbox import confined, why_no_sandbox
from skillguard.core.problems import CannotRun
from skillguard.subjects.traces.known_skills import KnownSkills
from skillguard.subjects.traces.model import Event


class Cancelled(Exception):
    """The run was ended on request, and has no result."""


@contextmanager
def run_job(
    agent: Agent, job: Job, known: KnownSkills | None = None, cancel: threading.Event | None = None
) -> Iterator[Run]:
    """The project lasts as long as the `with` block. Safe to call from several threads."""
    if job.access == "sandbox" and (reason := why_no_sandbox()):
        raise CannotRun(f"the agent cannot be confined: {reason}", "Run where a sandbox works.")
    with fresh_place() as place:
        with connected(agent.adapter, place, job) as connection:
            run = _Attempt(agent, job, place, connection, cancel or threading.Event()).run(known)
        yield run


class _Attempt:
    def __init__(
        self, agent: Agent, job: Job, place: Place, connection: Connection, cancel: threading.Event
    ) -> None:
        self._agent = agent
        self._adapter = agent.adapter
        self._job = job
        self._place = place
        self._connection = connection
        self._relay = connection.relay
        self._cancel = cancel
        self._meter = Meter()

    def run(self, known: KnownSkills | None) -> Run:
        job, meter, environment = self._job, self._meter, self._connection.environment
        if fault := self._furnish(environment):
            return self._result([], fault, 0)
        prompt = job.prompt if job.prompt.strip() else "(empty message)"  # Blank is refused.
        command = [*self._agent.command, *self._connection.arguments]
        ended = self._start(command, environment, prompt, self._watch)
        meter.stopped_by = meter.stopped_by or self._limit_reached()
        if ended.timed_out and not meter.ended:
            meter.stopped_by = "time"
        events = self._events(ended.output, known)
        fault = fault_of(self._agent, ended, meter, self._relay)
        is_blank = all(event.kind == "user" for event in events)
        if is_blank and ended.status == 0 and not (meter.stopped_by or meter.error or meter.ended):
            what = "no run in a known format" if ended.output.strip() else "nothing"
            cause = f"{self._agent.title} printed {what}"
            fault = Fault("client", cause, install_remedy(self._agent.name))
        return self._result(events, fault, ended.seconds)

    def _furnish(self, environment: dict[str, str]) -> Fault | None:
        job, place = self._job, self._place
        put(place.project, job.files)
        for offer in job.offers:
            for arguments in self._adapter.install(place, offer):
                ended = self._start([*self._agent.command, *arguments], environment)
                if ended.status != 0:
                    cause = f"the plugin {offer.name} did not install: {last_words(ended.errors)}"
                    return Fault("set-up", cause, "Run `skillguard load` to see why.")
        if job.set_up:
            ended = self._start(["bash", "-c", job.set_up], bare_environment(place))
            if ended.status != 0:
                said = "it ran out of time" if ended.timed_out else last_words(ended.errors)
                cause = f"the set-up script failed: {said or f'status {ended.status}'}"
                return Fault("set-up", cause, "Correct the script, or install what it needs.")
        return None

    def _start(
        self,
        command: Sequence[str],
        environment: dict[str, str],
        text: str = "",
        watch: Callable[[str], bool] = lambda lines: False,
    ) -> Ended:
        def look(lines: str) -> bool:
            if self._cancel.is_set():
                raise Cancelled
            return watch(lines)

        job, place = self._job, self._place
        if job.access == "sandbox":
            command = confined(command, place, job.hidden, self._connection.logins)
        return supervise(command, place.project, environment, job.limits.seconds, text, look)

    def _watch(self, lines: str) -> bool:
        for record in records_in(lines):
            self._adapter.read(record, self._meter)
        return bool(self._relay and self._relay.is_hopeless) or self._limit_reached() is not None

    def _limit_reached(self) -> Limit | None:
        meter, limits = self._meter, self._job.limits
        if self._relay and self._relay.out_of_turns:
            return "turns"
        if meter.ended:
            return None
        if meter.turns > limits.turns and not (self._relay or self._adapter.caps_turns):
            return "turns"
        is_spent = limits.dollars is not None and (meter.dollars or 0) >= limits.dollars
        return "cost" if is_spent else None

    def _events(self, stream: str, known: KnownSkills | None) -> list[Event]:
        sessions = self._place.home.glob(self._adapter.sessions) if self._adapter.sessions else ()
        # A subagent's session starts later, and Codex names each by its start.
        if session := min((path for path in sessions if path.resolve() == path), default=None):
            for record in records_in(session.read_text(encoding="utf-8", errors="replace")):
                self._adapter.read_session(record, self._meter)
        streamed = events_in(stream, known, self._job.prompt, self._job.skill_names)
        saved = read_events(session, known) if session else []
        # A client that was stopped may not have saved its last steps.
        events = saved if _steps(saved) >= max(1, _steps(streamed)) else streamed
        if events and not any(event.kind == "user" for event in events):
            events.insert(0, Event("user", text=self._job.prompt))
        return events

    def _result(self, events: Sequence[Event], fault: Fault | None, seconds: float) -> Run:
        meter = self._meter
        said = [event.text for event in events if event.kind == "assistant" and not event.agent]
        return Run(
            events,
            said[-1] if said else "",
            fault,
            None if fault else meter.stopped_by,
            meter.model or self._job.model,
            min(meter.turns, self._job.limits.turns),
            meter.input_tokens,
            meter.output_tokens,
            meter.dollars,
            seconds,
            str(self._place.project),
            str(self._place.root),
            meter.version or self._agent.version,
            meter.offered,
        )


def _steps(events: Sequence[Event]) -> int:
    return sum(event.kind in ("call", "assistant") and not event.agent for event in events)
