"""Does paid work side by side, and stops it when asked, when it keeps failing, or at a budget."""

import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import TypeVar

from skillguard.clients.agents.runner import Cancelled
from skillguard.files.console import tell

Item = TypeVar("Item")
_GRACE_SECONDS = 5
"""With nobody at a terminal. A cancelled CI job is killed a few seconds later."""
_FAULTS_IN_A_ROW, _TASKS_IN_A_ROW = 8, 3
_LASTING = ("login", "rate-limit", "client")


class Crew:
    def __init__(self, concurrency: int, max_cost: float | None) -> None:
        self.cancel = threading.Event()
        self.spent = 0.0
        self.faults: Counter[str] = Counter()
        self.left_undone = 0
        self._concurrency = concurrency
        self._max_cost = max_cost
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._streaks: dict[str, list[str]] = {}
        self._done = self._total = 0

    @property
    def budget(self) -> float | None:
        return None if self._max_cost is None else self._max_cost - self.spent

    def may_start(self, agent: str) -> bool:
        with self._lock:
            streak, budget = self._streaks.get(agent, []), self.budget
            is_broken = len(streak) >= _FAULTS_IN_A_ROW or len(set(streak)) >= _TASKS_IN_A_ROW
            may = not (is_broken or self._stopping.is_set() or (budget is not None and budget <= 0))
            self.left_undone += not may
            return may

    def pay(self, cost: float | None) -> None:
        with self._lock:
            self.spent += cost or 0

    def note(self, agent: str, task: str, line: str, fault: str = "") -> None:
        """One piece of work has ended."""
        with self._lock:
            self._done += 1
            kind = fault.partition(":")[0]
            if fault:
                self.faults[fault] += 1
                line += f": {kind} fault, not scored"
            self._streaks[agent] = [*self._streaks.get(agent, []), task] if kind in _LASTING else []
            tell(f"  [{self._done:>{len(str(self._total))}}/{self._total}] {line}")

    def work(self, job: Callable[[Item], None], items: Sequence[Item]) -> None:
        def guarded(item: Item) -> None:
            with suppress(Cancelled):
                job(item)

        self._done, self._total = 0, len(items)
        futures: list[Future[None]] = []
        with _ended_with_us(self.cancel), ThreadPoolExecutor(self._concurrency) as pool:
            try:
                futures += (pool.submit(guarded, item) for item in items)
                # A wait with no end cannot be interrupted on Windows.
                while (state := wait(futures, 0.2, FIRST_EXCEPTION)).not_done:
                    if any(future.exception() for future in state.done):
                        break
            except KeyboardInterrupt:
                self._stopping.set()
                self._wind_down(futures)
                raise
            if any(not future.done() for future in futures):
                self._stopping.set()
                self._wind_down(futures)
        for future in futures:
            future.result()

    def _wind_down(self, futures: Sequence[Future[None]]) -> None:
        """What is under way is paid for, so it may finish."""
        is_watched = sys.stdin is not None and sys.stdin.isatty()
        deadline = time.monotonic() + (86_400 if is_watched else _GRACE_SECONDS)
        if not self.cancel.is_set():
            tell("Finishing the runs under way. Press Ctrl-C to end them.")
        try:
            while time.monotonic() < deadline and wait(futures, 0.2).not_done:
                pass
        finally:
            self.cancel.set()


@contextmanager
def _ended_with_us(cancel: threading.Event) -> Iterator[None]:
    """Otherwise the agents would outlive us, and go on spending."""

    def interrupt(*_: object) -> None:
        cancel.set()
        raise KeyboardInterrupt

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    # Under nohup, a closed terminal is meant to end nothing.
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
