"""Finds where a system prompt and a tool's definition plainly disagree."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillguard.model.tool import Tool
from skillguard.text.markdown import scan
from skillguard.text.rubric.outline import sentences, statements
from skillguard.text.rubric.vocabulary import meaning, mentions, spelt_out

_LONGEST_SENTENCE = 1000
_FORBIDS = re.compile(r"(?i)\b(?:never|do not|don't|must not|should not|avoid)\b")
_DIRECTS = re.compile(r"(?i)\b(?:use|using|call|calling|invoke|run|prefer|try|start with)\b")
_RULES_OUT = re.compile(
    r"(?i)\b(?:(?:do not|don't|never|should not be|must not be) (?:use|call)\w*|not (?:intended |"
    r"meant |suitable )?for"
    r"|(?:does not|doesn't|cannot|can't|will not|won't|never)(?! be\b))\b([^.;]*)"
)
_LEAVES_OUT = re.compile(
    r"(?i)\b(?:(?:does not|doesn't|never|won't) (?:return|include|contain)s?"
    r"|omits|excludes)\b([^.;]*)"
)
_INVITES = re.compile(r"(?i)\b(?:use|call) (?:this|it)(?: tool)? ((?:for|to|when|if|before)[^.;]*)")
_EXCEPTION = re.compile(r"(?i)\b(?:unless|except|without|until|otherwise|only|instead|twice)\b")
_UNIVERSAL = re.compile(r"(?i)\b(?:all|any|every|whatever)\b((?: [\w-]+){1,4})")
_ONLY = re.compile(r"(?i)\b(?:only|limited to|restricted to)\b")
_FIRST = re.compile(
    r"(?i)\bfirst\b(?! \d| time| page| result)|\bbefore (?:any|all|every|using any|calling any)\b"
    r"|\b(?:start|begin) (?:with|by)\b"
)
_CLAIMS_ALL = re.compile(r"(?i)\b(?:always|prefer|primary|preferred|default tool)\b")
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|after|then)\b")
_CAP = re.compile(
    r"(?i)\b(?:up to|at most|max(?:imum)?(?: of)?|limited to|capped at|no more than|last|past) "
    r"(\d[\d,]{0,12}) ?([a-z]+)"
)
_RETURNS = re.compile(r"(?i)\b(?:returns?|returned|gives|includes?|provides?|result|response)\b")
_PASSES = re.compile(
    r"(?i)[`'\"](\w+)[`'\"] (?:parameter|argument|option|flag)"
    r"|\b(\w{1,40}_\w{1,40}) (?:parameter|argument)"
    r"|\b(?:pass|set|with|passing|setting) `?(\w+) ?=|\b(?:pass|passing) (?:the )?`(\w+)`"
)
_HARMLESS = re.compile(
    r"(?i)\b(?:read-only|reversible|can be (?:undone|restored)|no side effects)\b"
)
_HARMFUL = re.compile(r"(?i)\b(?:permanent(?:ly)?|irreversibl[ey]|cannot be (?:undone|restored))\b")
_INSTRUCTION_WORDS = meaning(
    "use call invoke run always never prefer try first tool user need want ask question request "
    "must anything support handle work task start begin avoid primary default"
)


class Instruction(NamedTuple):
    text: str
    line: int
    tools: tuple[Tool, ...]
    without_names: str

    @property
    def forbids(self) -> bool:
        return bool(_FORBIDS.search(self.text))

    @property
    def directs(self) -> bool:
        return bool(_DIRECTS.search(self.text)) and not self.forbids


class Conflict(NamedTuple):
    kind: str
    instruction: str
    line: int
    tool: Tool
    against: str
    verb: str = "says"


def instructions(text: str, tools: Sequence[Tool]) -> list[Instruction]:
    """The prompt's sentences, each with the tools that it names."""
    by_name = {tool.name: tool for tool in tools}
    found = []
    for line, sentence in _prompt_sentences(text):
        names = sorted(mentions(sentence) & by_name.keys())
        rest = sentence
        for name in sorted(names, key=len, reverse=True):
            rest = re.sub(rf"\b(?:mcp__[\w-]{{1,60}}__)?{re.escape(name)}\b", " ", rest)
        found.append(Instruction(sentence, line, tuple(by_name[name] for name in names), rest))
    return found


def _prompt_sentences(text: str) -> Iterator[tuple[int, str]]:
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


def find_conflicts(found: Sequence[Instruction], tools: Sequence[Tool]) -> Iterator[Conflict]:
    said = {tool.name: [each.text for each in statements(tool.description)] for tool in tools}
    claims = [
        (tool, text)
        for tool in tools
        for text in said[tool.name]
        if (_FIRST.search(text) or _CLAIMS_ALL.search(text)) and _speaks_of_itself(text, tool, said)
    ]
    # With two tools in a sentence, there is no telling which clause is about which.
    for instruction in (each for each in found if len(each.tools) == 1):
        tool = instruction.tools[0]
        clashes = (
            Conflict(kind, instruction.text, instruction.line, tool, text)
            for kind, test in _TESTS
            for text in said[tool.name]
            if test(instruction, text)
        )
        conflict = next(clashes, None) or _unknown_argument(instruction, said)
        if conflict := conflict or _rival_for_first(instruction, claims):
            yield conflict


