"""What the headings and labels above a block say about it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from skillguard.subjects.constraints.blocks import Block
from skillguard.subjects.constraints.grammar import BRANCH, read_instruction, sentences, unmarked

Role = Literal["background", "routing", "must-do", "must-not", "optional", "none"]


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    (
        "routing",
        _pattern(
            r"when (?:not )?to (?:use|apply|invoke|activate)(?: (?:this|the) skill| this| it)?$|"
            r"(?:(?:do not|don't) )?use (?:this skill|(?:this |it )?(?:when|for)$)|"
            r"triggers?(?: phrases)?$|"
            r"use cases$"
        ),
    ),
    (
        "must-not",
        _pattern(
            r"(?:you )?(?:must[ -]not(?: do)?|must never|never(?: do(?: this)?)?|do not(?: do)?|"
            r"don'?ts?|avoid|(?:what|things) (?:not to do|to avoid)|(?:forbidden|"
            r"prohibited)(?: \w+)?|"
            r"red flags\b.{0,40})$"
        ),
    ),
    ("must-do", _pattern(r"(?:you )?(?:must(?:[ -]do)?|always(?: do)?|do'?s?|mandatory)$")),
    (
        "must-not",
        _pattern(r".{0,200}\b(?:never|do not|don't|avoid) (?:\w+ )?(?:them|these|the following)$"),
    ),
    ("optional", _pattern(r"optional\b|.*(?:\(optional\)|\bconsiderations?|\bconsider|\bideas)$")),
    (
        "background",
        _pattern(
            r"(?:(?:\w+[ -]){0,2}examples?|samples?|e\.g|why|benefits?|advantages?|challenges?|"
            r"background|motivation|rationale|history|references|resources|see also|"
            r"further reading|related|learn more|table of contents|contents|licen[cs]e|changelog|"
            r"(?:key |core )?(?:features|capabilities|concepts)|pros|cons|bad|wrong|incorrect|"
            r"anti-?patterns?|(?:common )?rationali[sz]ations?|excuses?|real-world|"
            r"what (?:it|this \w+) does)\b"
        ),
    ),
)
_PROCEDURE = _pattern(
    r"\b(?:steps?|workflows?|process|procedure|phase|instructions|how to|usage|quick ?start|flow|"
    r"checklist|running)\b|^\d+[.)] "
)
_TROUBLE = _pattern(r"troubleshoot|common (?:issues|problems|errors)|failure modes|known issues")
_PROBLEM = _pattern(r"(?:issue|problem|error|symptom)(?: \d+)?: ?")
_OCCASION = _pattern(r"(?:before|after|for|on|during|while|once|unless)\b")


class Context(NamedTuple):
    role: Role = "none"
    condition: str = ""
    procedural: bool = False


def context_of(block: Block) -> Context:
    leads = [title_of(last_sentence(lead)) for lead in block.leads]
    # The first heading is usually the skill's own title, which may be any words at all.
    headings = [title_of(title) for title in block.headings[len(block.headings) > 1 :]]
    if block.headings[:1] and len(block.headings) > 1 and role_of(block.headings[0]) == "routing":
        headings.insert(0, title_of(block.headings[0]))
    if leads[-1:] == ["For example"] and BRANCH.match(block.text):
        leads.pop()  # Cases of a rule, not a sample of output.
    roles = [role for title in (*headings, *leads) if (role := role_of(title)) != "none"]
    role = roles[-1] if roles else "none"
    if roles[:1] == ["routing"] and role in ("must-do", "must-not"):
        role = "routing"
    if role in ("must-do", "must-not") and role_of((leads or headings)[-1]) != role:
        role = "none"
    procedural = any(_PROCEDURE.search(title) for title in block.headings[-2:])
    return Context(role, _condition(block, headings, leads), procedural)


def role_of(title: str) -> Role:
    return next((role for role, pattern in _ROLES if pattern.match(title)), "none")


def _condition(block: Block, headings: list[str], leads: list[str]) -> str:
    for lead in reversed(leads):
        reading = read_instruction(lead)
        if reading and reading.condition:
            return reading.condition
        if lead.lower().startswith(("when to ", "when not to ", "for example")):
            continue
        if not reading and (BRANCH.match(lead) or _OCCASION.match(lead)):
            return lead[0].lower() + lead[1:] if not lead.isupper() else lead.lower()
    for title in reversed(headings):
        if problem := _PROBLEM.match(title):
            return f"if {title[problem.end() :]}"
        if BRANCH.match(title) and not title.lower().startswith(("when to", "when not to")):
            return title.lower()
    if any(_TROUBLE.search(title) for title in block.headings):
        nearest = (leads or headings)[-1]
        return "if something fails" if _TROUBLE.search(nearest) else f"if {nearest}"
    return ""


@lru_cache(maxsize=256)
def last_sentence(text: str) -> str:
    return "".join([sentence for _, _, sentence in sentences(text)][-1:])


def title_of(text: str) -> str:
    return re.sub(r"[^\w`\")]{1,8}$", "", unmarked(text))
