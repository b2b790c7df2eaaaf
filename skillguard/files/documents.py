"""Users' JSON and YAML data files, with line numbers and within the limits."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from skillguard.core.document import Address, Document
from skillguard.core.limits import MAX_NESTING
from skillguard.core.problems import BadFile
from skillguard.files.encoding import refuse_lfs_pointer
from skillguard.files.tree import Tree

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},]|[^\s"\[\]{},:]++')


def read_document(tree: Tree, path: str) -> Document:
    return parse_document(tree.read_text(path), path)


def parse_document(text: str, path: str) -> Document:
    """JSON when the name ends in .json, YAML otherwise."""
    refuse_lfs_pointer(text, path)
    if path.lower().endswith(".json"):
        return load_json(text, path)
    from skillguard.files.yaml_document import load_yaml

    return load_yaml(text, path)


def load_json(text: str, path: str) -> Document:
    too_deep = BadFile(path, f"it nests over {MAX_NESTING} levels deep", "Flatten it.")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise BadFile(path, *_explain(error), error.lineno) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise BadFile(path, "it holds a number too long to read", "Put it in quotes.") from None
    if _nests_too_deep(value):
        raise too_deep
    return Document(path, value, _JsonLines(text))


def _explain(error: json.JSONDecodeError) -> tuple[str, str]:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "the file is empty", "Add its content, or delete it."
    if "trailing comma" in error.msg or (before.endswith(",") and rest[:1] in ("]", "}")):
        return "a comma follows the last item, which JSON does not allow", "Delete the comma."
    if rest.startswith(("//", "/*", "#")):
        return "it holds a comment, which JSON does not allow", "Delete the comment."
    if rest.startswith("```"):
        return "the JSON is inside a Markdown code fence", "Delete the lines of backticks."
    if rest.startswith("\xa0"):
        return "a no-break space stands between its items", "Replace it with a plain space."
    if not rest.strip():
        return "the JSON is cut off", "Restore the end of the file."
    return (
        f"the JSON is not well formed at column {error.colno}: {error.msg.removesuffix(' at')}",
        "Check the commas, brackets and straight double quotes there.",
    )


def _nests_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return bool(level)


class _JsonLines(Mapping[Address, int]):
    """Line numbers of well-formed JSON, worked out when the first one is asked for."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lines(self) -> dict[Address, int]:
        lines: dict[Address, int] = {}
        trail: list[str | int] = []
        line, counted, wants_key = 1, 0, False
        for match in _TOKEN.finditer(self._text):
            token = match[0]
            line += self._text.count("\n", counted, match.start())
            counted = match.start()
            if token in "]}":
                trail.pop()
                wants_key = False
            elif token == ",":
                if isinstance(trail[-1], int):
                    trail[-1] += 1
                else:
                    wants_key = True
            else:
                if wants_key:
                    trail[-1] = json.loads(token) if "\\" in token else token[1:-1]
                lines.setdefault(tuple(trail), line)
                wants_key = token == "{"
                if token in "[{":
                    trail.append("" if wants_key else 0)
        return lines

    def __getitem__(self, address: Address) -> int:
        return self._lines[address]

    def __iter__(self) -> Iterator[Address]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)
