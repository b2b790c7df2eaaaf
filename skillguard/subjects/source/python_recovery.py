"""As much of a Python file as this Python can parse. Every line keeps its number."""

import ast
import re
import warnings

_TYPE_PARAMETERS = re.compile(r"(?m)^([ \t]*(?:async def|def|class) \w+)\[.*?\](?=[(:])")
_TYPE_STATEMENT = re.compile(r"(?m)^([ \t]*)type (\w+)(?:\[.*?\])? =")
_TOP_LEVEL = re.compile(r"@|(?:async def|def|class|if|try|for|with|from|import)\b|[\w.]+ ?[=(]")
_MOST_REPAIRS = 20


def parse_python(text: str) -> ast.Module:
    """Also with the type parameters of Python 3.12, which say nothing of a tool."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except SyntaxError:
            return ast.parse(_TYPE_STATEMENT.sub(r"\1\2 =", _TYPE_PARAMETERS.sub(r"\1", text)))


def what_parses(text: str) -> ast.Module:
    """A bad line is left out, or if that is not enough, the top-level statement around it."""
    lines, tried = text.split("\n"), set()
    for _ in range(_MOST_REPAIRS):
        try:
            return parse_python("\n".join(lines))
        except SyntaxError as error:
            row = min(max(error.lineno or 1, 1), len(lines)) - 1
        except (ValueError, RecursionError, MemoryError):
            break
        if row in tried or re.match(r"\s*(?:@|async def |def |class )", lines[row]):
            start, end = _statement_around(lines, row)
            lines[start:end] = [""] * (end - start)
        else:
            margin = lines[row][: len(lines[row]) - len(lines[row].lstrip())]
            lines[row] = margin + ("if ...:" if lines[row].rstrip().endswith(":") else "pass")
        tried.add(row)
    return ast.Module([], [])


def _statement_around(lines: list[str], row: int) -> tuple[int, int]:
    starts, is_decorated = [0], False
    for number, line in enumerate(lines):
        if _TOP_LEVEL.match(line):
            starts += [] if is_decorated else [number]
            is_decorated = line.startswith("@")
    later = (start for start in starts if start > row)
    return max(start for start in starts if start <= row), next(later, len(lines))
