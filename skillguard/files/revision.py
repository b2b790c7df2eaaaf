"""The files of a git revision, read from the object store with no second checkout."""

import io
import posixpath
import subprocess
import weakref
from contextlib import suppress
from functools import cached_property
from typing import BinaryIO

from skillguard.core.limits import MAX_FILE_BYTES
from skillguard.core.problems import BadFile, CannotRun
from skillguard.files.git import GitFailed, git, git_command, git_environment, git_fields
from skillguard.files.tree import Tree, leads_outside

_LINK_MODE = "120000"
_MAX_LINK_HOPS = 40
_DIFF = ("diff", "--relative", "--no-ext-diff", "--no-textconv", "--no-color")


class Revision(Tree):
    def __init__(self, root: str, ref: str, commit: str | None = None) -> None:
        super().__init__(root)
        self.ref = ref
        self.commit = _commit_of(root, ref) if commit is None else commit
        self.may_be_ahead = False
        """True when it stands in for a fork point that a shallow clone hides."""
        self._listed: tuple[str, ...] = ()

    def rooted_at(self, folder: str) -> "Revision":
        """The same commit, for a root that was then at `folder` from the top of the repository."""
        moved = Revision(self.root, self.commit)
        moved.ref, moved._listed = self.ref, ("--full-tree", f"{self.commit}:{folder}")
        return moved

    def differences(self, head: Tree) -> tuple[set[str], dict[str, str]]:
        """The paths on either side that differ from the work tree, and where files moved to."""
        if self._listed:  # Git cannot compare one folder of a commit with another on disk.
            return self._differences_of_content(head)
        diff = (self.root, *_DIFF, "-z", "--name-status", self.commit)
        try:
            fields = iter(git_fields(*diff, "-M", "--"))
        except GitFailed:  # Finding renames reads old files, which a partial clone may lack.
            fields = iter(git_fields(*diff, "--no-renames", "--"))
        changed, moves = set(), {}
        for status in fields:
            changed.add(path := next(fields))
            if status[0] in "RC":
                moves[path] = next(fields)
        return changed.union(moves.values()), moves

    def _differences_of_content(self, head: Tree) -> tuple[set[str], dict[str, str]]:
        """Only a file that moved with no edit is known to have moved."""
        before = {path: _digest(self, path) for path in self.files}
        after = {path: _digest(head, path) for path in head.files}
        added = {content: path for path, content in after.items() if path not in before}
        moves = {
            path: added[content]
            for path, content in before.items()
            if content and path not in after and content in added
        }
        return {path for path, _ in before.items() ^ after.items()}, moves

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
        copy = io.BytesIO() if remaining <= MAX_FILE_BYTES else _spill_file()
        while remaining and (chunk := replies.read(min(remaining, 1 << 20))):
            remaining -= copy.write(chunk)
        replies.read(1)
        copy.seek(0)
        return copy


def _spill_file() -> BinaryIO:
    import tempfile

    return tempfile.TemporaryFile()


def _digest(tree: Tree, path: str) -> tuple[bytes, bool] | None:
    from hashlib import file_digest

    with suppress(BadFile), tree.open(path) as file:
        return file_digest(file, "sha256").digest(), tree.is_executable(path)  # type: ignore[call-overload]
    return None


def fork_point(root: str, ref: str) -> Revision:
    """Where the head left `ref`, so that later work on that branch is not held against it."""
    revision = Revision(root, ref)
    try:
        revision.commit = git(root, "merge-base", revision.commit, "HEAD").decode().strip()
    except GitFailed:
        is_exact = revision.commit.startswith(ref) or revision.commit in parents_of_head(root)
        revision.may_be_ahead = not is_exact and is_shallow(root)
    return revision


def parents_of_head(root: str) -> list[str]:
    """The commit itself lists them even when a shallow clone hides them."""
    try:
        header = git(root, "cat-file", "commit", "HEAD").partition(b"\n\n")[0]
    except GitFailed:
        return []
    return [row[7:].decode() for row in header.split(b"\n") if row.startswith(b"parent ")]


def is_shallow(root: str) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


def _commit_of(root: str, ref: str) -> str:
    try:
        found = git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    except GitFailed as error:
        if "not a git repository" in error.cause:
            raise CannotRun(f"{root} is not in a git repository", "Leave out --base.") from None
        if "single revision" not in error.cause and "dereferences to" not in error.cause:
            raise
        if is_shallow(root):
            cause = f"git has no revision '{ref}' in this shallow clone"
            raise CannotRun(cause, "Check the spelling, or fetch it and its history.") from None
        cause = f"git has no revision '{ref}'"
        raise CannotRun(cause, "Check the spelling, or fetch it with git fetch.") from None
    return found.decode().strip()
