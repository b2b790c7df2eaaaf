"""The files on disk."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import BinaryIO

from skillguard.core.problems import BadFile
from skillguard.core.skill import ancestry
from skillguard.files.git import GitFailed, git_fields
from skillguard.files.tree import Tree, leads_outside

_NEVER_SEARCHED = frozenset({".git", ".skillguard", "node_modules", "__pycache__", "site-packages"})
_DEEPEST_FOLDER = 100
_LONGEST_LINK = 200
_MOST_FOLDERS = 20
_IgnoreFile = tuple[str, Callable[[str], bool | None]]


class WorkTree(Tree):
    _also_list: tuple[str, ...] = ("--others", "--exclude-standard")

    def __init__(self, root: str, named: Sequence[str] = ()) -> None:
        """`named` are paths that the user asked for: they are listed even if git ignores them."""
        super().__init__(os.path.realpath(root))
        self._named = named
        self._sparse: set[str] = set()
        self._real_paths = {"": self.root}
        self._text_links: dict[str, str] = {}
        """Where each leads, of the links that git checked out as plain files."""

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)

    def writable(self, path: str) -> str:
        """The place on disk to write `path` to; a link out of the root is refused."""
        return self._resolve(path)

    def open(self, path: str) -> BinaryIO:
        try:
            real = self._resolve(path)
            if not stat.S_ISREG(os.stat(real).st_mode):
                raise BadFile(path, "this is not a regular file", "Replace it with a file.")
            return open(real, "rb")
        except (OSError, ValueError) as error:
            raise BadFile(
                path,
                f"the file cannot be read: {getattr(error, 'strerror', error)}",
                "Check that it exists, its permissions, and where it links to.",
            ) from None

    def exists(self, path: str) -> bool:
        place = self._real(path) if self._text_links and _is_usual(path) else self.absolute(path)
        return os.path.exists(place) or path in self._sparse

    def is_link(self, path: str) -> bool:
        return path in self._text_links or os.path.islink(self.absolute(path))

    def follow(self, path: str) -> str:
        return os.path.relpath(self._resolve(path), self.root).replace(os.sep, "/")

    def is_executable(self, path: str) -> bool:
        if mode := self._modes.get(path):
            return mode == "100755"
        return os.access(self.absolute(path), os.X_OK)

    @cached_property
    def _modes(self) -> dict[str, str]:
        """Of tracked regular files, as `git add` would leave them. Windows has none on disk."""
        try:
            staged = git_fields(self.root, "ls-files", "-zs")
            edited = git_fields(self.root, "diff-files", "-z", "--raw", "--relative")
        except GitFailed:
            return {}
        modes = {row.partition("\t")[2]: row[:6] for row in staged}
        modes.update(zip(edited[1::2], (row[8:14] for row in edited[::2]), strict=True))
        return {path: mode for path, mode in modes.items() if mode.startswith("100")}

    def ignored(self, folders: Sequence[str]) -> list[str]:
        if not folders or not self._also_list or find_upwards(self.root, ".git") is None:
            return []
        few = [f":(literal){folder}" for folder in folders[:_MOST_FOLDERS]]
        chosen = few if all(folders) and len(folders) <= _MOST_FOLDERS else []
        flags = ("-zoi", "--exclude-standard", "--directory")
        try:
            found = git_fields(self.root, "ls-files", *flags, "--", *chosen)
        except GitFailed:
            return []
        wanted = set(folders)
        return [path for path in found if not wanted.isdisjoint(ancestry(path))]

    def _real(self, path: str) -> str:
        """`os.path.realpath`, without looking at the same folders again for every file."""
        if path not in self._real_paths:
            folder, _, name = path.rpartition("/")
            real = os.path.join(self._real(folder), name)
            is_plain = os.sep == "/" and name not in ("", ".", "..") and not os.path.islink(real)
            self._real_paths[path] = real if is_plain else os.path.realpath(real)
            if target := self._text_links.get(path):
                # Until this returns, a loop of links leads out of the root.
                self._real_paths[path] = os.path.dirname(self.root)
                self._real_paths[path] = self._real(target)
        return self._real_paths[path]

    def _resolve(self, path: str) -> str:
        real = self._real(path) if _is_usual(path) else os.path.realpath(self.absolute(path))
        if not real.startswith(os.path.join(self.root, "")):
            raise leads_outside(path)
        return real

    def _list_files(self) -> set[str]:
        files = self._ask_git() or set(self._walk("", []))
        for path in self._named:
            if not os.path.isdir(self.absolute(path)):
                files.add(path)
            elif path and not any(file.startswith(path + "/") for file in files):
                files.update(self._walk(path + "/", []))
        return files

    def _ask_git(self) -> set[str]:
        if find_upwards(self.root, ".git") is None:
            return set()
        try:
            rows = git_fields(self.root, "ls-files", "-ztcds", *self._also_list)
        except GitFailed:
            return set()
        links = [row.partition("\t")[2] for row in rows if row.startswith("H 120000")]
        self._note_text_links([path for path in links if not self.is_link(path)])
        # One that was added by mistake is in no .gitmodules, and is an empty folder in a clone.
        gitlinks = {row.partition("\t")[2] for row in rows if row.startswith("H 160000")}
        rows = [row if row[0] == "?" else row[:2] + row.partition("\t")[2] for row in rows]
        # Tags: R is deleted from disk, S is outside a sparse checkout.
        self._sparse = {above for row in rows if row[0] == "S" for above in ancestry(row[2:])}
        self.nested_repositories = gitlinks | {row[2:-1] for row in rows if row.endswith("/")}
        absent = {row[2:] for row in rows if row[0] in "RS"}
        present = {row[2:] for row in rows if not row.endswith("/")} - absent
        return {path for path in present if _NEVER_SEARCHED.isdisjoint(path.split("/"))}

    def _note_text_links(self, paths: list[str]) -> None:
        """With `core.symlinks` off, as is usual on Windows, a link is a file holding its target."""
        asked = ("config", "-z", "--bool", "--default=true", "core.symlinks")
        if not paths or git_fields(self.root, *asked) != ["false"]:
            return
        for path in paths:
            with suppress(BadFile):
                target = os.fsdecode(self.read_bytes(path, _LONGEST_LINK))
                inside = f"{path.rpartition('/')[0]}/{target}".lstrip("/")
                self._text_links[path] = ".." if os.path.isabs(target) else inside
        self._real_paths = {"": self.root}

    def _walk(self, start: str, inherited: list[_IgnoreFile]) -> Iterator[str]:
        pending = [(start, inherited)]
        while pending:
            prefix, ignores = pending.pop()
            try:
                with os.scandir(self.absolute(prefix)) as listing:
                    entries = {item.name: item.is_dir(follow_symlinks=False) for item in listing}
            except OSError:
                self.unreadable_folders.add(prefix.rstrip("/") or ".")
                continue
            if ".gitignore" in entries:
                with suppress(BadFile):
                    ignores = [(prefix, self._read_ignore_file(prefix + ".gitignore")), *ignores]
            for name, is_folder in entries.items():
                path = prefix + name + ("/" if is_folder else "")
                if name in _NEVER_SEARCHED or (ignores and _is_ignored(path, ignores)):
                    continue
                if is_folder:
                    pending.append((path, ignores))
                else:
                    yield path

    def _read_ignore_file(self, path: str) -> Callable[[str], bool | None]:
        from pathspec import GitIgnoreSpec

        spec = GitIgnoreSpec.from_lines([])
        for line in self.read_text(path).splitlines():
            with suppress(ValueError):  # Git passes over a malformed pattern too.
                spec += GitIgnoreSpec.from_lines([line])
        return lambda relative: spec.check_file(relative).include


class StagedTree(WorkTree):
    """The files that a commit will hold: one that was never added is not there."""

    _also_list = ()

    def exists(self, path: str) -> bool:
        # A link or a submodule is listed as one entry, with nothing below it.
        is_known = any(map(self.lists, ancestry(path))) or self.under(path) or path in self._sparse
        return bool(is_known) and super().exists(path)


def _is_usual(path: str) -> bool:
    return not path.startswith("/") and path.count("/") < _DEEPEST_FOLDER


def _is_ignored(path: str, ignores: list[_IgnoreFile]) -> bool:
    verdicts = (check(path[len(prefix) :]) for prefix, check in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def find_upwards(folder: str, *names: str) -> str | None:
    """The nearest folder, from `folder` up, that holds one of `names`."""
    while not any(os.path.lexists(os.path.join(folder, name)) for name in names):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder
