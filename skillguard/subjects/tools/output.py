"""Where a server starts to speak over standard output, and where it prints to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from skillguard.subjects.source.files import Source

if TYPE_CHECKING:
    from tree_sitter import Node

_STARTS = {
    "python": r"\b(?:\w*mcp|\w*server|app)\.run\((?=\s*\)|\s*(?:transport\s*=\s*)?.stdio)"
    r"|\bstdio_server\(|\.run_stdio_async\(",
    "typescript": r"""new StdioServerTransport\b|\bserveStdio\(|transportType: *(?=["']stdio)""",
    "go": r"\.ServeStdio\(|\.NewStdio(?:Server|Transport)\(|\.StdioTransport\{",
    "rust": r"\bstdio\(\)|StdioTransport::new",
    "csharp": r"WithStdioServerTransport\(|new StdioServerTransport\(",
    "java": r"new StdioServerTransport",
}
_PRINTS = {
    "python": r"print(?<![\w.]print)(?=\()|sys\.stdout\.write",
    "typescript": r"console\.(?:log|info|debug)(?=\()|process\.stdout\.write",
    "go": r"fmt\.Print(?:ln|f)?(?=\()",
    "rust": r"print(?<!\wprint)(?:ln)?!",
    "csharp": r"Console\.(?:Out\.)?Write(?:Line)?(?=\()",
    "java": r"System\.out\.print(?:ln|f)?",
}
_REDIRECTS = re.compile(
    r"console\.log = |Console\.SetOut|System\.setOut|os\.Stdout = |sys\.stdout = |redirect_stdout"
    r"|stdout\.write = |print = |def print\(|console = "
)
_BRANCHES = ("if_", "else", "_case", "case_", "_arm", "switch_section", "switch_rule", "catch_")
_FUNCTIONS = ("function", "method_d", "func_literal", "lambda", "closure")


class Place(NamedTuple):
    line: int
    column: int
    text: str
    function: object
    """None at the top level."""
    branches: frozenset[object]
    """Those that must be taken to reach it."""

    def runs_with(self, start: Place) -> bool:
        """Whether it certainly runs whenever the server is started there."""
        if self.function not in (None, start.function) or not self.branches <= start.branches:
            return False
        # After the branch that serves over stdio, the rest may be for another transport.
        return self.line < start.line or self.branches == start.branches


def stdio_starts(source: Source) -> list[Place]:
    """Raises BadFile."""
    is_hinted = "tdio" in source.text or (source.language == "python" and ".run(" in source.text)
    in_mcp = source.language != "python" or "mcp" in source.text
    return list(_places(source, _STARTS[source.language])) if is_hinted and in_mcp else []


def prints(source: Source) -> list[Place]:
    """Raises BadFile."""
    return list(_places(source, _PRINTS[source.language]))


def redirects_output(source: Source) -> bool:
    return _REDIRECTS.search(source.text) is not None


def _places(source: Source, pattern: str) -> Iterator[Place]:
    for match in re.finditer(pattern, source.text):
        line = source.text.count("\n", 0, match.start()) + 1
        before = source.text[source.text.rfind("\n", 0, match.start()) + 1 : match.start()]
        around = _in_python if source.language == "python" else _in_tree
        if context := around(source, line, len(before.encode(errors="replace"))):
            yield Place(line, len(before) + 1, match[0], *context)


def _in_tree(source: Source, line: int, column: int) -> tuple[object, frozenset[object]] | None:
    """None in a comment or a string."""
    point = (line - 1, column)
    node: Node | None = source.root.descendant_for_point_range(point, (line - 1, column + 1))
    if node is None or "comment" in node.type or "string" in node.type:
        return None
    branches: set[object] = set()
    while parent := node.parent:
        if any(kind in parent.type for kind in _FUNCTIONS):
            is_sequel = (parent.parent and (parent.parent.prev_sibling or parent).text) or b""
            if not is_sequel.endswith(b".then"):
                return parent.id, frozenset(branches)
        elif any(kind in parent.type for kind in _BRANCHES):
            branches.add(node.id if parent.type.startswith("if_") else parent.id)
        node = parent
    return None, frozenset(branches)


def _in_python(source: Source, line: int, column: int) -> tuple[object, frozenset[object]] | None:
    """None unless it is in a call that names no other stream."""
    import ast

    def holds(node: Any) -> bool:
        if not hasattr(node, "end_lineno"):
            return any(map(holds, ast.iter_child_nodes(node)))
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return bool(start <= (line, column) < end)

    node: ast.AST = source.python
    function, call, branches = None, None, set[object]()
    while inner := next(filter(holds, ast.iter_child_nodes(node)), None):
        if isinstance(node, ast.If) and "__main__" not in ast.dump(node.test):
            branches.add((node, inner in node.body))
        elif isinstance(node, ast.ExceptHandler | ast.match_case):
            branches.add(node)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            function, branches = node, set()
        call = inner if isinstance(inner, ast.Call) else call
        node = inner
    if call is None or not holds(call.func):
        return None
    streams = (each.value for each in call.keywords if each.arg in ("file", None))
    is_elsewhere = any(getattr(stream, "attr", "") != "stdout" for stream in streams)
    return None if is_elsewhere else (function, frozenset(branches))
