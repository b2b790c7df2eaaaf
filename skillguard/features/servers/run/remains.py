"""What the head's text still shows of a tool that the readers no longer find.

A reader that loses sight of a tool looks just like a tool that was removed. The plain text of the
change tells the two apart, in any language and through any wrapper.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from skillguard.core.problems import BadFile
from skillguard.features.servers.run.versions import Declared
from skillguard.files.tree import Tree
from skillguard.subjects.source.files import SOURCE_SUFFIXES, is_left_out, read_source
from skillguard.subjects.tools.finder import ToolFinder
from skillguard.subjects.tools.model import Tool
from skillguard.subjects.tools.servers import package_of
from skillguard.workspace.change import Change

_DATA = (".json", ".yaml", ".yml", ".toml", ".xml", ".properties", ".resx")
_UNREAD_LANGUAGES = (".kt", ".scala", ".swift", ".rb", ".php", ".ex", ".dart", ".fs", ".cpp", ".c")
_MANIFESTS = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", ".csproj", "pom.xml")
_COMMENT = re.compile(r"(?m)^[ \t]*(?:#(?!\[)|//(?!/)).*$|^[ \t]*/\*(?s:.{0,20000}?)\*/")
_BY_HAND = r"McpServerTool\.Create|ToolCallback\.builder|ToolRoute::|macro_rules!"
_OPENING = 40


class Remains:
    def __init__(self, change: Change, base: Declared, head: Declared) -> None:
        self._change = change
        self._base, self._head = base, head

    def of_tool(self, old: Tool) -> str | None:
        """Why the tool may still be there, if anything says so."""
        change = self._change
        if "name" in old.unknown:
            return "its name is made at run time"
        if self._lost_sight(old):
            return "its server now has code that cannot be read"
        literal = rf"""["'`]{re.escape(old.name)}["'`]"""
        is_spelt_out = re.search(literal, code_of(change.revision, old.path))
        # Otherwise the name is a function's, or a constant that may lie in any file.
        texts = self._changed if is_spelt_out else self._changed | self._code
        for path, text in texts.items():
            in_data = path.endswith(_DATA) and not path.endswith(_MANIFESTS)
            pattern = _word(old.name) if in_data else literal
            if (in_data or not path.endswith(_DATA)) and re.search(pattern, text):
                return f"{path} still names it"
        if self._is_renamed(old) or self._is_plain_function(old):
            return None
        if holder := self._holder_of_definition(old, bool(is_spelt_out)):
            return f"{holder} still seems to define it"
        if self._left_with_its_package(old):
            return "its whole server is gone, perhaps into a dependency"
        return None

    def has_word(self, word: str) -> bool:
        """Whether any of the head's code has it, in any of the usual spellings."""
        pattern = re.compile(_any_spelling(word), re.I)
        return any(pattern.search(text) for text in (self._changed | self._code).values())

    def _lost_sight(self, old: Tool) -> bool:
        change = self._change
        package = package_of(change.head, change.head_path(old.path))
        near = [path for path in self._changed if package_of(change.head, path) == package]
        head, base = ToolFinder(change.head.tree), ToolFinder(change.revision)
        earlier = filter(None, map(change.base_path, near))
        return sum(_blind_spots(head, p) for p in near) > sum(
            _blind_spots(base, p) for p in earlier
        )

    def _is_renamed(self, old: Tool) -> bool:
        known = {tool.name for tool in self._base.source}
        added = (tool for tool in self._head.source if tool.name not in known)
        return bool(old.description) and any(t.description == old.description for t in added)

    def _is_plain_function(self, old: Tool) -> bool:
        """One that has lost its attribute, or Python's decorator and nothing refers to it."""
        text = self._changed.get(self._change.head_path(old.path), "")
        if old.origin in ("csharp", "java", "rust"):
            return self._lost_attribute(old, text)
        found = re.search(rf"(?m)^(?:async )?def {re.escape(old.name)}\(", text)
        if not found or text[: found.start()].rstrip().rpartition("\n")[2].startswith(("@", ")")):
            return False
        return sum(len(re.findall(_word(old.name), t)) for t in self._code.values()) == 1

    def _lost_attribute(self, old: Tool, text: str) -> bool:
        found = re.search(_function_called(old.name), text)
        heading = re.split(r"[;}]\s*\n", text[: found.start()])[-1] if found else ""
        others = (tool for tool in self._head.source if tool.origin == old.origin)
        is_marked = re.search(r"(?i)[\[@][\w.:]*tool", heading)
        by_hand = any(re.search(_BY_HAND, each) for each in self._changed.values())
        return bool(found) and not is_marked and not by_hand and any(others)

    def _holder_of_definition(self, old: Tool, is_spelt_out: bool) -> str | None:
        opening = old.description.partition("\n")[0][:_OPENING]
        is_own = len(opening) > 10 and not any(opening in t.description for t in self._head.source)
        function = _function_called(old.name)
        home = self._change.head_path(old.path)
        for path, text in (self._changed | {home: self._code.get(home, "")}).items():
            if (is_own and opening in text) or (not is_spelt_out and re.search(function, text)):
                return path
        return None

    def _left_with_its_package(self, old: Tool) -> bool:
        change = self._change
        package = package_of(change.base, old.path)
        others = (tool for tool in self._head.source if tool.path.startswith(package))
        edited = (p for p in change.changed if p.startswith(package) and p.endswith(_MANIFESTS))
        return not any(others) and any(edited)

    @cached_property
    def _changed(self) -> dict[str, str]:
        """Without saved tool lists, which say nothing of what the server does now."""
        finder = ToolFinder(self._change.head.tree)
        paths = (p for p in self._change.head.all_files if p in self._change.changed)
        wanted = (p for p in paths if p.endswith((*SOURCE_SUFFIXES, *_UNREAD_LANGUAGES, *_DATA)))
        return self._texts(p for p in wanted if not (p.endswith(_DATA) and _is_about(finder, p)))

    @cached_property
    def _code(self) -> dict[str, str]:
        return self._texts(p for p in self._change.head.all_files if p.endswith(SOURCE_SUFFIXES))

    def _texts(self, paths: Iterable[str]) -> dict[str, str]:
        tree = self._change.head.tree
        return {path: code_of(tree, path) for path in paths if not is_left_out(path)}


def _is_about(finder: ToolFinder, path: str) -> bool:
    """Whether a data file lists or tests tools, or holds settings, rather than defining any."""
    name = path.rpartition("/")[2]
    is_ours = name.startswith(("skillguard", "server-tests", "server_tests")) or "evals/" in path
    return is_ours or path.startswith(".") or bool(finder.tools_in(path))


def _blind_spots(finder: ToolFinder, path: str) -> int:
    found = finder.read(path)
    return len(found.problems) + sum("name" in tool.unknown for tool in found.tools)


def code_of(tree: Tree, path: str) -> str:
    """Without its comments. Every line keeps its number."""
    try:
        return _COMMENT.sub(lambda said: "\n" * said[0].count("\n"), read_source(tree, path).text)
    except BadFile:
        return ""


def _function_called(name: str) -> str:
    return rf"(?i)[\w>\]] {_any_spelling(name)}(?:Async)?\("


def _word(name: str) -> str:
    return rf"(?<![\w-]){re.escape(name)}(?![\w-])"


def _any_spelling(name: str) -> str:
    """With IGNORECASE, `page_size` also as `pageSize` and `PageSize`."""
    parts = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name) or [re.escape(name)]
    return rf"\b{'[_-]?'.join(parts)}"
