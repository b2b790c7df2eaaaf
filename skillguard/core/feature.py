"""The manifest in which a feature tells the engine what it has."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Literal, NamedTuple

Purpose = Literal["gate", "skills", "servers", "evidence", "set-up", "ci"]


class Command(NamedTuple):
    summary: str
    purpose: Purpose
    """Its group in `skillguard --help`."""
    examples: tuple[str, ...]
    """Each is what follows `skillguard`. A subcommand shows those that start with it."""
    idle_flags: str = "--profile --router --queries"
    """Shared flags that it has no use for. They are accepted, and left out of its help."""
    module: str = ".command"
    """Has `configure(parser)`, and `run(arguments, gate)`, which gives the exit status."""


class Feature(NamedTuple):
    """All by name and imported on use, so that a hook pays only for what it runs.

    A name is a module, or `module:NAME`. With a leading dot it lies in the feature's folder.
    """

    package: str
    stages: tuple[str, ...] = ()
    """Those of `check`."""
    check_flags: str | None = None
    """Has `check_stages(arguments)`, run in place of `stages`; maybe `add_check_flags(parser)`."""
    hooks: Mapping[str, tuple[str, ...]] = {}
    """Stages by the hook that runs them. Those of the hook "all" are also those of `lint`."""
    rules: tuple[str, ...] = ()
    """Modules that define rules, or packages of them."""
    settings: Mapping[str, str] = {}
    """Classes by the name of their table in the settings file."""
    formats: Mapping[str, str] = {}
    """Shapes of files (see files/decode.py), by the name of their schema in docs/schemas."""
    skill_section: str | None = None
    """The TypedDict of the keys that it adds to a skill in the report."""
    suite_section: str | None = None
    presenters: tuple[str, ...] = ()
    commands: Mapping[str, Command] = {}

    def load(self, name: str) -> Any:
        module, _, attribute = name.partition(":")
        loaded = import_module(module, self.package)
        return getattr(loaded, attribute) if attribute else loaded
