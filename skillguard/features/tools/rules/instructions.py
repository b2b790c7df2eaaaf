"""A system prompt as sentences, each with the tools that it names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from skillguard.features.tools.rubric.outline import sentences
from skillguard.features.tools.rubric.vocabulary import meaning, mentions
from skillguard.subjects.tools.model import Tool
from skillguard.text.markdown import scan

FORBIDS = re.compile(r"(?i)\b(?:never|do not|don't|must not|should not|avoid)\b")
_LONGEST_SENTENCE = 1000
_DIRECTS = re.compile(r"(?i)\b(?:use|using|call|calling|invoke|run|prefer|try|start with)\b")
_PASSED_OVER = re.compile(
    r"(?i)\b(?:instead of|rather than|over|not) (?:the )?[`*]{0,2}([\w.-]*\w)[`*]{0,2}"
)
_INSTRUCTION_WORDS = meaning(
    "use call invoke run always never prefer try first tool user need want ask question request "
    "must anything support handle work task start begin avoid primary default"
)


class Instruction(NamedTuple):
    text: str
    """The whole sentence, for quoting."""
    line: int
    tools: tuple[Tool, ...]
    without_names: str
    """What it says of them."""

    @property
    def forbids(self) -> bool:
        return bool(FORBIDS.search(self.without_names))

    @property
    def directs(self) -> bool:
        return bool(_DIRECTS.search(self.without_names)) and not self.forbids


def subject(text: str) -> set[str]:
    """What a sentence is about, apart from the words that any instruction has."""
    return meaning(text) - _INSTRUCTION_WORDS


def instructions(text: str, tools: Sequence[Tool]) -> list[Instruction]:
    by_name = {tool.name: tool for tool in tools}
    return [_read(sentence, sentence, line, by_name) for line, sentence in _sentences(text)]


def about_one_tool(instruction: Instruction) -> Iterator[Instruction]:
    """The parts of a sentence of which it is certain which tool they are about."""
    if len(instruction.tools) == 1:
        yield instruction
        return
    text, line = instruction.text, instruction.line
    by_name = {tool.name: tool for tool in instruction.tools}
    for clause in re.split(r";|, (?:but|and) (?=use|call|never|do not)", text):
        part = _read(text, clause, line, by_name)
        rival = next((m for m in _PASSED_OVER.finditer(clause) if m[1] in by_name), None)
        if rival and len(part.tools) == 2 and part.directs:
            part = _read(text, clause.replace(rival[0], ""), line, by_name)
            yield Instruction(text, line, (by_name[rival[1]],), f"avoid {part.without_names}")
        if len(part.tools) == 1:
            yield part


def _read(sentence: str, clause: str, line: int, by_name: Mapping[str, Tool]) -> Instruction:
    names = sorted(mentions(clause) & by_name.keys())
    for name in sorted(names, key=len, reverse=True):
        clause = re.sub(rf"\b(?:mcp__[\w-]{{1,60}}__)?{re.escape(name)}\b", " ", clause)
    return Instruction(sentence, line, tuple(by_name[name] for name in names), clause)


def _sentences(text: str) -> Iterator[tuple[int, str]]:
    outline = scan(text, 1)
    paragraphs: list[tuple[int, list[str]]] = []
    follows, offset = False, 0
    for number, line in enumerate(text.split("\n"), 1):
        fenced, offset = outline.fence_at(offset), offset + len(line) + 1
        line = "" if fenced else line.strip()
        item = re.match(r"(?:[-*+>#|]+|\d+[.)])\s+", line)
        if line and follows and not item:
            paragraphs[-1][1].append(line)
        elif line:
            paragraphs.append((number, [line[item.end() :] if item else line]))
        follows = bool(line) and not line.endswith((".", "!", "?")) and not line.startswith("#")
    for number, lines in paragraphs:
        yield from (
            (number, sentence[:_LONGEST_SENTENCE]) for sentence in sentences(" ".join(lines))
        )
