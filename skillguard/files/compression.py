"""Files that are kept compressed, read as a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import BinaryIO

from skillguard.core.problems import BadFile

_MODULES = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
# A few kilobytes can unpack to more than a run could ever read.
_MAX_UNPACKED_BYTES = 1 << 30


def uncompressed_name(path: str) -> str:
    stem, _, suffix = path.rpartition(".")
    return stem if suffix.lower() in _MODULES else path


@contextmanager
def unpacked(file: BinaryIO, path: str) -> Iterator[BinaryIO]:
    """The content, if the name says that it is compressed. It is checked whole before any use."""
    module = _MODULES.get(path.rpartition(".")[2].lower())
    if module is None:
        yield file
        return
    with import_module(module).open(file) as content:
        _check(content, path)
        content.seek(0)
        yield content


def _check(content: BinaryIO, path: str) -> None:
    import lzma
    import zlib

    size = 0
    try:
        while size <= _MAX_UNPACKED_BYTES and (chunk := content.read(1 << 20)):
            size += len(chunk)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        cause = "the file is cut off, or is not compressed as its name says"
        raise BadFile(path, cause, "Compress it again, or correct its name.") from None
    if size > _MAX_UNPACKED_BYTES:
        raise BadFile(path, "the file unpacks to over 1 GiB", "Split it, or store it uncompressed.")
