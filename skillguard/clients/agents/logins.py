"""Lends the user's stored login to a new home."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from skillguard.clients.agents.place import Place
from skillguard.files.storage import write_atomically

_SECRET = re.compile(r'(?i)(?:token|key|secret|refresh|access)"?\s*[:=]\s*"?([^"\s]{20,})')


def secrets_of(files: Mapping[str, Path]) -> set[str]:
    """An agent can read the login that its client is lent, and may print it."""
    found = set()
    for path in files.values():
        with suppress(OSError):
            found.update(_SECRET.findall(path.read_text(encoding="utf-8", errors="replace")))
    return found


@contextmanager
def lent(files: Mapping[str, Path], place: Place) -> Iterator[list[Path]]:
    """Links, not copies: a refreshed token makes the old one worthless. Gives those that exist."""
    links = {place.home / name: real.absolute() for name, real in files.items() if real.exists()}
    for link, real in links.items():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(real)
    try:
        yield list(links.values())
    finally:
        for link, real in links.items():
            if link.resolve() == link and link.is_file():
                _keep_refreshed(link, real)


def _keep_refreshed(replacement: Path, real: Path) -> None:
    """The client saved a new file in place of the link."""
    with suppress(OSError, ValueError, AttributeError):
        content = replacement.read_bytes()
        if json.loads(content).keys() >= json.loads(real.read_bytes()).keys():
            write_atomically(real, content)
