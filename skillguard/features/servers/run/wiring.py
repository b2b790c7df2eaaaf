"""Whether anything refers to the function, class or constant that holds a tool's definition.

Many servers define a tool in one place and list it in another. Only the list says what is served.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from skillguard.features.servers.run.remains import code_of
from skillguard.subjects.source.files import SOURCE_SUFFIXES, is_left_out
from skillguard.subjects.tools.model import Tool
from skillguard.workspace.workspace import Workspace

_DECLARATION = re.compile(
    r"(?:(?:export|pub|public|final|async) )*(?:const|let|var|function|class|def|func|fn) (\w+)"
    r"|(\w+)(?:: [^=]+)? = "
)
_IMPORTS = re.compile(
    r"(?m)^(?:import|export) (?:type )?\{[^}]*\} from.*|^from \S+ import (?:\([^)]*\)|.*)"
    r"|^import .*|^__all__ = \[[^\]]*\]"
)
_NOT_CALLED_BY_NAME = ("main", "init")


class Wiring:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lines: dict[str, list[str]] = {}

    def holder(self, tool: Tool) -> str | None:
        """The name of the top-level declaration around it, unless a decorator registers it."""
        if tool.origin in ("csharp", "rust", "java"):
            return None
        if tool.path not in self._lines:
            self._lines[tool.path] = code_of(self._workspace.tree, tool.path).split("\n")
        lines, is_text = self._lines[tool.path][: tool.line], False
        while lines:
            line = lines.pop()
            if not is_text and (found := _DECLARATION.match(line)):
                name = found[1] or found[2]
                is_decorated = "".join(lines[-1:]).startswith(("@", ")"))
                return None if is_decorated or name in _NOT_CALLED_BY_NAME else name
            if not is_text and re.match(r"[@\w}]", line):
                return None
            is_text ^= (line.count("`") + line.count('"""')) % 2 == 1
        return None

    def words_in(self, paths: Iterable[str]) -> Counter[str]:
        """Apart from those in comments and imports."""
        words: Counter[str] = Counter()
        tree = self._workspace.tree
        for path in paths:
            if path.endswith(SOURCE_SUFFIXES) and tree.lists(path) and not is_left_out(path):
                words.update(re.findall(r"\w+", _IMPORTS.sub("", code_of(tree, path))))
        return words

    def is_unused(self, name: str | None) -> bool:
        return name is not None and self._words[name] == 1

    @cached_property
    def _words(self) -> Counter[str]:
        return self.words_in(self._workspace.all_files)
