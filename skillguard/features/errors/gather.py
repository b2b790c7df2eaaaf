"""Gathers the error messages in scope."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skillguard.core.finding import Finding, invalid_file
from skillguard.core.problems import BadFile
from skillguard.core.skill import folder_prefix
from skillguard.subjects.source.files import SOURCE_SUFFIXES, Source, is_left_out, read_source

if TYPE_CHECKING:
    from skillguard.features.errors.model import ErrorMessage
    from skillguard.features.errors.read.sources import Sources
    from skillguard.files.tree import Tree
    from skillguard.subjects.tools.model import Tool
    from skillguard.workspace.workspace import Workspace

_SCRIPT_SUFFIXES = (*SOURCE_SUFFIXES, ".sh", ".bash", ".zsh")
_SCRIPT_FOLDERS = ("", "scripts", "bin")
_PYTHON_REGISTRATIONS = (".tool(", ".tool\n", "@tool", "add_tool(", "Tool(", "from_function(")
_PYTHON_ANSWERS = (".call_tool()", ".call_tool(validate", "on_call_tool", "ToolError", "cpError")
_SCRIPT_ANSWERS = ("isError: true", "isError:true", "McpError", "CallToolRequest", "tools/call")
_COMPILED_ANSWERS = (
    *("NewToolResultError", "IsError: true", "IsError = true", "isError(true)", "McpException("),
    *("CallToolResult::error", "McpError::", "ErrorData::", "ToolCallException("),
    "ToolResponse.error(",
)
_FAILURES = ("exit", "Exit", "rror", "ERROR", "ailed", "raise ", "throw ", "traceback", "die ")
# A Python module with none of these is a library: nothing in it reaches a terminal.
_PYTHON_OUTPUTS = ("print(", "print_exc", "echo(", "stderr", "exit(", "SystemExit", "__main__")
_OUTPUTS = ("print", "echo", "console.", "stderr", "exit", "throw ", "die ")


class Gathering:
    """Messages, and the faults of files that the user named."""

    def __init__(self, workspace: Workspace) -> None:
        self.messages: list[ErrorMessage] = []
        self.findings: list[Finding] = []
        self._workspace = workspace
        self._own_tools: set[str] = set()
        self._named = workspace.scope if workspace.request.command == "errors" else frozenset()

    def read_sources(self, paths: Sequence[str]) -> None:
        sources = [source for path in paths if (source := self._source(path))]
        handled = self._handlers(sources)
        for source in sources:
            serves = source.path in handled or _answers_calls(source)
            if not (serves or self._is_script(source)):
                continue
            try:
                if serves:
                    self.messages += self._reader.handler_messages(
                        source, handled.get(source.path, ())
                    )
                else:
                    self.messages += self._reader.script_messages(source)
            except BadFile as problem:
                self._note(problem)

    @cached_property
    def _reader(self) -> Sources:
        from skillguard.features.errors.read.sources import Sources

        return Sources(self._workspace.tree)

    def read_named_data(self) -> None:
        tree = self._workspace.tree
        for path in filter(tree.lists, sorted(self._named)):
            if path.lower().endswith((".jsonl", ".ndjson", ".json")):
                self._read_rows_or_trace(tree, path)
            elif not (path.endswith("SKILL.md") or self._source(path)):
                cause = "this is no JSON Lines file, and no source in a language that is read"
                self._note(BadFile(path, cause, "Name a source file, or a .jsonl file."))

    def _read_rows_or_trace(self, tree: Tree, path: str) -> None:
        from skillguard.features.errors.read.rows import holds_rows, read_rows

        try:
            text = tree.read_text(path)
        except BadFile as problem:
            if not self._read_trace(tree, path):  # A trace may be too large to hold.
                self._note(problem)
            return
        if holds_rows(text) or not self._read_trace(tree, path):
            messages, problems = read_rows(text, path)
            self.messages += messages
            self.findings += map(invalid_file, problems)

    def read_traces(self, named: Sequence[str]) -> None:
        """The coverage stage reports traces that cannot be read."""
        from skillguard.subjects.traces.find import find_traces

        for trace in find_traces(self._workspace, named):
            wanted = trace.named or self._workspace.in_scope(trace.path)
            if wanted and trace.path not in self._named:
                self._read_trace(trace.tree, trace.path)

    def _read_trace(self, tree: Tree, path: str) -> bool:
        from skillguard.features.errors.read.rows import trace_messages
        from skillguard.subjects.traces.reader import TraceReader

        distinct: dict[object, ErrorMessage] = {}
        try:
            for message in trace_messages(TraceReader(tree, path)):
                distinct.setdefault((message.tool, message.text), message)
        except BadFile:
            return False
        for message in distinct.values():
            name = (message.tool or "").rpartition("__")[2]  # Agents write mcp__server__tool.
            ours = path in self._named or name in self._own_tools
            self.messages.append(message._replace(third_party=not ours))
        return True

    def _source(self, path: str) -> Source | None:
        is_test = is_left_out(path) or "-test/" in path
        if is_test and path not in self._named:
            return None
        has_suffix = path.lower().endswith(_SCRIPT_SUFFIXES)
        if not has_suffix and "." in path.rpartition("/")[2]:
            return None
        try:
            source = read_source(self._workspace.tree, path)
        except BadFile as problem:
            self._note(problem)
            return None
        return source if has_suffix or source.text.startswith("#!") else None

    def _handlers(self, sources: Iterable[Source]) -> dict[str, list[Tool]]:
        """The tools, by the file that holds their handler."""
        handled: defaultdict[str, list[Tool]] = defaultdict(list)
        candidates = [source.path for source in sources if _may_register(source)]
        if candidates:
            from skillguard.subjects.tools.finder import ToolFinder

            finder = ToolFinder(self._workspace.tree)
            for path in candidates:
                for tool in finder.read(path, named=path in self._named).tools:
                    self._own_tools.add(tool.name)
                    if tool.handler:
                        handled[tool.handler.path].append(tool)
        return handled

    def _is_script(self, source: Source) -> bool:
        path, text = source.path, source.text
        if path in self._named or source.is_compiled:
            return not source.is_compiled
        owner = self._workspace.owner(path)
        if owner is None:
            return False
        inside = path.removeprefix(folder_prefix(owner))
        folder = inside.partition("/")[0] if "/" in inside else ""
        outputs = _PYTHON_OUTPUTS if path.endswith(".py") else _OUTPUTS
        return (
            folder in _SCRIPT_FOLDERS
            and any(sign in text for sign in _FAILURES)
            and any(sign in text for sign in outputs)
            and self._may_be_heard(source)
            and source.is_readable
        )

    def _may_be_heard(self, script: Source) -> bool:
        """Of a script's messages, `lint` and its hook would show only one that holds a secret."""
        workspace = self._workspace
        is_tuned = workspace.request.select or "error" in workspace.settings.text
        # A suppression in it would otherwise seem unused.
        if workspace.request.command != "lint" or is_tuned or "skillguard" in script.text:
            return True
        from skillguard.features.errors.wording.credentials import SECRET_ENDINGS, secret_spans

        return any(map(script.text.__contains__, SECRET_ENDINGS)) or bool(secret_spans(script.text))

    def _note(self, problem: BadFile) -> None:
        """A file that was merely found may need a newer Python, or be a template."""
        if problem.path in self._named and all(f.path != problem.path for f in self.findings):
            self.findings.append(invalid_file(problem))


def _may_register(source: Source) -> bool:
    if source.path.endswith(".py"):
        return any(sign in source.text for sign in _PYTHON_REGISTRATIONS)
    return source.is_compiled or (
        source.language == "typescript" and ("Tool" in source.text or "tool(" in source.text)
    )


def _answers_calls(source: Source) -> bool:
    text = source.text
    if source.path.endswith(".py"):
        flags = "isError=True" in text or "is_error=True" in text or "MCPError" in text
        return "mcp" in text and (flags or any(sign in text for sign in _PYTHON_ANSWERS))
    if source.is_compiled:
        return any(sign in text for sign in _COMPILED_ANSWERS)
    answers = source.language == "typescript" and any(sign in text for sign in _SCRIPT_ANSWERS)
    in_mcp = "content" in text or "McpError" in text or "setRequestHandler" in text
    return answers and in_mcp and source.is_readable
