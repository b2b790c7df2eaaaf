"""A client's process: watched while it runs, and ended with all that it started."""

import secrets
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from skillguard.clients.processes import ProcessFamily
from skillguard.core.problems import CannotRun
from skillguard.files.encoding import detect_encoding

_GLANCE_SECONDS, _DYING_SECONDS = 0.05, 30
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)
_MARK = "RUN_MARK"
"""A daemon leaves its session and its parent, and keeps its variables."""


class Ended(NamedTuple):
    status: int | None
    """None if we stopped it."""
    timed_out: bool
    output: str
    errors: str
    seconds: float


def supervise(
    command: Sequence[str],
    folder: Path | str,
    environment: Mapping[str, str],
    seconds: float,
    text: str = "",
    watch: Callable[[str], bool] = lambda lines: False,
) -> Ended:
    """`watch` gets the whole lines that are new, often none, and says whether to stop."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        open(Path(scratch, "input"), "w+b") as stdin,
        open(Path(scratch, "output"), "wb") as stdout,
        open(Path(scratch, "errors"), "wb") as stderr,
        open(stdout.name, "rb") as reader,
    ):
        stdin.write(text.encode(errors="replace"))
        stdin.seek(0)
        began, mark = time.monotonic(), secrets.token_hex(16)
        try:
            process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env={**environment, _MARK: mark},
                start_new_session=True,
            )
        except OSError as error:
            raise CannotRun(
                f"{command[0]} could not be started: {error.strerror}", "Install it again."
            ) from None
        try:
            status, timed_out = _wait(process, began + seconds, _Tail(reader), watch)
        finally:
            _end(process, mark)
        taken = time.monotonic() - began
        return Ended(status, timed_out, _text(stdout.name), _text(stderr.name), taken)


class _Tail:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._unfinished = b""

    def new_lines(self, to_the_end: bool) -> str:
        data = self._unfinished + self._file.read() + (b"\n" if to_the_end else b"")
        lines, _, self._unfinished = data.rpartition(b"\n")
        return lines.decode(errors="replace")


def _wait(
    process: "subprocess.Popen[bytes]", deadline: float, tail: _Tail, watch: Callable[[str], bool]
) -> tuple[int | None, bool]:
    while True:
        time.sleep(_GLANCE_SECONDS)
        status = process.poll()
        if watch(tail.new_lines(status is not None)) or status is not None:
            return status, False
        if time.monotonic() > deadline:
            return None, True


def _end(process: "subprocess.Popen[bytes]", mark: str) -> None:
    family, deadline = ProcessFamily(process.pid), time.monotonic() + _DYING_SECONDS

    def any_is_left() -> bool:
        family.note_marked(f"{_MARK}={mark}")
        family.note_descendants()
        return family.survives()

    any_is_left()
    family.signal(_KILL)
    process.wait()
    # One may have been started between the look and the signal.
    while any_is_left() and time.monotonic() < deadline:
        family.signal(_KILL)
        time.sleep(_GLANCE_SECONDS)


def _text(path: str) -> str:
    data = Path(path).read_bytes()
    return data.decode(detect_encoding(data[:4]), "replace")
