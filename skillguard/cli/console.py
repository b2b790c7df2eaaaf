"""The one place that turns failures into exit statuses."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from skillguard.core.problems import BadFile, CannotRun
from skillguard.files.console import tell

if TYPE_CHECKING:
    from argparse import HelpFormatter


def formatter(prog: str) -> HelpFormatter:
    from argparse import HelpFormatter

    # Left to find the width itself, argparse imports shutil and three compression modules.
    return HelpFormatter(prog, width=88, max_help_position=28)


def exit_at_once(status: int) -> NoReturn:
    """For the static checks, which leave nothing open: unloading modules is a tenth of a hook."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)


def guarded(command: Callable[[], int]) -> int:
    # A run is short and makes few cycles, so searching for them, at exit above all, is wasted.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        return command()
    except (CannotRun, BadFile) as problem:
        tell(f"skillguard: {problem}")
    except KeyboardInterrupt:
        tell("skillguard: interrupted")
        return 130
    except Exception as error:
        if os.environ.get("SKILLGUARD_DEBUG"):
            raise
        tell(
            f"skillguard: internal fault, so there is no verdict: {type(error).__name__}: {error}. "
            "Set SKILLGUARD_DEBUG=1 for the traceback, and report it."
        )
    return 2
