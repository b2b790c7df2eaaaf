"""Finds the clients that are installed."""

import os
import re
import shutil
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path

from skillguard.clients.agents.adapter import Adapter, users_settings
from skillguard.clients.agents.child import supervise
from skillguard.clients.agents.environment import bare_environment
from skillguard.clients.agents.known import CLIENTS
from skillguard.clients.agents.place import fresh_place
from skillguard.core.problems import CannotRun

_VERSION = re.compile(r"\d+\.\d+\.\d+(?:-[\w.]*\w)?")


class Agent:
    """A client as it is installed here."""

    def __init__(self, name: str, command: Sequence[str], is_wrapped: bool = False) -> None:
        """`is_wrapped` is for a command of the user's, which may not know `--version`."""
        self._is_wrapped = is_wrapped
        self.name = name
        self.title = CLIENTS[name].title
        self.command = command
        self.adapter = adapter_of(name)

    @cached_property
    def version(self) -> str:
        """Empty if it does not say."""
        if (installed := self._npm_version()) or self._is_wrapped:
            return installed
        with fresh_place() as place:
            environment = bare_environment(place)
            ended = supervise([*self.command, "--version"], place.project, environment, 20)
        found = _VERSION.search(ended.output.partition("\n")[0]) if ended.status == 0 else None
        return found[0] if found else ""

    def _npm_version(self) -> str:
        """Starting some of them takes seconds."""
        for folder in Path(self.command[0]).resolve().parents[:2]:
            package = users_settings(folder / "package.json")
            if package.get("name") == CLIENTS[self.name].package:
                return str(package.get("version", ""))
        return ""


def adapter_of(name: str) -> Adapter:
    module = import_module(f".adapters.{name.replace('-', '_')}", __package__)
    adapter: Adapter = module.ADAPTER
    return adapter


def client_behind(program: str) -> str | None:
    """The name of the client whose program this is, by its file name."""
    names = {client.program: name for name, client in CLIENTS.items()}
    return names.get(Path(program).stem.lower())


def install_remedy(name: str) -> str:
    client = CLIENTS[name]
    return f"Install the version that is tested: npm install -g {client.package}@{client.pinned}"


def find_agent(name: str) -> Agent:
    client = CLIENTS[name]
    if not (program := shutil.which(client.program)):
        raise CannotRun(
            f"{client.title} is not installed: there is no `{client.program}` on PATH",
            install_remedy(name),
        )
    return Agent(name, [os.path.abspath(program)])


def chosen_agents(names: Sequence[str] | None) -> list[Agent]:
    """Those named, or else all that are installed."""
    names = names or [name for name, client in CLIENTS.items() if shutil.which(client.program)]
    if not names:
        programs = ", ".join(client.program for client in CLIENTS.values())
        raise CannotRun(
            f"no agent client is installed: none of {programs} is on PATH",
            install_remedy(next(iter(CLIENTS))),
        )
    return [find_agent(name) for name in dict.fromkeys(names)]
