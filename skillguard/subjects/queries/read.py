"""Reads files of labelled queries: skillguard's own, and the ecosystem's."""

import re
from collections.abc import Iterator

from skillguard.core.document import Address, Document
from skillguard.core.limits import MAX_QUERIES_PER_FILE
from skillguard.core.problems import BadFile
from skillguard.files.encoding import detect_encoding
from skillguard.files.tree import Tree
from skillguard.subjects.queries.candidates import SPREADSHEETS
from skillguard.subjects.queries.model import QueryFile

_LABEL = (
    r"should[-_ ]?(?:not[-_ ]?)?(?:trigger|fire|activate)|skill-invocation"
    r"|expect(?:ed)?[\"']?\s{0,9}:\s{0,9}[\"']?(?:no[-_ ])?trigger"
)
_LABEL_COLUMN = r"should[-_ ]?(?:trigger|fire|activate)|\bno[-_ ]trigger\b"
_CONVENTIONAL = r"(?:^|/)evals?/(?:[^/]+/)?[^/]*(?:trigger|eval[-_]queries)[^/]*$"
_CUT = re.compile(r" *#(?:[^\s#]| \d)")
_SNIFFED_BYTES = 32 * 1024


def is_named_for_queries(path: str) -> bool:
    return re.search(_CONVENTIONAL, path.lower()) is not None and "schema" not in path[-20:]


def looks_like_queries(tree: Tree, path: str) -> bool:
    """A quick look, to decide whether the file is worth parsing."""
    if is_named_for_queries(path):
        return True
    try:
        with tree.open(path) as file:
            start = file.read(_SNIFFED_BYTES)
    except BadFile:
        return False
    text = start.decode(detect_encoding(start[:4]), errors="ignore").lower()
    if path.lower().endswith(SPREADSHEETS):
        return re.search(_LABEL_COLUMN, text[:4000]) is not None
    hinted = "trigger" in text or "should" in text or "skill-invocation" in text
    return hinted and re.search(_LABEL, text) is not None


def read_queries(tree: Tree, path: str) -> QueryFile:
    """Raises BadFile unless the file holds labelled queries."""
    found = recognise_queries(tree, path, expected=True)
    if found is None or found.foreign:
        raise BadFile(
            path,
            "no list of labelled queries was found in it",
            "Head one column `query`, and another `should_trigger`."
            if path.lower().endswith(SPREADSHEETS)
            else "Write `queries:`, then entries with `query:` and "
            "`should_trigger: true` or `false`.",
        )
    return found


def recognise_queries(tree: Tree, path: str, expected: bool = False) -> QueryFile | None:
    """None for a file of another kind. In one `expected` to hold queries, gaps are faults."""
    from skillguard.subjects.queries.shapes import queries_in

    if path.lower().endswith(SPREADSHEETS):
        found = _in_spreadsheet(tree, path, expected)
    else:
        text = tree.read_text(path)
        found = queries_in(_document(text, path), expected)
        if found and " #" in text and path.lower().endswith((".yaml", ".yml")):
            found = found._replace(cut=tuple(_cut_by_comments(found, text.split("\n"))))
    if found and len(found.queries) > MAX_QUERIES_PER_FILE:
        raise BadFile(
            path,
            f"it holds {len(found.queries):,} queries, over the limit of {MAX_QUERIES_PER_FILE:,}",
            "Split it into several files.",
        )
    return found


def _in_spreadsheet(tree: Tree, path: str, expected: bool) -> QueryFile | None:
    from skillguard.subjects.queries.shapes import queries_in
    from skillguard.subjects.queries.spreadsheet import spreadsheet

    document = spreadsheet(tree.read_bytes(path), path)
    if document.value is None:
        return QueryFile(path, (), foreign=True) if expected else None
    return queries_in(document, expected)


def _cut_by_comments(file: QueryFile, lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """A comment that is meant as one has a space and a word after its `#`."""
    for query in file.queries:
        for number, line in enumerate(lines[query.line - 1 : query.line + 5], query.line):
            before, found, rest = line.partition(f" {query.text} ")
            if found and before.rstrip().endswith((":", "-")) and _CUT.match(rest):
                yield number, query.text, rest.strip()
                break


def _document(text: str, path: str) -> Document:
    from skillguard.files.documents import parse_document

    if path.lower().endswith(".jsonl"):
        return _json_lines(text, path)
    if path.lower().endswith((".ts", ".js")):
        from skillguard.subjects.queries.scripts import jest_arrays

        return jest_arrays(text, path)
    return parse_document(text, path)


def _json_lines(text: str, path: str) -> Document:
    from skillguard.files.documents import load_json

    entries: list[object] = []
    lines: dict[Address, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            lines[(len(entries),)] = number
            try:
                entries.append(load_json(line, path).value)
            except BadFile as problem:
                raise BadFile(path, problem.cause, problem.remedy, number) from None
    return Document(path, entries, lines)
