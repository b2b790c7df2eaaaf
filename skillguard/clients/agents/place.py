"""The throw-away folders of one run."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from skillguard.core.problems import CannotRun
from skillguard.files.git import GitFailed, git
from skillguard.files.worktree import find_upwards

_EXECUTABLE_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")


class Place(NamedTuple):
    root: Path

    @property
    def project(self) -> Path:
        return self.root / "project"

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def plugins(self) -> Path:
        return self.root / "plugins"

    @property
    def temporary(self) -> Path:
        return self.root / "tmp"


@contextmanager
def fresh_place() -> Iterator[Place]:
    # Clients look upwards for instructions and skills, so no repository may lie above.
    is_in_a_repository = find_upwards(os.path.realpath(tempfile.gettempdir()), ".git")
    parent = "/tmp" if is_in_a_repository and os.name == "posix" else None
    with tempfile.TemporaryDirectory(prefix="run-", dir=parent, ignore_cleanup_errors=True) as root:
        place = Place(Path(root).resolve())
        for folder in (place.project, place.home, place.plugins, place.temporary):
            folder.mkdir()
        with suppress(GitFailed):
            git(str(place.project), "init", "--quiet", "--template=")
        yield place


def put(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        target = Path(os.path.normpath(folder / name))
        if not target.is_relative_to(folder):
            raise CannotRun(f"{name} leads out of the agent's project", "Give a path inside it.")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        except OSError as error:
            raise CannotRun(
                f"{name} cannot be put in the agent's project: {error.strerror}",
                "Check its name, and the free space in the temporary folder.",
            ) from None
        if content.startswith(_EXECUTABLE_STARTS):
            target.chmod(0o755)
