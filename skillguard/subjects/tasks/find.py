"""Tells scenario files from other people's YAML and JSON."""

import re
from collections.abc import Iterable

from skillguard.core.problems import BadFile
from skillguard.files.encoding import detect_encoding
from skillguard.files.tree import Tree

_MARKER = re.compile(r"""^\{?["']?skillguard[-_ ]scenarios["']?[ \t]*:""", re.I | re.M)
_SNIFFED_BYTES = 16_384


def find_scenario_files(tree: Tree, paths: Iterable[str]) -> list[str]:
    """The YAML files among `paths` that carry the format's marker near their top."""
    return [path for path in paths if is_yaml(path) and _is_marked(tree, path)]


def is_yaml(path: str) -> bool:
    return path[-5:].lower().endswith((".yaml", ".yml"))


def is_evals_json(path: str) -> bool:
    return path[-11:].lower() in ("/evals.json", "evals.json")


def _is_marked(tree: Tree, path: str) -> bool:
    try:
        with tree.open(path) as file:
            start = file.read(_SNIFFED_BYTES)
    except BadFile:
        return False
    text = start.decode(detect_encoding(start[:4]), errors="replace")
    return _MARKER.search(text.replace("\r", "\n")) is not None
