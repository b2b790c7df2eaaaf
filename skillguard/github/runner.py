"""Talks to the Actions runner: the log, annotations, outputs and the job summary."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from skillguard.text.terminal import printable

MAX_ANNOTATIONS_PER_LEVEL = 10
MAX_ANNOTATION_CHARACTERS = 4096
MAX_SUMMARY_BYTES = 1024 * 1024


class Runner:
    """Outside Actions, annotations are plain lines, and outputs and the summary go nowhere."""

    def __init__(self, write: Callable[[str], object], environment: Mapping[str, str]) -> None:
        self._write = write
        self._environment = environment
        self._listening = environment.get("GITHUB_ACTIONS") == "true"
        self._annotations: Counter[str] = Counter()

    def say(self, message: str) -> None:
        self._write(printable(message) + "\n")

    def show(self, text: str) -> None:
        """Several lines that may hold the user's text."""
        with self.commands_stopped():
            self._write(text)

    @contextmanager
    def commands_stopped(self) -> Iterator[None]:
        """Nothing that this process or its children print meanwhile is a workflow command."""
        if not self._listening:
            yield
            return
        token = secrets.token_hex(16)
        self._write(f"::stop-commands::{token}\n")
        try:
            yield
        finally:
            # A child may have left its last line unfinished.
            self._write(f"\n::{token}::\n")

    def annotate(self, level: str, message: str, **properties: str | int) -> None:
        """`level` is error, warning or notice. The runner drops all but the first ten of each."""
        self._annotations[level] += 1
        if self._annotations[level] > MAX_ANNOTATIONS_PER_LEVEL:
            return
        if not self._listening:
            self.say(f"skillguard: {level}: {message}")
            return
        named = {"title": "skillguard", **properties}
        listed = ",".join(f"{key}={escape_property(str(value))}" for key, value in named.items())
        text = "\n".join(map(printable, message.split("\n")))[:MAX_ANNOTATION_CHARACTERS]
        self._write(f"::{level} {listed}::{escape_message(text)}\n")

    def set_outputs(self, outputs: Mapping[str, object]) -> None:
        end = secrets.token_hex(16)
        entries = (f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items())
        self._append("GITHUB_OUTPUT", "".join(entries))

    def add_summary(self, markdown: str) -> None:
        self._append("GITHUB_STEP_SUMMARY", markdown)

    def _append(self, variable: str, text: str) -> None:
        if path := self._environment.get(variable):
            with open(path, "ab") as file:
                file.write(text.encode(errors="replace"))


def escape_message(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def escape_property(text: str) -> str:
    return escape_message(text).replace(":", "%3A").replace(",", "%2C")
