"""Python, by `ast`."""

import ast
import builtins
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from skillguard.core.finding import quoted
from skillguard.core.fix import Span
from skillguard.features.scripts.facts import Facts, Import, Mark, span_of_bytes
from skillguard.features.scripts.read.python_usage import usage_of

# What later versions accept, and so may be all that this one stumbles on.
_NEWER_SYNTAX = {
    (
        3,
        12,
    ): r"""(?i:\b(?:r?f|fr)["'].*\{[^}]*(?:["'\\#]|$))"""
    r"""|^\s*(?:type \w+.*=|(?:async def|def|class) \w+\[)""",
    (3, 13): r"^\s*(?:type|async def|def|class) \w+\[.*=",
    (3, 14): r"""^\s*except\*? [\w.]+,(?!.* as )|(?i:(?<![\w'"\\%])(?:r?t|tr)["'])""",
    (3, 15): r"^\s*lazy (?:import|from) |[\[({]\*.* for ",
}
_F_STRING_LIMITS = r"f-string(?!: single|: empty)"
_NESTED_QUOTES = r"""\{[^{}]{0,500}(?:"{3}|'{3})"""
_ALWAYS_THERE = {*dir(builtins), "WindowsError", "exit", "quit", "display", "get_ipython"}
_CATCHES_IMPORTS = r"ImportError|ModuleNotFoundError|\bException\b|BaseException"


def read_python(text: str) -> Facts:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
            # Only the compiler refuses a stray `return` or a late `from __future__`.
            compile(text, "script", "exec", dont_inherit=True)
    except SyntaxError as error:
        return Facts([_syntax_fault(text, error)])
    except (ValueError, RecursionError, MemoryError):
        return Facts([Mark("unparsed", Span(1, 1, 1, 1), "")])
    return _Reader(text, module).facts()


def _syntax_fault(text: str, error: SyntaxError) -> Mark:
    lines = text.split("\n")
    line = min(error.lineno or 1, len(lines))
    end = len(lines[line - 1]) + 1
    span = Span(line, min(max(error.offset or 1, 1), end), line, end)
    is_newer = (sys.version_info < (3, 12) and re.match(_F_STRING_LIMITS, error.msg)) or any(
        sys.version_info < version and re.search(pattern, lines[line - 1])
        for version, pattern in _NEWER_SYNTAX.items()
    )
    if is_newer and not isinstance(error, IndentationError):
        return Mark("unparsed", span, "")
    # Quotes nested in a long f-string, as 3.12 allows, make 3.11 fail on some later line.
    nests = sys.version_info < (3, 12) and re.search(_NESTED_QUOTES, "\n".join(lines[: line + 1]))
    return Mark("likely-syntax" if nests else "syntax", span, error.msg)


