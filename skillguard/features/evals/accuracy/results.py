"""A tool result as text to search, with the tables in it and the figures that follow from them."""

import ast
import json
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

Rows = list[Mapping[str, Any]]


class Result(NamedTuple):
    text: str
    tables: list[Rows]
    derived: list[float]
    """Counts and sums, which an answer may state though the result does not."""


def read_result(text: str) -> Result:
    if text.lstrip()[:1] in ("{", "["):
        lists: list[list[Any]] = []
        try:
            value = _parsed(text)
            flat = "\n".join(_lines("", value, lists))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            pass
        else:
            tables = [[_as_row(item) for item in items] for items in lists]
            derived = [figure for rows in tables for figure in _counts_and_sums(rows)]
            tables += [[value]] if isinstance(value, dict) else []
            records = [rows for rows in tables if rows and not _is_named_value(rows[0])]
            return Result(flat, records, derived)
    lines = text.strip().splitlines()
    tables = list(_delimited_tables(lines))
    counts = [len(lines), len(lines) - 1, *map(len, tables)] if len(lines) > 1 else []
    return Result(text, tables, list(map(float, counts)))


def _parsed(text: str) -> Any:
    """JSON, or the Python literal that a tool gets from `str(value)`."""
    try:
        return _json_values(text)
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text.strip())


def _json_values(text: str) -> Any:
    """One value, or a list of those that follow one another, as a result's blocks do."""
    decoder = json.JSONDecoder()
    values, position = [], 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    return values[0] if len(values) == 1 else values


def _lines(key: str, value: Any, lists: list[list[Any]]) -> Iterator[str]:
    if isinstance(value, list):
        lists.append(value)
        for item in value or [None]:
            yield from _lines(key, item, lists)
    elif isinstance(value, dict) and _is_named_value(value):
        yield from _lines(str(value["name"]), value["value"], lists)
    elif isinstance(value, dict):
        yield f"{key}:"
        for name, inner in value.items():
            yield from _lines(name, inner, lists)
    else:
        yield f"{key}: {value}"


def _as_row(item: Any) -> Mapping[str, Any]:
    return item if isinstance(item, dict) else {"": item}


def _is_named_value(item: Mapping[str, Any]) -> bool:
    return item.keys() == {"name", "value"}


def _counts_and_sums(rows: Rows) -> list[float]:
    cells = [(key, cell) for row in rows for key, cell in row.items()]
    alike = Counter(cell for cell in cells if isinstance(cell[1], str | bool))
    sums: dict[str, float] = {}
    for key, cell in cells:
        if type(cell) in (int, float) and abs(cell) < 1e30:
            sums[key] = sums.get(key, 0) + cell
    return [len(rows), *alike.values(), *sums.values()]


def _delimited_tables(lines: list[str]) -> Iterator[Rows]:
    """Runs of lines with the same number of commas, tabs or bars; the first names the columns."""
    for delimiter in ",\t|":
        split = [[cell.strip() for cell in line.split(delimiter)] for line in lines]
        for width, run in groupby(split, len):
            header, *rows = run
            if width > 1 and len(rows) > 1 and all(len(cell.split()) < 4 for cell in header):
                yield [dict(zip(header, row, strict=True)) for row in rows]