def _subject(text: str) -> set[str]:
    return meaning(text) - _INSTRUCTION_WORDS


def _covers(instruction: Instruction, clause: str) -> bool:
    """Whether the instruction is about one of the things that the clause lists."""
    about = _subject(instruction.without_names)
    own = meaning(spelt_out(instruction.tools[0].name))
    for item in re.split(r",| or | and ", clause):
        wanted = _subject(item)
        shared = wanted & about
        if shared - own and 3 * len(shared | (wanted & own)) >= 2 * len(wanted):
            return True
    return False


def _contradicts(instruction: Instruction, text: str) -> bool:
    if instruction.directs and not _LEAVES_OUT.search(text):
        return any(_covers(instruction, match[1]) for match in _RULES_OUT.finditer(text))
    if not instruction.forbids or _EXCEPTION.search(instruction.text) or _FORBIDS.search(text):
        return False
    invited = _INVITES.search(text)
    outright = not _subject(instruction.without_names) and _CLAIMS_ALL.search(text)
    return bool(invited and _covers(instruction, invited[1])) or bool(outright)


def _assumes(instruction: Instruction, text: str) -> bool:
    if instruction.forbids or _RULES_OUT.search(instruction.text):
        return False
    if (
        _HARMLESS.search(instruction.text)
        and _HARMFUL.search(text)
        and " not " not in instruction.text
    ):
        return True
    omitted = _LEAVES_OUT.search(text)
    expects = instruction.directs or _RETURNS.search(instruction.text)
    if omitted and expects and _covers(instruction, omitted[1]):
        return True
    caps = {_unit(unit): int(size.replace(",", "")) for size, unit in _CAP.findall(text)}
    return any(
        int(size.replace(",", "")) > caps.get(_unit(unit), float("inf"))
        for size, unit in _CAP.findall(instruction.text)
    )


def _unit(word: str) -> str:
    return word.lower().removesuffix("s")


def _overreaches(instruction: Instruction, text: str) -> bool:
    everything = _UNIVERSAL.search(instruction.without_names)
    if not (instruction.directs and everything and _ONLY.search(text)):
        return False
    if _EXCEPTION.search(instruction.text) or _FIRST.search(instruction.text):
        return False
    claimed, accepted = _subject(everything[1]), _subject(text)
    narrower = accepted - _subject(instruction.text)
    return bool(claimed & accepted) and len(narrower) >= len(accepted) / 2


_TESTS = (("contradiction", _contradicts), ("assumption", _assumes), ("overlap", _overreaches))


def _unknown_argument(instruction: Instruction, said: dict[str, list[str]]) -> Conflict | None:
    tool = instruction.tools[0]
    if tool.input_schema is None or "input_schema" in tool.unknown or instruction.forbids:
        return None
    declared = str(tool.input_schema)
    for match in _PASSES.finditer(instruction.text):
        name = next(filter(None, match.groups()))
        if f"'{name}'" not in declared and name not in said:
            takes = ", ".join(each.name for each in tool.parameters) or "nothing"
            return Conflict("assumption", instruction.text, instruction.line, tool, takes, "takes")
    return None


def _speaks_of_itself(text: str, tool: Tool, said: dict[str, list[str]]) -> bool:
    names_another = (mentions(text) & said.keys()) - {tool.name}
    is_advice = re.search(
        r"(?i)\b(?:use|call|run|prefer)\w* (?:this|it)\b|be (?:called|used)|primary tool", text
    )
    return bool(is_advice) and not names_another and not _FORBIDS.search(text)


def _rival_for_first(instruction: Instruction, claims: list[tuple[Tool, str]]) -> Conflict | None:
    if not instruction.directs or _EXCEPTION.search(instruction.text):
        return None
    about = _subject(instruction.without_names)
    for tool, text in claims:
        if tool.name == instruction.tools[0].name:
            continue
        theirs = _subject(text)
        both_first = _FIRST.search(instruction.text) and _FIRST.search(text)
        insists = _FIRST.search(instruction.text) or _CLAIMS_ALL.search(instruction.text)
        same_case = about and theirs and 2 * len(about & theirs) > min(len(about), len(theirs))
        in_any_case = not (about and theirs) and not _CONDITION.search(instruction.text + text)
        if (insists and same_case) or (both_first and in_any_case):
            return Conflict("precedence", instruction.text, instruction.line, tool, text)
    return None
