"""Splits a SKILL.md into frontmatter and body, noting what a client would trip over."""

import re
from typing import NamedTuple

from skillguard.core.document import Address, Document
from skillguard.core.problems import BadFile
from skillguard.core.skill import Fault
from skillguard.files.plain_yaml import read_plain_yaml

_DELIMITER = r"(?m)^---[ \t]*(?:\n|\Z)"
_FIELD = r"([\w-]+):(?:[ \t]+(.*))?"


class Split(NamedTuple):
    frontmatter: Document
    body_start: int
    faults: list[Fault]


def split_frontmatter(text: str, path: str) -> Split:
    nothing = Document(path, {}, {})
    delimiters = re.finditer(_DELIMITER, text)
    opening, closing = next(delimiters, None), next(delimiters, None)
    if opening is None:
        return Split(nothing, 0, [Fault("missing", 1)])
    block = text[opening.end() : closing.start() if closing else None]
    opening_line = text.count("\n", 0, opening.start()) + 1
    faults = []
    if opening.start():
        # Further down, dashes are only frontmatter if they enclose a skill's fields.
        in_example = "```" in text[: opening.start()]
        if in_example or not closing or not re.search(r"(?m)^(?:name|description):", block):
            return Split(nothing, 0, [Fault("missing", 1)])
        faults.append(Fault("misplaced", 1, str(opening_line)))
    if closing is None:
        return Split(_read_tolerantly(block, path, 2), opening.end(), [Fault("unclosed", 1)])
    return Split(_parse(block, path, opening_line + 1, faults), closing.end(), faults)


def _parse(block: str, path: str, first_line: int, faults: list[Fault]) -> Document:
    if plain := read_plain_yaml(block, path, first_line):
        return plain
    from skillguard.files.yaml_document import parse_yaml

    try:
        document, repeated_keys, plain_scalars = parse_yaml(block, path, first_line)
    except BadFile as problem:
        faults.append(Fault("yaml", problem.line or first_line, problem.cause, problem.remedy))
        return _read_tolerantly(block, path, first_line)
    if not isinstance(document.value, dict):
        if document.value is not None:
            cause = "it is not a set of `key: value` lines"
            remedy = "Write each field as `key: value`, with a space after the colon."
            faults.append(Fault("yaml", first_line, cause, remedy))
        return Document(path, {}, {})
    faults += [Fault("duplicate-key", line, key) for key, line, _ in repeated_keys]
    if "#" in block:
        lines = block.split("\n")
        for address, scalar in plain_scalars.items():
            row = scalar.end_line - first_line
            rest = lines[row][scalar.end_column :] if row < len(lines) else ""
            if rest.lstrip().startswith("#"):
                faults.append(Fault("comment", scalar.end_line, ".".join(map(str, address)), rest))
    return document


def _read_tolerantly(block: str, path: str, first_line: int) -> Document:
    """Field by field, as the forgiving clients do, so that the skill can still be measured."""
    from skillguard.files.yaml_document import parse_yaml

    fields: dict[str, object] = {}
    lines: dict[Address, int] = {}
    line = first_line
    for chunk in re.split(r"(?m)^(?=[\w-]+:)", block):
        if field := re.match(_FIELD, chunk):
            try:
                document = parse_yaml(chunk, path, line).document
            except BadFile:
                document = Document(path, None, {})
            if isinstance(document.value, dict):
                fields.update(document.value)
                lines.update(document.lines)
            else:
                value = " ".join(chunk[field.end(1) + 1 :].split())
                fields[field[1]] = value.lstrip("|>- ").strip("\"'")
                lines[(field[1],)] = line
        line += chunk.count("\n")
    return Document(path, fields, lines)
