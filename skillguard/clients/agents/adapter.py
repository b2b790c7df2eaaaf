"""What skillguard must know about a client in order to drive it."""

import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from skillguard.clients.agents.job import Fault, Job, Limit, Offer, files_in
from skillguard.clients.agents.place import Place, put

Record = Mapping[str, Any]


class Route(NamedTuple):
    """Where a client's model is, when a key is all that it takes to get in."""

    url: str
    key: str
    variable: str = ""
    """The one that hands the key to the client, where that makes a difference."""


class Launch(NamedTuple):
    arguments: Sequence[str]
    """The prompt follows on standard input."""
    environment: Mapping[str, str]


class Listed(NamedTuple):
    """One skill, as a client shows it to its model."""

    name: str
    description: str
    file: str = ""
    """Where the client says that it lies, if it says."""


@dataclass
class Meter:
    """What a client's stream has told so far."""

    model: str = ""
    version: str = ""
    offered: list[str] | None = None
    turns: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    dollars: float | None = None
    ended: bool = False
    stopped_by: Limit | None = None
    error: str = ""
    cut_off: bool = False
    refused: list[str] = field(default_factory=list)
    """The tools that it was not permitted to use."""
    fault: Fault | None = None
    """One that only this client has."""
    last_seen: object = None
    """For an adapter that tells turns apart by what came before."""

    def add_tokens(self, sent: int, received: int) -> None:
        self.input_tokens = (self.input_tokens or 0) + sent
        self.output_tokens = (self.output_tokens or 0) + received


class Adapter(ABC):
    skills_folder: str
    other_skills_folders: tuple[str, ...] = ()
    """Where else in a project it looks."""
    hidden_by: tuple[str, ...] = ()
    """The switches of a skill that keep it from its model."""
    explains_skills: tuple[str, ...] = ()
    """The command that says why it dropped a skill, for a client that is silent in a run."""
    own_variables: tuple[str, ...]
    """Prefixes of the variables that set the client up. None is inherited but the login's."""
    login_variables: tuple[str, ...] = ()
    """Prefixes. They are passed on only when there is no route."""
    login_remedy: str
    sessions: str = ""
    """A glob, from the home, for the session file. It holds more than the stream does."""
    plugin_formats: tuple[str, ...] = ()
    """Those that it installs, the most fitting first."""
    borrowed_plugin_formats: tuple[str, ...] = ()
    """Other clients', which it installs from a repository that has none of its own."""
    reports_cost = False
    caps_turns = False

    @abstractmethod
    def route(self, job: Job) -> Route | None:
        """None when the client must use a login of its own."""

    def login_files(self) -> Mapping[str, Path]:
        """The user's, by their path in a new home."""
        return {}

    @abstractmethod
    def launch(self, place: Place, job: Job, route: Route | None) -> Launch:
        """Writes the client's settings into the new home."""

    @abstractmethod
    def read(self, record: Record, meter: Meter) -> None:
        """Takes in one record of the stream."""

    @abstractmethod
    def listing(self, request: str, stream: Sequence[Record]) -> list[Listed]:
        """The skills in the text of a request to the model."""

    def complaints(self, stream: Sequence[Record]) -> Iterable[str]:
        """What it says about skills and plugins, besides on standard error."""
        return ()

    def ran_out_of_room(self, stream: Sequence[Record]) -> bool:
        """Whether it says that it left whole skills out of a listing that was too long."""
        return False

    def add_marketplace(self, folder: Path) -> list[str] | None:
        """The command that does so. None for a client that has no marketplaces."""
        return ["plugin", "marketplace", "add", str(folder)]

    def enable_plugins(self, place: Place, plugins: Mapping[str, Path]) -> bool:
        """Switches on plugins, by NAME@MARKETPLACE, without starting it. False if it cannot."""
        return False

    def install_plugin(self, name: str, folder: Path) -> list[str]:
        """The command that does so, or fails with the reason."""
        return ["plugin", "install", name]

    def read_session(self, record: Record, meter: Meter) -> None:  # noqa: B027
        """Takes in one record of the session file, for what the stream leaves out."""

    def install(self, place: Place, offer: Offer) -> list[list[str]]:
        """Puts its files in place, and gives the client's commands that are still to be run."""
        folder = place.plugins if offer.is_plugin else place.project / self.skills_folder
        put(folder, files_in(".", [offer]))
        return []


def plugin_flags(place: Place, job: Job) -> list[str]:
    return [f"--plugin-dir={place.plugins / offer.name}" for offer in job.offers if offer.is_plugin]


def tagged_skills(request: str) -> list[Listed]:
    """The `<available_skills>` of the Agent Skills guide. Not XML: few clients escape it."""
    pattern = r"<skill>\s*<name>(.*?)</name>\s*<description>(.*?)</description>\s*<location>(.*?)</"
    return [Listed(*entry) for entry in re.findall(pattern, request, re.DOTALL)]


def enable_in_settings(place: Place, path: str, plugins: Iterable[str]) -> bool:
    settings = users_settings(place.home / path) | {"enabledPlugins": dict.fromkeys(plugins, True)}
    write_settings(place, path, settings)
    return True


def variable(*names: str) -> str:
    """The value of the first that is set."""
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")


def users_folder(override: str, usual: str) -> Path:
    return Path(variable(override) or Path.home() / usual)


def users_settings(path: Path) -> dict[str, Any]:
    """Empty if it cannot be read: the client then says what is missing. Comments are allowed."""

    def without(pattern: str, text: str) -> str:
        return re.sub(rf'("(?:[^"\\]|\\.)*")|{pattern}', lambda found: found[1] or "", text)

    try:
        text = without(r"//.*|/\*[\s\S]*?\*/", path.read_text(encoding="utf-8-sig"))
        return table(json.loads(without(r",(?=\s*[}\]])", text)))
    except (OSError, ValueError):
        return {}


def write_settings(place: Place, path: str, settings: Record) -> None:
    put(place.home, {path: json.dumps(settings).encode()})


def only(settings: Record, *keys: str) -> dict[str, Any]:
    return {key: settings[key] for key in keys if key in settings}


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def total(counts: object, *keys: str) -> int:
    return sum(count for key in keys if isinstance(count := table(counts).get(key), int))


def records_in(text: str) -> Iterator[Record]:
    for line in text.split("\n"):
        if line.startswith("{"):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError):
                continue
