"""Queries kept in a Jest test, as `shouldTriggerPrompts` and `shouldNotTriggerPrompts`."""

import re

from skillguard.core.document import Address, Document

_ARRAY = re.compile(r"\b(should(?:Not)?TriggerPrompts)\b[^=\n]{0,40}=\s{0,9}\[")
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+|\]|(["'`])((?:(?!\1)[^\\]|\\.)*+)\1?""", re.DOTALL
)


def jest_arrays(text: str, path: str) -> Document:
    """The arrays' string literals, as if the file were data. Nothing in it is run."""
    arrays: dict[str, list[str]] = {}
    lines: dict[Address, int] = {}
    position, line, counted = 0, 1, 0
    while array := _ARRAY.search(text, position):
        prompts = arrays.setdefault(array[1], [])
        position = array.end()
        for token in _TOKEN.finditer(text, position):
            position = token.end()
            if token[0] == "]":
                break
            if token[1]:
                line += text.count("\n", counted, token.start())
                counted = token.start()
                lines[array[1], len(prompts)] = line
                prompts.append(re.sub(r"\\(.)", _unescaped, token[2]))
    return Document(path, arrays, lines)


def _unescaped(escape: re.Match[str]) -> str:
    return {"n": "\n", "t": "\t"}.get(escape[1], escape[1])
