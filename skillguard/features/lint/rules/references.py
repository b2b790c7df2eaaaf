"""Finds the places where Markdown points at a file."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from skillguard.core.limits import MAX_MATCHES
from skillguard.text.markdown import (
    Outline,
    html_blocks,
    html_comments,
    line_around,
    without_code_spans,
)

BUNDLE_FOLDERS = ("scripts", "references", "reference", "assets")
_TITLE = r"""(?: ++["'][^\n]{0,200}?["'])? *+"""
_INLINE_LINK = (
    r"\]\((?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,50}\)){1,300}+))" + _TITLE + r"\)"
)
_DEFINITION = r"\]:[ \t]+<?([^\s<>]{1,300}\.\w{1,5}(?:#[\w-]*)?)>?" + _TITLE + r"(?=\n|\Z)"
_SKILL_FOLDER = r"(?:\$\{?\w*SKILL_\w+\}?|\{baseDir\}|[<{]skill[-_ ]\w+[>}])[\"']?/\Z"
_PATH_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
_EXTENSION = r"\.[A-Za-z][A-Za-z0-9]{0,4}(?![\w/*{<-]|\.\w)"
_PLACEHOLDER = (
    r"[{}<>$*|\[\]]|…|\.\.\.|path/to|(?:^|/)(?:your[-_]|(?:foo|bar)[./])|\b(?:xxx+|yyyy|nnn+)\b"
)
_ADDRESS = r"[\w.-]+\.(?:com|org|io|dev|net)(?:/|$)"
_SAMPLE_NAME = r"|\b(?:example|my|name|file(?:name)?|script)\.\w+$"
_HYPOTHETICAL = (
    r"\b(?:e\.g|examples?|such as|would|could|might|optional\w*|(?:not|never|n't) (?:run|use)"
    r"|(?:target|your|their|user's) (?:project|repo\w*)|project's|repo's)\b|\b(?:like|if)\W*$|[├└]"
)
_OPTIONAL = r"\b(?:if (?:\w+ ){0,2}(?:exists?|present|available)|optional|would|could)\b|^\W*exists"
_MAKES = r"\b(?:create|generate|write|save|add|output|produce|mkdir|touch|new)s?\b|\s(?:>|-o) "
_DEMANDS = r"\b(?:run|execute|read|see|load|use|python3?|bash|sh|node|uv)\b|\./"

Role = Literal["demanded", "named", "made", "other"]


class Link(NamedTuple):
    target: str
    line: int
    is_image: bool
    is_indented: bool


class Mention(NamedTuple):
    """A path in running text or code."""

    path: str
    offset: int
    in_skill_folder: bool
    """It follows a variable that stands for the skill's folder."""


def links(outline: Outline) -> Iterator[Link]:
    """Links to local files, outside code and comments."""
    if not any(_local(match) for match in _link_matches(outline.prose)):
        return
    text = without_code_spans(outline.prose)
    hidden = chain(html_comments(text), html_blocks(text, "<pre", "</pre>"))
    for start, end in list(islice(hidden, MAX_MATCHES)):
        text = text[:start] + re.sub(".", "·", text[start:end]) + text[end:]
    for match in _link_matches(text):
        target = _local(match)
        paragraph = text[max(0, match.start() - 500) : match.start()].rpartition("\n\n")[2]
        lead, opening, label = paragraph.rpartition("[")
        lead = lead.rpartition("\n")[2]
        is_note = match[0].startswith("]:") and (lead.strip() or label.startswith("^"))
        if target and opening and "]" not in label and not lead.endswith("\\") and not is_note:
            line = outline.line_at(text, match.start())
            yield Link(target, line, lead.endswith("!"), lead.startswith(("    ", "\t")))


def _link_matches(text: str) -> Iterator[re.Match[str]]:
    if "](" in text:
        yield from re.finditer(_INLINE_LINK, text)
    if "]: " in text:
        yield from re.finditer(_DEFINITION, text)


def _local(match: re.Match[str]) -> str | None:
    target = match[match.lastindex or 0].partition("#")[0].partition("?")[0]
    if not target or ":" in target or target.startswith(("/", "~", "www.", "@")):
        return None
    if "%" in target:
        from urllib.parse import unquote

        target = unquote(target)
    target = target.removeprefix("{baseDir}/").removeprefix("${CLAUDE_SKILL_DIR}/")
    target = target.replace("&amp;", "&").replace("\\_", "_").replace("\\-", "-")
    # `[text](url)`, `f[x](1.5)` and `[text](example.com/page)` are not paths.
    has_suffix = "." in target and target.rpartition(".")[2][:1].isalpha()
    is_path = (has_suffix or "/" in target) and not re.match(_ADDRESS, target)
    return target if is_path and not re.search(_PLACEHOLDER, target.lower()) else None


def mentions(text: str) -> Iterator[Mention]:
    """Everything that looks like a relative path to a file."""
    for match in re.finditer(_EXTENSION, text):
        before = text[max(0, match.start() - 200) : match.start()]
        lead = before.rstrip(_PATH_CHARACTERS)
        path = before[len(lead) :] + match[0]
        anchored = (
            "/" in path
            and (lead.endswith(("$", "}", ">", '"', "'")))
            and re.search(_SKILL_FOLDER, (lead + path.partition("/")[0])[-40:] + "/")
        )
        if anchored:
            path = path.partition("/")[2]
        elif (
            path.startswith("/")
            or lead.endswith(("}", ">", "$", "~", "\\", "@", ":"))
            or lead[-1:].isalnum()
        ):
            continue
        if path != match[0]:
            yield Mention(path.removeprefix("./"), match.end() - len(path), bool(anchored))


def role_of(mention: Mention, text: str) -> Role:
    """What the sentence around a path makes of it."""
    start, end = line_around(text, mention.offset)
    line = text[max(start, mention.offset - 200) : mention.offset].lower()
    before = re.split(r"(?<!e\.g)[.;] ", line)[-1]
    after = text[mention.offset + len(mention.path) : min(end, mention.offset + 200)].lower()
    is_link = before.endswith(("](", "](./")) or after.startswith(("](", "`]("))
    if is_link or re.search(_PLACEHOLDER + _SAMPLE_NAME, mention.path.lower()):
        return "other"
    if re.search(_HYPOTHETICAL, before) or re.search(_OPTIONAL, after.partition(". ")[0]):
        return "other"
    verbs = re.findall(f"({_MAKES})|({_DEMANDS})", before)
    return "named" if not verbs else "made" if verbs[-1][0] else "demanded"
