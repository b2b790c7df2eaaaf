"""Live calls: how many, how many at once, and what to do when one fails."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from skillguard.clients.models.chat import CallFailed, ChatRequest, Finish, Rejected, Reply
from skillguard.core.problems import CannotRun

Item = TypeVar("Item")
Result = TypeVar("Result")
ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 300
ROOMY_CAP = 16384
_GRACE_SECONDS = 10
RESUME = "Answers recorded so far are kept, and the same command goes on from there."


class Limits(NamedTuple):
    dry_run: bool = False
    max_calls: int | None = None
    concurrency: int = 4
    first_wait_seconds: float = 1.0
    fixed_cap: bool = False
    """The user set `max_tokens`, so a reply that is cut off is not given more."""


class Stopped(CannotRun):
    """The run is ending for another reason, so this call was not made."""


class Calls:
    """Shared by every live call of one run, from any thread."""

    def __init__(self, limits: Limits, progress: Callable[[int, int], None] | None = None) -> None:
        self.limits = limits
        self.planned = 0
        """Calls known to be needed. All that a dry run does is count them."""
        self.answered = 0
        self.unfinished: Counter[Finish] = Counter()
        """Questions that were left without an answer, by the reason."""
        self.notes: set[str] = set()
        self._started = 0
        self._progress = progress
        self._lock = threading.Lock()
        self._slots = threading.Semaphore(limits.concurrency)
        self._stop = threading.Event()

    def plan(self, count: int) -> None:
        with self._lock:
            self.planned += count
            if count and self._progress and not self.limits.dry_run:
                self._progress(self.answered, self.planned)

    def note(self, text: str) -> None:
        """Something to tell the user once, when the run ends."""
        self.notes.add(text)

    def left_unfinished(self, reply: Reply) -> None:
        with self._lock:
            self.unfinished[reply.finish] += 1

    def answer(self, chat: Callable[[ChatRequest], Reply], request: ChatRequest) -> Reply:
        """One planned call, and another with more room if thinking used up skillguard's cap."""
        reply = self.make(lambda: chat(request))
        cap = request.parameters.get("max_tokens", 0)
        if reply.finish == "length" and cap < ROOMY_CAP and not self.limits.fixed_cap:
            roomy = request._replace(parameters={**request.parameters, "max_tokens": ROOMY_CAP})
            self.plan(1)
            with suppress(Rejected):  # The model may not allow so many.
                reply = self.make(lambda: chat(roomy))
        return reply

    def make(self, attempt: Callable[[], Result]) -> Result:
        """One planned call, tried again while its failure may pass."""
        with self._slots:
            self._spend()
            result = self._with_retries(attempt)
        with self._lock:
            self.answered += 1
            if self._progress:
                self._progress(self.answered, self.planned)
        return result

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Results in the order of `items`. After a failure or an interrupt nothing more is
        started, and calls under way get time to finish, since they are paid for."""
        jobs = list(enumerate(items))
        pending = iter(jobs)
        results: dict[int, Result] = {}
        failures: list[BaseException] = []

        def drain(done: threading.Event) -> None:
            try:
                while not failures:
                    with self._lock:
                        job = next(pending, None)
                    if job is None:
                        break
                    results[job[0]] = work(job[1])
            except BaseException as failure:
                failures.append(failure)
            finally:
                done.set()

        workers = []
        try:
            for _ in range(min(self.limits.concurrency, len(jobs))):
                done = threading.Event()
                workers.append(done)  # First: an interrupt may come before `start` returns.
                # Daemon threads, so that a second interrupt ends the program at once.
                threading.Thread(target=drain, args=(done,), daemon=True).start()
            _wait_for(workers)
        except KeyboardInterrupt as interrupt:
            failures.append(interrupt)
            self._stop.set()
            _wait_for(workers, time.monotonic() + _GRACE_SECONDS)
            raise
        if failures:
            raise min(failures, key=lambda failure: isinstance(failure, Stopped))
        return [results[index] for index, _ in jobs]

    def _spend(self) -> None:
        with self._lock:
            if self._stop.is_set():
                raise Stopped("the recording was stopped", RESUME)
            budget = self.limits.max_calls
            if budget is not None and self._started >= budget:
                raise CannotRun(f"the budget of --max-calls {budget} is used up", RESUME)
            self._started += 1

    def _with_retries(self, attempt: Callable[[], Result]) -> Result:
        tried = 0
        while True:
            try:
                return attempt()
            except CallFailed as failure:
                tried += 1
                wait = failure.retry_after
                if wait is None:
                    wait = self.limits.first_wait_seconds * 2 ** (tried - 1)
                if not failure.transient:
                    raise
                if tried == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
                    why = f"{tried} attempts" if tried == ATTEMPTS else f"retry in {wait:.0f} s"
                    cause = f"{failure.cause} ({why})"
                    raise CallFailed(cause, f"{failure.remedy} {RESUME}") from failure
            if self._stop.wait(wait):
                raise Stopped("the recording was stopped", RESUME)


def _wait_for(workers: list[threading.Event], deadline: float = math.inf) -> None:
    for done in workers:
        # A wait with no end cannot be interrupted on Windows.
        while time.monotonic() < deadline and not done.wait(0.2):
            pass
