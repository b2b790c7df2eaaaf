"""The text of string literals."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from skillguard.subjects.source.files import children, text_of
from skillguard.subjects.source.values import concatenate, dedent, edited

if TYPE_CHECKING:
    from tree_sitter import Node

STRINGS = (
    "interpreted_string_literal",
    "raw_string_literal",
    "string_literal",
    "verbatim_string_literal",
    "interpolated_string_expression",
)
_ESCAPE = re.compile(r"(?s)\\(?:u\{(\w+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r?\n\s*)|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "", "s": " "}


def string_value(node: Node, evaluate: Callable[[Node], Any]) -> Any:
    text = text_of(node).replace("\r\n", "\n")
    if node.type == "interpolated_string_expression":
        return _interpolated(node, text, evaluate)
    if text.startswith('"""'):
        block = _block(text.strip('"'))
        return block if node.type == "raw_string_literal" else _unescaped(block)
    inner = text[1:-1] if text[:1] == "`" else text[text.find('"') + 1 : text.rfind('"')]
    if text[:1] == "@":
        return inner.replace('""', '"')
    return inner if node.type == "raw_string_literal" else _unescaped(inner)


def _interpolated(node: Node, text: str, evaluate: Callable[[Node], Any]) -> Any:
    opening = text[: text.find('"') + 3]
    pieces = []
    for part in children(node):
        if part.type == "interpolation":
            inner = (each for each in children(part) if not each.type.startswith("interpolation"))
            pieces += [evaluate(each) for each in inner][:1]
        elif part.type in ("string_content", "escape_sequence"):
            piece = text_of(part).replace("\r\n", "\n")
            if not opening.endswith('"""'):
                piece = piece.replace("{{", "{").replace("}}", "}")
                piece = piece.replace('""', '"') if "@" in opening[:2] else _unescaped(piece)
            pieces.append(piece)
    whole = concatenate(pieces)
    return edited(whole, _block) if isinstance(whole, str) and opening.endswith('"""') else whole


def _block(text: str) -> str:
    return dedent(text.removeprefix("\n")).rstrip("\n")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    if digits := escape[1] or escape[2] or escape[3]:
        code = int(digits, 16) if re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) else 0xD800
        return chr(code) if code < 0xD800 or 0xE000 <= code <= 0x10FFFF else ""
    return "" if escape[4] else _ESCAPED.get(escape[5], escape[5])
