"""Which keys of a server's own records it hands to the SDK as a tool's name and schema."""

import re
from contextlib import suppress
from typing import NamedTuple

from skillguard.core.problems import BadFile
from skillguard.files.tree import Tree
from skillguard.subjects.source.files import SCRIPT_SUFFIXES, is_left_out, read_source

SCHEMA_WORD = re.compile(r"(?i)(?!out|response|result)\w*(?:schema|param|arg|input|shape)\w*")
_HANDS_OVER = re.compile(r"(?:registerTool|\.tool)\(\s*(\w+)\.(\w+),|\bname: (\w*ool)\.(\w+),")
_REACH = 400


class Keys(NamedTuple):
    name: str
    schema: str


def handed_over(tree: Tree) -> list[Keys]:
    """From `registerTool(each.id, { inputSchema: each.params })` and its like."""
    found = set()
    for path in (p for p in tree.files if p.endswith(SCRIPT_SUFFIXES) and not is_left_out(p)):
        with suppress(BadFile):
            text = read_source(tree, path).text
            for call in _HANDS_OVER.finditer(text) if "ool" in text else ():
                record, name = call[1] or call[3], call[2] or call[4]
                rest = text[call.end() : call.end() + _REACH]
                if call[1] or "inputSchema" in rest:
                    used = re.findall(rf"\b{record}\.(\w+)", rest)
                    found |= {Keys(name, key) for key in used if SCHEMA_WORD.fullmatch(key)}
    return sorted(found)
