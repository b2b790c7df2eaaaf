"""Results kept between runs, as checksummed JSON outside the checked repository."""

import json
import os
from contextlib import suppress
from typing import Any

from skillguard.core.problems import CannotRun
from skillguard.files.storage import write_atomically
from skillguard.text.digest import digest
from skillguard.version import VERSION

_KERNEL = ("core", "text", "files", "workspace")


class Cache:
    """Entries by name, each valid for one key. A missing or damaged file is an empty cache."""

    def __init__(self, root: str, context: str, code: str) -> None:
        """`code` is the folder of the feature whose results these are."""
        self._path = os.path.join(_folder(), digest(root) + ".json")
        self._context = digest(VERSION, _code_stamp(code), context)
        self._entries = self._load()
        self._changed = False

    def get(self, name: str, key: str) -> Any:
        stored_key, value = self._entries.get(name, (None, None))
        return value if stored_key == key else None

    def put(self, name: str, key: str, value: object) -> None:
        self._entries[name] = (key, value)
        self._changed = True

    def save(self) -> None:
        if self._changed:
            payload = json.dumps(self._entries)
            with suppress(CannotRun):  # A read-only home only costs speed.
                write_atomically(self._path, f'["{digest(self._context, payload)}",\n{payload}\n]')

    def _load(self) -> dict[str, Any]:
        with suppress(OSError, ValueError), open(self._path, encoding="ascii") as file:
            header, payload, _ = file.read().split("\n")
            if header == f'["{digest(self._context, payload)}",':
                entries: dict[str, Any] = json.loads(payload)
                return entries
        return {}


def _folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    default = os.path.join(home or os.path.expanduser("~/.cache"), "skillguard")
    return os.environ.get("SKILLGUARD_CACHE_DIR") or default


def _code_stamp(code: str) -> str:
    """Users install from git, where two commits can share a version number."""
    package = os.path.dirname(os.path.dirname(__file__))
    folders = [code, *(os.path.join(package, name) for name in _KERNEL)]
    stamp = 0
    while folders:
        with os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.name.endswith(".py"):
                    stamp += entry.stat().st_mtime_ns
                elif entry.is_dir() and entry.name != "__pycache__":
                    folders.append(entry.path)
    return str(stamp)
