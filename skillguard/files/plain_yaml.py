"""Most frontmatter is one `key: text` to a line. Importing PyYAML for that would add a fifth to a
hook's time, so such lines are read here; anything else, and every fault, is left to the parser."""

from typing import Any

from skillguard.core.document import Address, Document

# What could make an unquoted value anything other than text.
_SPECIAL_STARTS = frozenset("-?:,[]{}#&*!|>%@`~+.0123456789")
_SPECIAL_WORDS = frozenset({"true", "false", "null"})
_KEY_MARKS = str.maketrans("-_", "aa")


def read_plain_yaml(text: str, path: str, first_line: int) -> Document | None:
    """Top-level fields and one level of nested ones, or None if the text holds anything more."""
    fields: dict[str, Any] = {}
    lines: dict[Address, int] = {(): first_line}
    parent = None
    for number, line in _unwrapped(text, first_line):
        is_nested = line.startswith("  ") and parent is not None
        key, colon, rest = (line[2:] if is_nested else line).partition(":")
        is_key = (
            colon and key[:1].isalpha() and key.translate(_KEY_MARKS).isalnum() and len(key) < 99
        )
        if not is_key or rest[:1] not in ("", " ") or not line.isprintable():
            return None
        value = _text(rest.strip(" "))
        if value is None and (rest or is_nested):
            return None
        address: Address = (parent, key) if is_nested and parent else (key,)
        if address in lines:
            return None
        lines[address] = number
        if is_nested and parent:
            fields[parent] = fields[parent] or {}
            fields[parent][key] = value
        else:
            fields[key] = value
            parent = key if value is None else None
    return Document(path, fields, lines)


def _unwrapped(text: str, first_line: int) -> list[tuple[int, str]]:
    """The numbered lines, with each value that is wrapped over several on its first."""
    lines: list[tuple[int, str]] = []
    margin = None  # Of the last line, if it has a value.
    for number, line in enumerate(text.removesuffix("\n").split("\n"), first_line):
        words = line.lstrip(" ")
        indent = len(line) - len(words)
        if margin is not None and indent > margin and words:
            lines[-1] = lines[-1][0], f"{lines[-1][1].rstrip(' ')} {words}"
        else:
            lines.append((number, line))
            margin = indent if words.partition(": ")[2].strip(" ") else None
    return lines


def _text(value: str) -> str | None:
    if value[:1] in ("'", '"'):
        inner = value[1:-1]
        is_simple = len(value) > 1 and value[-1] == value[0] and value[0] not in inner
        return inner if is_simple and "\\" not in inner else None
    if value.count(".") == 2 and all(map(str.isdigit, value.split("."))):
        return value  # A version such as 1.0.0 is no number.
    if not value or value[0] in _SPECIAL_STARTS or value.lower() in _SPECIAL_WORDS:
        return None
    return None if ": " in value or " #" in value or value.endswith(":") else value
