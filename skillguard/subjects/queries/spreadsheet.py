"""Queries in CSV or TSV, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator

from skillguard.core.document import Address, Document
from skillguard.core.problems import BadFile
from skillguard.files.encoding import decode, detect_encoding
from skillguard.subjects.queries.shapes import TEXT_KEYS, plain

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_THE_HEADER = 20
_COLUMNS = {
    **dict.fromkeys(("userquery", "userprompt", "question", "request", "utterance"), "query"),
    **dict.fromkeys(("label", "trigger", "expectedtrigger"), "expected"),
}
_WHOLE_NUMBER = re.compile(r"([01])[.,]0+")


def spreadsheet(data: bytes, path: str) -> Document:
    """A list with one mapping for each row. It is empty if no header names a column of queries."""
    text = _decoded(data, path)
    top = text.split("\n")[:_ROWS_ABOVE_THE_HEADER]
    for start, line in enumerate(top):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:2000].replace("\0", "")], delimiter=delimiter), [])
            header = [_COLUMNS.get(plain(cell), plain(cell)) for cell in cells]
            if sum(map(bool, header)) > 1 and not set(TEXT_KEYS).isdisjoint(header):
                return _document(text, path, delimiter, header, start + 1)
    return Document(path, None if text.strip() else [], {})


def _decoded(data: bytes, path: str) -> str:
    try:
        return decode(data, path)
    except BadFile:
        if detect_encoding(data[:4]) != "utf-8-sig":
            raise
        # Excel's plain "CSV" is in the Windows code page.
        return decode(data.decode("cp1252", errors="replace").encode(), path)


def _document(text: str, path: str, delimiter: str, header: list[str], skipped: int) -> Document:
    entries: list[object] = []
    lines: dict[Address, int] = {}
    for line, cells in _rows(text, path, delimiter, skipped):
        if [_COLUMNS.get(plain(cell), plain(cell)) for cell in cells] == header:
            continue  # Two sheets were pasted together.
        entry = {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
        if entry:
            lines[(len(entries),)] = line
            entries.append(entry)
    return Document(path, entries, lines)


def _rows(text: str, path: str, delimiter: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    body = "".join(text.split("\n", skipped)[skipped:])
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for cells in reader:
            yield line, [_cell(cell.strip()) for cell in cells]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        remedy = 'Put the whole cell in double quotes, and write a quote inside it as "".'
        raise BadFile(path, f"this row is not valid CSV: {error}", remedy, line) from None


def _cell(text: str) -> str:
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number else text
