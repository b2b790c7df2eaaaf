"""Finds the tools in any file. Substring tests come first, so that parsers load only on a hit."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.problems import BadFile
from skillguard.subjects.source.files import (
    SOURCE_SUFFIXES,
    Source,
    is_left_out,
    read_source,
)
from skillguard.subjects.tools.signs import may_define_tools, server_source

if TYPE_CHECKING:
    from skillguard.files.tree import Tree
    from skillguard.subjects.tools.compiled.reader import CompiledTools
    from skillguard.subjects.tools.model import ServerInstructions, Tool
    from skillguard.subjects.tools.python import PythonTools
    from skillguard.subjects.tools.script import ScriptTools

LISTING_SUFFIXES = (".json", ".yaml", ".yml", ".snap")
_MAX_UNNAMED_BYTES = 8 * 1024 * 1024


class Found(NamedTuple):
    tools: tuple[Tool, ...] = ()
    problems: tuple[BadFile, ...] = ()


class ToolFinder:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # Kept on the tree, since several stages walk it.
        self._walked: dict[str, Found] = vars(tree).setdefault("_tools_found", {})
        self._named: dict[str, Found] = {}

    def tools_in(self, path: str) -> list[Tool]:
        return list(self.read(path).tools)

    def read(self, path: str, named: bool = False) -> Found:
        """A file that the user `named` is read whatever it looks like. Never raises."""
        known = self._named if named or path in self._named else self._walked
        if path not in known:
            try:
                known[path] = self._read(path, named)
            except BadFile as problem:
                known[path] = Found(problems=(problem,))
        return known[path]

    def instructions_in(self, path: str) -> list[ServerInstructions]:
        """Never raises: `read` reports what is wrong with the file."""
        try:
            source = server_source(self.tree, path)
            if source and not source.is_compiled and "instructions" in source.text:
                reader = self._python if source.language == "python" else self._script
                return list(reader.instructions(source))
            if path.lower().endswith(LISTING_SUFFIXES) and self.tools_in(path):
                from skillguard.subjects.tools.listing import instructions_in_listing

                return instructions_in_listing(self.tree.read_text(path), path)
        except (BadFile, RecursionError):
            pass
        return []

    def _read(self, path: str, named: bool) -> Found:
        if path.lower().endswith(SOURCE_SUFFIXES):
            source = read_source(self.tree, path) if named else server_source(self.tree, path)
            return self._read_source(source) if source else Found()
        if path.lower().endswith(LISTING_SUFFIXES):
            return self._read_listing(path, named)
        if named and self.tree.read_text(path).lstrip().startswith(("{", "[")):
            return self._read_listing(path, named)
        return Found()

    def _read_source(self, source: Source) -> Found:
        try:
            if source.language == "python":
                problem = source.syntax_error()
                return Found(tuple(self._python.read(source)), (problem,) if problem else ())
            reader = self._compiled(source) if source.is_compiled else self._script
            tools = tuple(reader.read(source))
            problem = source.syntax_error() if tools or may_define_tools(source) else None
            return Found(tools, (problem,) if problem else ())
        except RecursionError:
            raise BadFile(source.path, "the code nests too deeply", "Flatten it.") from None

    def _read_listing(self, path: str, named: bool) -> Found:
        text = self.tree.read_text(path) if named else self._likely_listing(path)
        if text is None:
            return Found()
        from skillguard.files.documents import parse_document
        from skillguard.subjects.tools.listing import tools_in_document

        try:
            document = parse_document(text, path)
        except BadFile:
            if named or _is_meant_as_listing(path, text):
                raise
            return Found()
        tools, problems = tools_in_document(document, named)
        return Found(tuple(tools), tuple(problems))

    def _likely_listing(self, path: str) -> str | None:
        if is_left_out(path) or "/traces/" in path or "/recordings/" in path:
            return None
        try:
            text = self.tree.read_text(path, _MAX_UNNAMED_BYTES)
        except BadFile:
            return None
        if path.endswith(".snap") and not text.lstrip().startswith("{"):
            return None
        lowered = text.lower()
        if "inputschema" in lowered or "input_schema" in lowered:
            return text
        about_tools = "function" in lowered or "tools" in lowered or "tool" in path.lower()
        return text if about_tools and "parameters" in lowered and "properties" in lowered else None

    def _compiled(self, source: Source) -> CompiledTools:
        from skillguard.subjects.tools.compiled.reader import compiled_tools

        return compiled_tools(self.tree, source.language)

    @cached_property
    def _python(self) -> PythonTools:
        from skillguard.subjects.tools.python import PythonTools

        return PythonTools(self.tree)

    @cached_property
    def _script(self) -> ScriptTools:
        from skillguard.subjects.tools.script import ScriptTools

        return ScriptTools(self.tree)


def _is_meant_as_listing(path: str, text: str) -> bool:
    """Whether a file that does not parse is ours to complain about, and not a template."""
    opening = "".join(text[:200].split())
    announced = opening.startswith(('{"tools":', "tools:"))
    is_template = "{{" in text or "{%" in text or "\n---" in text
    return not is_template and (announced or "tools." in path.rpartition("/")[2].lower())
