"""Finds where a system prompt and a tool's definition plainly disagree."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillguard.features.tools.rubric.outline import statements
from skillguard.features.tools.rubric.vocabulary import meaning, mentions, spelt_out
from skillguard.features.tools.rules.assumptions import is_mistaken
from skillguard.features.tools.rules.instructions import (
    FORBIDS,
    Instruction,
    about_one_tool,
    subject,
)
from skillguard.subjects.tools.model import Tool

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
_EXCEPTION = re.compile(
    r"(?i)\b(?:unless|except|without|until|otherwise|only|instead|twice|than)\b"
)
_UNIVERSAL = re.compile(r"(?i)\b(?:all|any|every|whatever)\b((?: [\w-]+){1,4})")
_ONLY = re.compile(r"(?i)\b(?:only|limited to|restricted to)\b")
_FIRST = re.compile(
    r"(?i)\bfirst\b(?! \d| time| page| result)|\bbefore (?:any|all|every|using any|calling any)\b"
    r"|\b(?:start|begin) (?:with|by)\b"
)
_CLAIMS_ALL = re.compile(r"(?i)\b(?:always|prefer|primary|preferred|default tool)\b")
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|after|then)\b")
_RETURNS = re.compile(r"(?i)\b(?:returns?|returned|gives|includes?|provides?|result|response)\b")
_PASSES = re.compile(
    r"(?i)[`'\"](\w+)[`'\"] (?:parameter|argument|option|flag)"
    r"|\b(\w{1,40}_\w{1,40}) (?:parameter|argument)"
    r"|\b(?:pass|set|with|passing|setting) `?(\w+) ?=|\b(?:pass|passing) (?:the )?`(\w+)`"
)
_PLACE = re.compile(r"(?i)\b(?:in|inside|within|under|from)\b")
_CONSENT = r"(?:ask\w*|confirm\w*|approval|permission|consent)\b"
_NEEDS_CONSENT = re.compile(
    rf"(?i)\b(?:always|must|requires?|only (?:after|with)) (?:\w+ ){{0,3}}{_CONSENT}"
    rf"|^(?:ask|confirm)\b.{{0,80}}\b(?:before|first)\b"
)
_OF_THE_USER = re.compile(r"(?i)\b(?:user|customer|human|confirm)")
_WITHOUT_CONSENT = re.compile(
    rf"(?i)\b(?:without|no need (?:to|for)|skip) (?:\w+ ){{0,2}}{_CONSENT}"
)
_NEVER_ASKS = re.compile(
    r"(?i)\b(?:never|do not|don't) (?:ask|wait)\b.{0,30}(?:confirm|approv|permiss)"
)
_READS_ONLY = re.compile(
    r"(?i)(?<!not )\bread-only\b(?! mode)|\b(?:cannot|does not) modify (?:any|data)"
)
_WRITES = re.compile(
    r"(?i)\b(?:use|call)[\s`*]+(?:the[\s`*]+tool )?to "
    r"(?:update|modify|delete|insert|write|edit|change|remove)\b"
)
_WHENEVER = re.compile(r"(?i)\b(?:always|every|all|any|everything)\b")
_ANY_TURN = subject("message turn response reply answer query conversation time")
_ONLY_WHEN = re.compile(
    r"(?i)\bonly (?:use|call) (?:this|it)\b|\b(?:use|call) (?:this|it)(?: tool)? only\b"
)


class Conflict(NamedTuple):
    kind: str
    instruction: str
    line: int
    tool: Tool
    against: str
    verb: str = "says"


def find_conflicts(found: Sequence[Instruction], tools: Sequence[Tool]) -> Iterator[Conflict]:
    said = {tool.name: [each.text for each in statements(tool.description)] for tool in tools}
    claims = [
        (tool, text)
        for tool in tools
        for text in said[tool.name]
        if (_FIRST.search(text) or _CLAIMS_ALL.search(text)) and _speaks_of_itself(text, tool, said)
    ]
    for instruction in (part for each in found for part in about_one_tool(each)):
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


def _covers(instruction: Instruction, clause: str) -> bool:
    """Whether the instruction is about one of the things that the clause lists."""
    said = instruction.without_names
    # To delete files in a directory is not to delete a directory.
    action, *place = _PLACE.split(said, maxsplit=1)
    has_object = place and len(subject(action)) > 2 and not _PLACE.search(clause)
    about = subject(action if has_object else said)
    own = meaning(spelt_out(instruction.tools[0].name))
    for item in re.split(r",| or | and ", clause):
        wanted = subject(item)
        shared = wanted & about
        if shared - own and 3 * len(shared | (wanted & own)) >= 2 * len(wanted):
            return True
    return False


def _contradicts(instruction: Instruction, text: str) -> bool:
    if _waives_consent(instruction) and _NEEDS_CONSENT.search(text) and _OF_THE_USER.search(text):
        return True
    if (
        instruction.directs
        and _WRITES.search(instruction.without_names)
        and _READS_ONLY.search(text)
    ):
        return True
    if instruction.directs and not _LEAVES_OUT.search(text):
        return any(_covers(instruction, match[1]) for match in _RULES_OUT.finditer(text))
    if (
        not instruction.forbids
        or _EXCEPTION.search(instruction.without_names)
        or FORBIDS.search(text)
    ):
        return False
    invited = _INVITES.search(text)
    outright = not subject(instruction.without_names) and (invited or _CLAIMS_ALL.search(text))
    return bool(invited and _covers(instruction, invited[1])) or bool(outright)


def _waives_consent(instruction: Instruction) -> bool:
    waiver = _NEVER_ASKS if instruction.forbids else _WITHOUT_CONSENT
    return bool(waiver.search(instruction.without_names))


def _assumes(instruction: Instruction, text: str) -> bool:
    if instruction.forbids or _RULES_OUT.search(instruction.without_names):
        return False
    omitted = _LEAVES_OUT.search(text)
    expects = instruction.directs or _RETURNS.search(instruction.without_names)
    if omitted and expects and _covers(instruction, omitted[1]):
        return True
    tool = instruction.tools[0]
    definition = f"{tool.description} {tool.input_schema}"
    return is_mistaken(instruction.without_names, text, definition)


def _overreaches(instruction: Instruction, text: str) -> bool:
    said = instruction.without_names
    is_blanket = instruction.directs and _WHENEVER.search(said) and not _CONDITION.search(said)
    if is_blanket and _ONLY_WHEN.search(text) and subject(said) <= _ANY_TURN:
        return True
    everything = _UNIVERSAL.search(instruction.without_names)
    if not (instruction.directs and everything and _ONLY.search(text)):
        return False
    if _EXCEPTION.search(instruction.without_names) or _FIRST.search(instruction.without_names):
        return False
    claimed, accepted = subject(everything[1]), subject(text) | set(re.findall(r"\bUS\b", text))
    narrower = accepted - subject(said) - set(said.split())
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
    return bool(is_advice) and not names_another and not FORBIDS.search(text)


def _rival_for_first(instruction: Instruction, claims: list[tuple[Tool, str]]) -> Conflict | None:
    if not instruction.directs or _EXCEPTION.search(instruction.without_names):
        return None
    about = subject(instruction.without_names)
    for tool, text in claims:
        if tool.name == instruction.tools[0].name:
            continue
        theirs = subject(text)
        both_first = _FIRST.search(instruction.without_names) and _FIRST.search(text)
        insists = _FIRST.search(instruction.without_names) or _CLAIMS_ALL.search(
            instruction.without_names
        )
        same_case = about and theirs and 2 * len(about & theirs) > min(len(about), len(theirs))
        in_any_case = not (about and theirs) and not _CONDITION.search(
            instruction.without_names + text
        )
        if (insists and same_case) or (both_first and in_any_case):
            return Conflict("precedence", instruction.text, instruction.line, tool, text)
    return None
