"""The files that a server's scratch folder starts with, as a scenario or a case file gives them."""

import json
import posixpath
from typing import Any

from skillguard.core.finding import quoted
from skillguard.files.fields import Node


def seed_files(node: Node) -> dict[str, str]:
    """The text of each, by its path in the folder."""
    files = {}
    for name, content in node.entries().items():
        path = path_within(name)
        if path in (None, "."):
            cause = f"the seed file {quoted(name)} would lie outside the fresh folder"
            raise content.problem(cause, "Use a relative path without `..`.")
        files[str(path)] = _file_text(content.value)
    return files


def path_within(name: str) -> str | None:
    """None if it leads out of the folder."""
    path = posixpath.normpath(name.replace("\\", "/"))
    return None if path.partition("/")[0] in ("", "..") or ":" in path or "\0" in path else path


def _file_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