class _Reader:
    def __init__(self, text: str, module: ast.Module) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._module = module
        self._nodes: defaultdict[type, list[Any]] = defaultdict(list)
        pending: list[Any] = [module]
        for node in pending:  # Twice as quick as `ast.walk`.
            self._nodes[type(node)].append(node)
            for name in getattr(node, "_fields", ()):
                child = getattr(node, name)
                if type(child) is list:
                    pending += child
                elif name != "ctx" and isinstance(child, ast.AST):
                    pending.append(child)

    def facts(self) -> Facts:
        bound = self._bound_names()
        marks = [*self._undefined(bound), *self._newer_features(), *self._failures()]
        calls = sorted(self._nodes[ast.Call], key=lambda call: (call.lineno, call.col_offset))
        is_plain = bound is not None and "__getattr__" not in bound
        is_open = r"parse_known|REMAINDER|ignore_unknown|argv\[\d:\]|\*\*kwargs|\bfire\b|hydra"
        return Facts(
            marks,
            list(self._imports(self._module.body)),
            sorted(bound or ()) if is_plain else None,
            usage_of(self._text, calls, self._nodes[ast.Assign]),
            bool(re.search(r"add_argument\(\s*['\"]--|click\.option|typer\.Option", self._text))
            and not re.search(is_open, self._text),
        )

    def _span(self, node: ast.stmt | ast.expr) -> Span:
        end = ((node.end_lineno or node.lineno) - 1, node.end_col_offset or 0)
        return span_of_bytes(self._lines, (node.lineno - 1, node.col_offset), end)

    def _imports(self, body: list[ast.stmt]) -> Iterator[Import]:
        """Those that run when it starts. One in a function or a branch may be optional."""
        for node in body:
            if isinstance(node, ast.Import):
                yield from (Import(alias.name, self._span(node)) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                name = "." * node.level + (node.module or "")
                yield Import(name, self._span(node), [alias.name for alias in node.names])
            elif isinstance(node, ast.Try) and not any(
                not handler.type or re.search(_CATCHES_IMPORTS, ast.unparse(handler.type))
                for handler in node.handlers
            ):
                yield from self._imports(node.body)

    def _bound_names(self) -> set[str] | None:
        """In any scope, so that a name outside this set is surely undefined."""
        nodes = self._nodes
        names = {node.id for node in nodes[ast.Name] if not isinstance(node.ctx, ast.Load)}
        names.update(node.arg for node in nodes[ast.arg])
        names.update((node.asname or node.name).partition(".")[0] for node in nodes[ast.alias])
        names.update(node.rest for node in nodes[ast.MatchMapping] if node.rest)
        for kind, found in list(nodes.items()):
            if "name" in getattr(kind, "_fields", ()) and kind is not ast.alias:
                names.update(node.name for node in found if isinstance(node.name, str))
        is_dynamic = re.search(r"globals\(\)|\bexec\(|\bbuiltins\b|notebook source", self._text)
        return None if "*" in names or is_dynamic else names

    def _undefined(self, bound: set[str] | None) -> Iterator[Mark]:
        # With no import at all, it is a piece to be pasted into another program.
        if bound is None or not self._nodes[ast.alias] or "NameError" in self._text:
            return
        unknown = [n for n in self._nodes[ast.Name] if n.id not in bound and n.id[:2] != "__"]
        if unknown := [node for node in unknown if node.id not in _ALWAYS_THERE]:
            hints = {node for hint in self._hints() for node in ast.walk(hint)}
            seen = set()
            for node in sorted(unknown, key=lambda node: node.lineno):
                is_excused = re.search(r"noqa|type: ignore", self._lines[node.lineno - 1])
                if is_excused:
                    seen.add(node.id)
                if node.id not in seen and not (self._defers_hints and node in hints):
                    seen.add(node.id)
                    yield Mark("undefined-name", self._span(node), node.id)

    @property
    def _defers_hints(self) -> bool:
        imports = self._nodes[ast.ImportFrom]
        return any(n.module == "__future__" and "annotations" in ast.unparse(n) for n in imports)

    def _hints(self) -> list[ast.expr]:
        nodes = self._nodes
        hints = [node.annotation for node in nodes[ast.arg] + nodes[ast.AnnAssign]]
        hints += [node.returns for node in nodes[ast.FunctionDef] + nodes[ast.AsyncFunctionDef]]
        return [hint for hint in hints if hint]

    def _newer_features(self) -> Iterator[Mark]:
        if self._defers_hints:
            return
        # The hint of a local variable is never evaluated.
        local = {node.annotation for node in self._nodes[ast.AnnAssign] if node.col_offset}
        unions = [
            node
            for hint in self._hints()
            if hint not in local and not isinstance(hint, ast.Name)
            for node in ast.walk(hint)
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr)
        ]
        if first := min(unions, key=lambda node: node.lineno, default=None):
            yield Mark("python-3.10", self._span(first), quoted(ast.unparse(first)))

    def _failures(self) -> Iterator[Mark]:
        for call in self._nodes[ast.Call]:
            name = getattr(call.func, "attr", getattr(call.func, "id", ""))
            if name == "exit" and call.args and getattr(call.args[0], "value", None) == 1:
                yield Mark("exit-1", self._span(call.args[0]), "")
