"""Confines a client and all that it starts: bubblewrap on Linux, Seatbelt on macOS."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from skillguard.clients.agents.child import supervise
from skillguard.clients.agents.environment import bare_environment, version_managers
from skillguard.clients.agents.place import Place, fresh_place
from skillguard.files.git import GitFailed, git

_SYSTEM = ("/usr", "/etc", "/opt", "/nix", "/snap", "/sys", "/bin", "/sbin", "/lib", "/lib64")
_INTERPRETERS = ("node", "python3")


@cache
def why_no_sandbox() -> str | None:
    """None only after a command has been seen to be confined."""
    tool = {"linux": "bwrap", "darwin": "sandbox-exec"}.get(sys.platform)
    if not tool:
        return "there is no sandbox for this system; use WSL or a container"
    if not shutil.which(tool):
        return f"`{tool}` is not on PATH" + ("; install bubblewrap" if tool == "bwrap" else "")
    with fresh_place() as place, fresh_place() as other:
        (other.root / "private").write_text("private")
        script = f'echo > inside; cat "{other.root}/private"; echo > "{other.root}/outside"'
        command = confined(["/bin/sh", "-c", script], place)
        ended = supervise(command, place.project, bare_environment(place), 30)
        if not (place.project / "inside").exists():
            return f"`{tool}` is not allowed to run here: {ended.errors.strip()[:200]}"
        if ended.output or (other.root / "outside").exists():
            return f"`{tool}` did not confine a command"
    return None


def confined(
    command: Sequence[str], place: Place, hidden: Iterable[str] = (), logins: Iterable[Path] = ()
) -> list[str]:
    """It can write only to `place` and `logins`, and sees programs but none of the user's work."""
    unseen = {Path.home().resolve(), Path(tempfile.gettempdir()).resolve(), place.root.parent}
    repositories = {path for folder in (os.getcwd(), *hidden) for path in _repository(folder)}
    unseen = {path for path in unseen | repositories if path.parent != path}
    programs = {
        folder
        for folder in _program_folders(command[0])
        if folder.is_dir() and _may_be_shown(folder.resolve(), unseen, repositories)
    }
    writable = [place.root, *(path.resolve() for path in logins)]
    wrapper = _seatbelt if sys.platform == "darwin" else _bubblewrap
    return [*wrapper(sorted(unseen), sorted(programs), writable), *command]


def _bubblewrap(unseen: list[Path], programs: list[Path], writable: list[Path]) -> list[str]:
    words = [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--cap-drop", "ALL"]
    words += ["--unshare-pid", "--unshare-ipc", "--proc", "/proc", "--dev", "/dev"]
    words += ["--tmpfs", "/tmp"]
    # The resolver's file is often a link into /run, which also holds sockets that must not be seen.
    for name in (*_SYSTEM, os.path.realpath("/etc/resolv.conf")):
        words += ["--ro-bind-try", name, name]
    for path in unseen:
        if path.is_dir() and _is_in(path, map(Path, _SYSTEM)):
            words += ["--tmpfs", str(path)]
    for path in programs:
        is_visible = _is_in(path, map(Path, _SYSTEM)) and not _is_in(path, unseen)
        if not (is_visible or any(above in programs for above in path.parents)):
            words += ["--ro-bind", str(path), str(path)]
    for path in writable:
        words += ["--bind", str(path), str(path)]
    return [*words, "--"]


def _seatbelt(unseen: list[Path], programs: list[Path], writable: list[Path]) -> list[str]:
    def below(paths: Iterable[Path]) -> str:
        quoted = (json.dumps(str(path.resolve()), ensure_ascii=False) for path in paths)
        return " ".join(f"(subpath {path})" for path in quoted)

    rules = [  # The last that matches wins.
        "(version 1) (allow default) (deny file-write*)",
        f"(deny file-read-data {below(unseen)})",
        f"(allow file-read-data {below([*programs, *writable])})",
        f"(allow file-write* {below([*writable, Path('/dev')])})",
    ]
    return ["sandbox-exec", "-p", "\n".join(rules)]


@cache
def _repository(folder: str) -> tuple[Path, ...]:
    """With its git folder, which may lie elsewhere and holds every file too."""
    paths = [folder]
    with suppress(GitFailed):
        asked = ("--path-format=absolute", "--show-toplevel", "--git-common-dir")
        paths += os.fsdecode(git(folder, "rev-parse", *asked)).splitlines()
    return tuple(Path(path).resolve() for path in paths)


def _program_folders(program: str) -> Iterator[Path]:
    """Those on PATH and those of the client, with what their programs load."""
    folders = [Path(entry) for entry in os.get_exec_path() if os.path.isabs(entry)]
    for found in filter(None, map(shutil.which, (program, *_INTERPRETERS))):
        folders += [Path(found).parent, Path(found).resolve().parent]
    yield from map(Path, version_managers().values())
    for folder in folders:
        yield folder
        yield from (above for above in folder.parents if above.name == "node_modules")
        if folder.name == "bin":
            yield from (folder.parent / name for name in ("lib", "lib64", "libexec", "Cellar"))
            if any((folder.parent / mark).exists() for mark in ("pyvenv.cfg", "conda-meta", "pkg")):
                yield folder.parent


def _may_be_shown(folder: Path, unseen: set[Path], repositories: set[Path]) -> bool:
    if any(path.is_relative_to(folder) for path in unseen):
        return False
    is_installed = "node_modules" in folder.parts or (folder / "pyvenv.cfg").exists()
    # Someone who works in their home folder has their programs there too.
    return is_installed or not _is_in(folder, repositories - {Path.home().resolve(), Path("/")})


def _is_in(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
