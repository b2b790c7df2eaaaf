"""The error messages of one source file: a server's handlers, or a skill's script."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from skillguard.core.problems import BadFile
from skillguard.features.errors.model import ErrorMessage, Origin
from skillguard.features.errors.read.flow import Function, Seen, seen_exits
from skillguard.subjects.source.files import read_source

if TYPE_CHECKING:
    from skillguard.files.tree import Tree
    from skillguard.subjects.source.compiled.evaluator import Evaluator
    from skillguard.subjects.source.files import Language, Source
    from skillguard.subjects.source.python_values import PythonValues
    from skillguard.subjects.source.script_values import ScriptValues
    from skillguard.subjects.tools.model import Location, Tool

SHELL_SUFFIXES = (".sh", ".bash", ".zsh")


class _Reading(NamedTuple):
    handlers: object
    texts: dict[str, str | None]
    """Of each file that its wording was taken from."""
    messages: list[ErrorMessage]


_READ: WeakKeyDictionary[Source, _Reading] = WeakKeyDictionary()
"""So that a long file which the base and the head share is gone through once."""


class Sources:
    """Keeps each language's evaluator, and with it the files that it has followed."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._evaluators: dict[Language, Evaluator] = {}

    def handler_messages(self, source: Source, tools: Sequence[Tool]) -> list[ErrorMessage]:
        """`tools` are those whose handlers lie in this file. Raises BadFile."""
        if not source.is_compiled:
            return self._of_handlers(source, tools)
        handlers = [(t.name, t.handler, [each.name for each in t.parameters]) for t in tools]
        known = _READ.get(source)
        if not (known and known.handlers == handlers and known.texts == self._texts(known.texts)):
            consulted = self._compiled(source.language).start_afresh()
            messages = self._of_handlers(source, tools)
            known = _READ[source] = _Reading(handlers, self._texts(consulted), messages)
        return known.messages

    def _texts(self, paths: Iterable[str]) -> dict[str, str | None]:
        texts: dict[str, str | None] = dict.fromkeys(paths)
        for path in filter(self._tree.lists, texts):
            with suppress(BadFile):
                texts[path] = read_source(self._tree, path).text
        return texts

    def _of_handlers(self, source: Source, tools: Sequence[Tool]) -> list[ErrorMessage]:
        functions = self._functions(source, False, [t.handler for t in tools if t.handler])
        entries: dict[Function, str | None] = {f: None for f in functions if f.dispatches}
        # The outermost function that ends on a line wins: decorators blur where one starts.
        by_end = {function.end_line: function for function in reversed(functions)}
        for tool in tools:
            if tool.handler and (function := by_end.get(tool.handler.end_line)):
                shared = function in entries or "name" in tool.unknown
                entries[function] = None if shared else tool.name
        masks = source.language == "csharp" or (
            source.language == "python"
            and (
                "mcp.server.mcpserver" in source.text
                or "import MCPServer" in source.text
                or "mask_error_details=True" in source.text
            )
        )
        names = {tool.name: tuple(each.name for each in tool.parameters) for tool in tools}
        messages = _messages(seen_exits(functions, entries), source.path, "handler", masks)
        return [each._replace(parameters=names.get(each.tool or "", ())) for each in messages]

    def script_messages(self, source: Source) -> list[ErrorMessage]:
        """Raises BadFile."""
        if is_shell(source):
            from skillguard.features.errors.read.shell import shell_exits

            seen: list[Seen] = [(exit, None, False) for exit in shell_exits(source.text)]
        else:
            functions = self._functions(source, is_script=True)
            seen = seen_exits(functions, dict.fromkeys(functions[:1]))
        return list(_messages(seen, source.path, "script", masks=False))

    def _functions(
        self, source: Source, is_script: bool, handlers: Sequence[Location] = ()
    ) -> list[Function]:
        try:
            if source.is_compiled:
                from skillguard.features.errors.read.compiled import compiled_functions

                return compiled_functions(source, self._compiled(source.language), handlers)
            if source.language == "python":
                from skillguard.features.errors.read.python import python_functions

                return python_functions(source, self._python, is_script)
            from skillguard.features.errors.read.script import script_functions

            return script_functions(source, self._script, is_script)
        except RecursionError:
            raise BadFile(source.path, "the code nests too deeply", "Flatten it.") from None

    def _compiled(self, language: Language) -> Evaluator:
        from skillguard.subjects.source.compiled.evaluator import Evaluator
        from skillguard.subjects.source.compiled.project import project_of

        if language not in self._evaluators:
            project = project_of(self._tree, language)
            self._evaluators[language] = Evaluator(project, lambda _: False, as_written=True)
        return self._evaluators[language]

    @cached_property
    def _python(self) -> PythonValues:
        from skillguard.subjects.source.python_values import PythonValues

        return PythonValues(self._tree, as_written=True)

    @cached_property
    def _script(self) -> ScriptValues:
        from skillguard.subjects.source.script_values import ScriptValues

        return ScriptValues(self._tree, as_written=True)


def is_shell(source: Source) -> bool:
    first_line = source.text[:100].partition("\n")[0].rstrip()
    by_shebang = first_line.startswith("#!") and first_line.partition(" -")[0].endswith("sh")
    return by_shebang or source.path.lower().endswith(SHELL_SUFFIXES)


def _messages(
    seen: Sequence[Seen], path: str, origin: Origin, masks: bool
) -> Iterator[ErrorMessage]:
    for exit, tool, uncaught in seen:
        wording = exit.wording
        words = {word.strip('.,:!"') for word in wording.text.lower().split()}
        if wording.partial:  # "Error: {message}" only hands on words that are judged elsewhere.
            words.discard("error")
        has_words = wording.literal and any(map(str.isalpha, words))
        if (has_words and "usage" not in words) or wording.leaks:
            text, masked = wording.text.strip(), masks and uncaught
            message = ErrorMessage(
                text, path, exit.line, origin, tool, wording.leaks, wording.partial, masked
            )
            yield message._replace(as_success=exit.ordinary and wording.announces_failure)
