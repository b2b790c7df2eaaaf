"""The files of a git revision, read from the object store with no second checkout."""

import io
import posixpath
import subprocess
import tempfile
import weakref
from functools import cached_property
from typing import BinaryIO

from skillguard.core.limits import MAX_FILE_BYTES
from skillguard.core.problems import BadFile, CannotRun
from skillguard.files.git import GitFailed, git, git_command, git_environment, git_fields
from skillguard.files.tree import Tree, leads_outside

_LINK_MODE = "120000"
_MAX_LINK_HOPS = 40


class Revision(Tree):
    def __init__(self, root: str, ref: str) -> None:
        super().__init__(root)
        self.ref = ref
        self.commit = _commit_of(root, ref)
        self._listed: tuple[str, ...] = ()

    def rooted_at(self, folder: str) -> "Revision":
        """The same commit, for a root that was then at `folder` from the top of the repository."""
        moved = Revision(self.root, self.commit)
        moved.ref, moved._listed = self.ref, ("--full-tree", f"{self.commit}:{folder}")
        return moved

    @cached_property
    def _blobs(self) -> dict[str, tuple[str, str]]:
        """Mode and object id by path."""
        blobs = {}
        for row in git_fields(self.root, "ls-tree", "-rz", *(self._listed or [self.commit])):
            details, _, path = row.partition("\t")
            mode, kind, identifier = details.split()
            if kind == "blob":
                blobs[path] = (mode, identifier)
        return blobs

    @cached_property
    def _reader(self) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            git_command(self.root, "cat-file", "--batch"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=git_environment(),
        )
        weakref.finalize(self, process.communicate)
        return process

    def _list_files(self) -> set[str]:
        return set(self._blobs)

    def open(self, path: str) -> BinaryIO:
        blob = self._blobs.get(self.follow(path))
        if blob is None:
            raise BadFile(path, f"the file is not in {self.ref}", "Check the path.")
        return self._open_blob(blob[1])

    def exists(self, path: str) -> bool:
        try:
            real = self.follow(path)
        except BadFile:
            return False
        return real in self._blobs or bool(self.under(real))

    def is_link(self, path: str) -> bool:
        return self._blobs.get(path, ("", ""))[0] == _LINK_MODE

    def is_executable(self, path: str) -> bool:
        return self.exists(path) and self._blobs.get(self.follow(path), ("", ""))[0] == "100755"

    def follow(self, path: str) -> str:
        current = path
        for _ in range(_MAX_LINK_HOPS):
            parts = posixpath.normpath(current).split("/")
            if parts[0] in ("..", ""):
                raise leads_outside(path)
            prefixes = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
            link = next(filter(self.is_link, prefixes), None)
            if link is None:
                return "" if parts == ["."] else "/".join(parts)
            target = self._open_blob(self._blobs[link][1]).read().decode(errors="surrogateescape")
            current = posixpath.join(posixpath.dirname(link), target, *parts[link.count("/") + 1 :])
        raise BadFile(path, "its symbolic links form a loop", "Replace the link with the file.")

    def _open_blob(self, identifier: str) -> BinaryIO:
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests is not None
        assert replies is not None
        requests.write(identifier.encode() + b"\n")
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise CannotRun(f"git lacks object {identifier} of {self.ref}", "Run: git fetch")
        remaining = int(header[2])
        copy: BinaryIO = io.BytesIO() if remaining <= MAX_FILE_BYTES else tempfile.TemporaryFile()  # noqa: SIM115
        while remaining and (chunk := replies.read(min(remaining, 1 << 20))):
            remaining -= copy.write(chunk)
        replies.read(1)
        copy.seek(0)
        return copy


def _commit_of(root: str, ref: str) -> str:
    try:
        found = git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except GitFailed as error:
        outside = "not a git repository" in error.cause
        raise CannotRun(
            f"{root} is not in a git repository" if outside else f"git has no revision '{ref}'",
            "Leave out --base." if outside else "Check the spelling, or fetch it with git fetch.",
        ) from None
    return found.decode().strip()
