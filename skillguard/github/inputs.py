"""The Action's inputs, which action.yml passes as INPUT_* variables."""

from __future__ import annotations

from collections.abc import Mapping

from skillguard.clients.agents.known import CLIENTS
from skillguard.clients.processes import split_words
from skillguard.core.problems import CannotRun

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
_FLAG_OF_INPUT = {
    "config": "--config",
    "profile": "--profile",
    "router": "--router",
    "shard": "--shard",
    "server-command": "--server",
    "server-url": "--server-url",
}
FILE_FORMATS = ("sarif", "html", "junit", "badge")


class Inputs:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._values = {key: text for key, text in environment.items() if key.startswith("INPUT_")}

    def text(self, name: str) -> str:
        return self._values.get("INPUT_" + name.upper().replace("-", "_"), "").strip()

    def lines(self, name: str) -> list[str]:
        """One value on each line, since a path may hold spaces."""
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def switch(self, name: str, default: bool) -> bool:
        value = self.text(name).lower()
        if value and value not in _YES + _NO:
            raise CannotRun(f"the input `{name}` is '{value}'", "Set it to true or false.")
        return value in _YES if value else default

    @property
    def paths(self) -> list[str]:
        return self.lines("path") or ["."]

    @property
    def agents(self) -> list[str]:
        names = self.text("agents").lower().replace(",", " ").split()
        if names == ["all"]:
            return list(CLIENTS)
        if unknown := [name for name in names if name not in CLIENTS]:
            known = ", ".join(CLIENTS)
            raise CannotRun(f"the input `agents` names '{unknown[0]}'", f"Use all, or: {known}.")
        return list(dict.fromkeys(names))

    @property
    def comment_id(self) -> str | None:
        """None when this run must not comment. A shard has only a part of the verdict."""
        silent = self.text("comment").lower() in _NO or self.text("shard")
        return None if silent else self.text("comment-id")

    @property
    def check_flags(self) -> list[str]:
        flags = [
            f"{flag}={text}" for name, flag in _FLAG_OF_INPUT.items() if (text := self.text(name))
        ]
        flags += [f"--traces={path}" for path in self.lines("traces")]
        flags += [f"--agent={name}" for name in self.agents]
        flags += ["--strict"] if self.switch("strict", default=False) else []
        try:
            return flags + split_words(self.text("args"))
        except ValueError as error:
            raise CannotRun(
                f"the input `args` cannot be split: {error}", "Check its quotes."
            ) from None
