"""Standard output and standard error."""

import os
import sys
from collections.abc import Iterable

from skillguard.core.problems import CannotRun
from skillguard.files.storage import write_atomically
from skillguard.text.terminal import printable


def write(text: str) -> None:
    """Text that is already safe to show."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough; the verdict still decides the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (OSError, AttributeError) as error:  # One that was closed before the start is None.
        cause = f"cannot write to standard output: {getattr(error, 'strerror', 'it is closed')}"
        if sys.stdout:  # Or Python would fail again, on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise CannotRun(cause, "Redirect it elsewhere, or give --output FILE.") from None


def tell(message: str) -> None:
    """One line on standard error, so that a report on standard output stays whole."""
    sys.stderr.write(printable(message) + "\n")


def deliver(text: str | Iterable[str], output: str | None) -> None:
    parts = [text] if isinstance(text, str) else text
    if output and output != "-":
        write_atomically(output, b"".join(p.encode(errors="backslashreplace") for p in parts))
    else:
        for part in parts:
            write(part)


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    forced = os.environ.get("FORCE_COLOR") not in (None, "", "0")
    return forced or (bool(sys.stdout) and sys.stdout.isatty() and os.environ.get("TERM") != "dumb")
