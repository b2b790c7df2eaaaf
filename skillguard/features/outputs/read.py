"""Responses kept as files: a skill's `evals/outputs/`, and skill-creator's workspaces."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from skillguard.core.problems import BadFile
from skillguard.features.outputs.model import Part, Response
from skillguard.files.documents import load_json
from skillguard.files.encoding import decode, detect_encoding
from skillguard.files.tree import Tree
from skillguard.subjects.traces.fields import text_of

_PROSE = ("", ".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".out")
_BINARY = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".docx", ".xlsx", ".pptx", ".zip")
_NOT_OUTPUT = ("transcript.md", "user_notes.md", "metrics.json", "timing.json", "grading.json")
_RESPONSE_KEYS = ("response", "output", "answer", "completion")
_PROMPT_KEYS = ("prompt", "query", "input")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_HEADER = re.compile(r"---\n(?=(?:\w+:.*\n){0,8}?(?:prompt|query):)(.*\n){1,200}?---(?:\n|\Z)")


def is_response_file(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return not name.startswith(".") and name not in ("readme.md", "thumbs.db", *_NOT_OUTPUT)


def read_responses(tree: Tree, path: str) -> list[Response]:
    """One for a text file, one for each entry of JSON or JSON Lines, none for a picture."""
    suffix = posixpath.splitext(path)[1].lower()
    text = _text(tree, path)
    if text is None:
        return []
    if suffix in (".json", ".jsonl") and text.strip():
        by_line = suffix == ".jsonl" and not text.lstrip().startswith("[")
        rows = list(_rows(path, text) if by_line else _entries(path, text))
        if any(_member(row, _RESPONSE_KEYS) is not None for _, row in rows):
            return [_entry(path, line, row, number) for number, (line, row) in enumerate(rows, 1)]
        if suffix == ".jsonl":
            raise _no_response(path, 1)
    header = match[0] if (match := _HEADER.match(text)) else ""
    body = "\n" * header.count("\n") + text[len(header) :]
    return [Response("file", (Part(path, body, is_code=suffix not in _PROSE),), prompt=header)]


def read_workspace_run(tree: Tree, paths: Sequence[str]) -> list[Response]:
    """All that one run left in its `outputs/`, as one response."""
    parts, unread = [], False
    for path in filter(is_workspace_output, paths):
        text = _text(tree, path)
        unread = unread or text is None
        if text is not None:
            parts.append(
                Part(path, text, is_code=posixpath.splitext(path)[1].lower() not in _PROSE)
            )
    parts.sort(key=lambda part: part.is_code)
    if not parts:
        return []
    partly = unread or parts[0].is_code
    reason = "part of the run's output is not text that was kept" if partly else ""
    return [Response("workspace", tuple(parts), incomplete=reason)]


def is_workspace_output(path: str) -> bool:
    return is_response_file(path) or posixpath.basename(path).lower() == "readme.md"


def _text(tree: Tree, path: str) -> str | None:
    if path.lower().endswith(_BINARY):
        return None
    data = tree.read_bytes(path)
    if b"\0" in data[:8000] and detect_encoding(data[:4]) == "utf-8-sig":
        return None
    return _COLOUR.sub("", decode(data, path))


def _entries(path: str, text: str) -> Iterator[tuple[int, Any]]:
    document = load_json(text, path)
    value = document.value
    address: tuple[str, ...] = ()
    if isinstance(value, dict):
        key = next((key for key in value if str(key).lower() in ("responses", "outputs")), None)
        value, address = (value[key], (key,)) if key else (value, ())
    if isinstance(value, list):
        yield from ((document.line(*address, index), row) for index, row in enumerate(value))
    else:
        yield 1, value


def _rows(path: str, text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError):
            remedy = 'Write one object a line, such as {"prompt": "…", "response": "…"}.'
            raise BadFile(path, "this line is not valid JSON", remedy, number) from None


def _member(row: object, names: Sequence[str]) -> str | None:
    members = {str(key).lower().strip(): row[key] for key in row} if isinstance(row, dict) else {}
    return next((text_of(members[name]) for name in names if name in members), None)


def _entry(path: str, line: int, row: object, number: int) -> Response:
    text = _member(row, _RESPONSE_KEYS)
    if text is None:
        raise _no_response(path, line)
    part = Part(path, _COLOUR.sub("", text).replace("\r\n", "\n"), line)
    return Response("file", (part,), f"response {number}", _member(row, _PROMPT_KEYS) or "")


def _no_response(path: str, line: int) -> BadFile:
    remedy = "Put its text under `response`. A trace belongs in evals/traces/."
    return BadFile(path, "this entry has no `response`", remedy, line)
