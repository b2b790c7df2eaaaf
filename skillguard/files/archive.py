"""A base revision from a tar archive, for a machine without git. Nothing is unpacked by name."""

import io
import os
import posixpath
import tarfile
import tempfile
import zlib
from shutil import copyfileobj
from typing import BinaryIO

from skillguard.core.problems import CannotRun
from skillguard.files.revision import Revision
from skillguard.files.tree import Tree


class Archive(Revision):
    """As `git archive` writes it in the root, which notes the commit in a comment."""

    def __init__(self, root: str, path: str) -> None:
        self._store = tempfile.TemporaryFile()  # noqa: SIM115
        self._blobs = {}
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    self._keep(archive, member)
                commit = archive.pax_headers.get("comment", "")
        except (OSError, EOFError, tarfile.TarError, zlib.error):
            remedy = "Write it again with: git archive --output base.tar REF"
            raise CannotRun(f"{path} cannot be read as a tar archive", remedy) from None
        super().__init__(root, commit or os.path.basename(path), commit)

    def differences(self, head: Tree) -> tuple[set[str], dict[str, str]]:
        return self._differences_of_content(head)

    def _keep(self, archive: tarfile.TarFile, member: tarfile.TarInfo) -> None:
        start = self._store.tell()
        if member.issym():
            self._store.write(os.fsencode(member.linkname))
        elif member.isfile() and (content := archive.extractfile(member)):
            copyfileobj(content, self._store)
        else:
            return
        mode = "120000" if member.issym() else "100755" if member.mode & 0o100 else "100644"
        self._blobs[posixpath.normpath(member.name)] = mode, f"{start} {self._store.tell() - start}"

    def _open_blob(self, identifier: str) -> BinaryIO:
        start, size = map(int, identifier.split())
        self._store.seek(start)
        return io.BytesIO(self._store.read(size))
