"""Writing files so that an interrupt leaves the old content or the new, never a part."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from skillguard.core.problems import CannotRun


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> bool:
    """Replace `path`, creating its folder. False when it already held exactly this."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    target = os.path.realpath(path)
    draft = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        existed = os.path.isfile(target)
        if existed:
            with open(target, "rb") as current:
                if current.read(len(data) + 1) == data:
                    return False
        elif os.path.exists(path):
            # A device or pipe, such as /dev/stdout, is written to and must not be replaced.
            with open(path, "wb") as device:
                device.write(data)
            return True
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(draft, "xb") as file:
            file.write(data)
        if existed:
            os.chmod(draft, os.stat(target).st_mode)
        _replace(draft, target)
    except OSError as error:
        raise CannotRun(
            f"cannot write {os.fspath(path)}: {error.strerror}",
            "Check the path, its permissions and the free space.",
        ) from error
    finally:
        with suppress(OSError):
            os.unlink(draft)
    return True


def _replace(draft: str, target: str) -> None:
    """Windows refuses while a virus scanner or an editor has the file open."""
    for pause in (0.05, 0.2, 1) if os.name == "nt" else ():
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


def private_folder(root: str, name: str) -> str:
    """`.skillguard/<name>` under `root`, created so that git ignores it."""
    home = os.path.join(root, ".skillguard")
    folder = os.path.join(home, name)
    if os.path.islink(home) or os.path.islink(folder):
        raise CannotRun(f"{folder} is behind a symbolic link", "Remove the link.")
    marker = os.path.join(home, ".gitignore")
    if not os.path.lexists(marker):
        write_atomically(marker, "*\n")
    os.makedirs(folder, exist_ok=True)
    return folder


def stable_json(value: object) -> str:
    """JSON that diffs well."""
    return "".join(stable_json_parts(value))


def stable_json_parts(value: object) -> Iterator[str]:
    """The same text in parts: whole, one emoji would make a huge report four times its size."""
    import json

    pieces = json.JSONEncoder(indent=2, ensure_ascii=False, allow_nan=False).iterencode(value)
    while part := "".join(islice(pieces, 10_000)):
        yield part
    yield "\n"
