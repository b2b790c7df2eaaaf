"""The one place that runs git."""

import os

from skillguard.core.problems import CannotRun

_ASK_GIT = "Check the repository with git."


class GitFailed(CannotRun):
    pass


def git_command(folder: str, *arguments: str) -> list[str]:
    # The checked repository is data: its settings must not start a file-system monitor.
    return ["git", "-C", folder, "-c", "core.fsmonitor=false", *arguments]


def git_environment() -> dict[str, str]:
    """Git sets these for its hooks, relative to a folder that we may not be in."""
    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX"):
        environment.pop(name, None)
    if index := environment.get("GIT_INDEX_FILE"):
        environment["GIT_INDEX_FILE"] = os.path.abspath(index)
    return environment


def git(folder: str, *arguments: str) -> bytes:
    import subprocess

    try:
        done = subprocess.run(
            git_command(folder, *arguments),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=git_environment(),
            check=False,
        )
    except OSError as error:
        raise GitFailed(f"git could not be started: {error.strerror}", "Install git.") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        # For a repository of another user's, git ends with the command that mends it.
        first, last = said.partition("\n")[0], said.rpartition("\n")[2].strip()
        remedy = f"If you trust it, run: {last}" if "safe.directory" in last else _ASK_GIT
        raise GitFailed(f"git {arguments[0]} failed: {first}", remedy)
    return done.stdout


def _git_quickly(folder: str, *arguments: str) -> bytes | None:
    """Spares a hook the import of subprocess. After any failure, `git` tries again and explains."""
    if not hasattr(os, "posix_spawnp"):
        return None
    reading, writing = os.pipe()
    streams = [
        (os.POSIX_SPAWN_DUP2, writing, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    with open(reading, "rb") as pipe:
        try:
            command = git_command(folder, *arguments)
            process = os.posix_spawnp("git", command, git_environment(), file_actions=streams)
        except OSError:
            return None
        finally:
            os.close(writing)
        output = pipe.read()
    return None if os.waitpid(process, 0)[1] else output


def git_in_hook(folder: str, *arguments: str) -> bytes:
    """For a command that only reads, and so may be run twice."""
    output = _git_quickly(folder, *arguments)
    return git(folder, *arguments) if output is None else output


def git_fields(folder: str, *arguments: str) -> list[str]:
    """The NUL-separated output of a command run with -z."""
    return git_in_hook(folder, *arguments).decode(errors="surrogateescape").split("\0")[:-1]
