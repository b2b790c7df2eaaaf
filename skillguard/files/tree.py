"""Files by their path from the root, whether on disk or in a git revision."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import BinaryIO

from skillguard.core.limits import MAX_FILE_BYTES
from skillguard.core.problems import BadFile
from skillguard.core.suppression import MARKER
from skillguard.files.encoding import decode


class Tree(ABC):
    """Paths use `/`. Reading raises BadFile, and never follows a link out of the root."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.with_suppressions: set[str] = set()
        """Of the files read so far. Noting them here saves reading everything twice."""
        self.nested_repositories: set[str] = set()
        self.unreadable_folders: set[str] = set()
        """Both are passed over in listing the files, and are known once that is done."""

    @cached_property
    def files(self) -> list[str]:
        """Every file that git does not ignore, sorted."""
        return sorted(self._list_files())

    @abstractmethod
    def _list_files(self) -> set[str]: ...

    @abstractmethod
    def open(self, path: str) -> BinaryIO:
        """For streaming a file of any size."""

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Whether a file or folder is there, listed or not."""

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

    def follow(self, path: str) -> str:
        """The path that `path` stands for once links are followed."""
        return path

    def is_executable(self, path: str) -> bool:
        """As git stores it, which is what a clone gets."""
        return False

    def ignored(self, folders: Sequence[str]) -> list[str]:
        """What lies in these folders on disk, but git ignores. A folder ends in `/`."""
        return []

    def under(self, folder: str) -> list[str]:
        """The listed files in `folder`, at any depth."""
        if not folder:
            return self.files
        # "0" is the character after "/".
        start, end = (bisect_left(self.files, folder + edge) for edge in "/0")
        return self.files[start:end]

    def lists(self, path: str) -> bool:
        index = bisect_left(self.files, path)
        return index < len(self.files) and self.files[index] == path

    def read_bytes(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        with self.open(path) as file:
            # Asking for the limit at once would allocate that much for every small file.
            data = file.read(min(limit + 1, 65536))
            if len(data) == 65536:
                data += file.read(limit + 1 - len(data))
        if len(data) > limit:
            raise BadFile(
                path,
                f"the file is larger than the limit of {limit:,} bytes",
                "Split it, or list it under `exclude` in the settings.",
            )
        if MARKER in data:
            self.with_suppressions.add(path)
        return data

    def read_text(self, path: str, limit: int = MAX_FILE_BYTES) -> str:
        return decode(self.read_bytes(path, limit), path)


def leads_outside(path: str) -> BadFile:
    return BadFile(
        path,
        "the path leads out of the repository, so it was not read",
        "Replace the link with the file itself.",
    )
