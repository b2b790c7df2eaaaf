"""Cuts a description into statements: sentences, list items and documented parameters."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from skillguard.features.tools.rubric.vocabulary import GENERAL, GRAMMAR, root
from skillguard.text.sentences import TOOL_TEXT, split_sentences

Section = Literal["", "parameters", "returns", "usage", "boundary", "limits", "examples", "other"]
MAX_CHARACTERS = 20_000

_TITLES: tuple[tuple[Section, str], ...] = (
    ("boundary", r"when not|not (?:for|recommended)|(?:not|n't) use|avoid|不适用"),
    (
        "usage",
        r"when to|(?:use|call) (?:this|it|when|for|case)|best (?:for|practice)|workflow|场景",
    ),
    ("examples", r"example|sample|示例|例如"),
    ("parameters", r"\b(?:args?|arguments?|param(?:eter)?s?|inputs?|takes|options)\b|参数"),
    ("returns", r"return|output|response|result|includ|返回"),
    ("limits", r"limit|constraint|restrict|caveat|warning|raises|errors|mistakes|注意|限制"),
    ("usage", r"usage|guid"),
)
_SECTIONS = tuple((section, re.compile(pattern, re.I)) for section, pattern in _TITLES)
_OPEN = ("", "other", "usage", "limits")
_INLINE_HEADING = re.compile(
    r"(?<=\S) +(?=(?:Args|Arguments|Parameters|Returns|Raises|Limitations|Examples?):)"
)
_LABEL = re.compile(
    r"(?i)[#*!\s]{0,9}(args|arguments|param(?:eter)?s|inputs?|returns?|outputs?|raises|examples?"
    r"|limitations?|constraints|usage|when (?:not )?to use|best for|not recommended for"
    r"|usage example|prompt example|common mistakes|参数|返回|注意|示例)\**[:：]\**\s*"
)
_HEADING = re.compile(r"#+ .{1,60}|<\w{1,30}>|[^.]{1,90}[:：]\**|\*\*[^*]{1,60}\*\*")
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
_ENTRY = re.compile(
    r"(?::param (?:\w+ )?|@param )?[`'\"*]{0,2}([A-Za-z_][\w.]{0,60})[`'\"*]{0,2}"
    r"(?: ?(\([^()]{1,80}\)) ?(?:[:：]| [-–—] |$)| ?[:：]| [-–—] )\s*"
)
_INLINE_ENTRY = re.compile(r"(?<=[^\s,(]) (?=[a-z_]\w{0,40}(?: \([^()]{1,40}\))?: )")
_CAPITAL = re.compile(r"(?<=[^\s:,;\-–—]) +(?=([A-Z][A-Za-z]*)\b((?:,? [a-z]+){0,4}))")
_RUN_ON = re.compile(r"(?<=[\w)]) (?=use (?:this|it|when) |这是|此工具|该工具)")
_FINITE = frozenset(["is", "are", "was", "were", "has", "have", "had", "can", "will", "ipsum"])
_CONNECTORS = GRAMMAR | {"using", "including", "like", "given", "specific", "specified", "new"}


class Statement(NamedTuple):
    text: str
    section: Section = ""
    opens_item: bool = False
    """Whether it starts a line of its section, and so is what the heading announced."""
    parameter: str = ""


@lru_cache(maxsize=1024)
def statements(description: str) -> tuple[Statement, ...]:
    found = []
    for section, name, item in _items(description[:MAX_CHARACTERS]):
        pieces = [item] if section == "examples" else sentences(item)
        for index, sentence in enumerate(pieces):
            found.append(Statement(sentence, section, index == 0 and bool(section), name))
    return tuple(found)


def _items(description: str) -> Iterator[tuple[Section, str, str]]:
    section: Section = ""
    in_arguments = False
    for line, after_gap, is_code in _lines(description):
        if is_code:
            yield "examples", "", line
            continue
        bullet = _BULLET.match(line)
        text = line[bullet.end() :] if bullet else line
        # One argument's examples end where the next argument begins.
        in_arguments = section == "parameters" or (in_arguments and section == "examples")
        if in_arguments and not bullet and _is_entry(text, "parameters"):
            section = "parameters"
        if label := _LABEL.match(text):
            section, text = _section_of(label[1]), text[label.end() :]
        elif not bullet and _HEADING.fullmatch(text) and not _is_entry(text, section):
            section = _section_of(text)
            if len(text.split()) > 3:
                yield "", "", text
            continue
        elif after_gap and not bullet and not _is_entry(text, section):
            section = ""
        for piece in _INLINE_ENTRY.split(text) if label and section == "parameters" else [text]:
            entry = _ENTRY.match(piece)
            listed = section == "parameters" or piece.startswith((":param", "@param"))
            if entry and (listed or (entry[2] and "=" not in entry[2] and section in _OPEN)):
                yield "parameters", entry[1], piece
            elif piece:
                yield section, "", piece


def _is_entry(text: str, section: Section) -> bool:
    return section == "parameters" and text[:1].islower() and _ENTRY.match(text) is not None


def _lines(description: str) -> Iterator[tuple[str, bool, bool]]:
    """Each line with those that continue it, whether a blank precedes it, and if it is code."""
    held: list[str] = []
    gap = held_gap = fenced = False
    for raw in _INLINE_HEADING.sub("\n", description).split("\n"):
        line = " ".join(raw.split())
        if held and line and not gap and not fenced and _continues(held[-1], line):
            held.append(line)
            continue
        if held:
            yield " ".join(held), held_gap, False
            held = []
        if line.startswith("```"):
            fenced ^= line.count("```") == 1
        elif fenced or line[:1] in ("{", "}", "]") or line.startswith(">>>"):
            yield line, False, True
        elif line:
            held, held_gap = [line], gap
        gap = not line
    if held:
        yield " ".join(held), held_gap, False


def _continues(before: str, line: str) -> bool:
    if before.endswith((".", ":", "：", "。")) or _ENTRY.match(line) or _BULLET.match(line):
        return False
    return line[0].islower() or line[0] == "(" or before.split()[-1] in GRAMMAR or before[-1] == ","


def _section_of(heading: str) -> Section:
    return next((section for section, pattern in _SECTIONS if pattern.search(heading)), "other")


def sentences(text: str) -> Iterator[str]:
    for sentence in filter(None, split_sentences(text, TOOL_TEXT)):
        start = 0
        run_on = _RUN_ON.search(sentence)
        if run_on and sentence[: run_on.start()].split()[-1].lower() not in GRAMMAR:
            yield sentence[: run_on.start()]
            start = run_on.end()
        for seam in _CAPITAL.finditer(sentence, start):
            before = sentence[max(start, seam.start() - 40) : seam.start()].split()
            if (
                before
                and (len(before) > 1 or not before[0].isascii())
                and _opens_a_sentence(before[-1], seam[1], seam[2].split())
            ):
                yield sentence[start : seam.start()]
                start = seam.end()
        yield sentence[start:]


def _opens_a_sentence(previous: str, word: str, following: list[str]) -> bool:
    """Authors often leave out the stop after a one-line summary."""
    if word == "Use" and following:
        return previous.lower() not in ("of", "the", "for")
    if word.lower() in GRAMMAR and following:
        return not word.isupper() or word == "A"
    if not previous[-1].isascii():
        return len(following) > 2 or word == "Use"
    if previous in _CONNECTORS or (word.isupper() and len(word) < 6):
        return False
    starts_like_one = root(word.lower()) in GENERAL and not previous[0].isupper()
    return starts_like_one or not _FINITE.isdisjoint(following)
