"""Finds the places where Markdown points at a file."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillguard.model.limits import MAX_MATCHES
from skillguard.text.markdown import Outline, html_comments, line_around, without_code_spans

BUNDLE_FOLDERS = ("scripts", "references", "reference", "assets")
_TITLE = r"""(?: ++["'][^\n]{0,200}?["'])? *+"""
_INLINE_LINK = (
    r"\]\((?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,50}\)){1,300}+))" + _TITLE + r"\)"
)
_DEFINITION = r"\]:[ \t]+<?([^\s<>]{1,300}\.\w{1,5}(?:#[\w-]*)?)>?" + _TITLE + r"(?=\n|\Z)"
_SKILL_FOLDER = r"(?:\$\{?\w*SKILL_\w+\}?|\{baseDir\}|[<{]skill[-_ ]\w+[>}])[\"']?/\Z"
_PATH_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
_EXTENSION = r"\.[A-Za-z][A-Za-z0-9]{0,4}(?![\w/*{<-]|\.\w)"
_PLACEHOLDER = r"[{}<>$*|\[\]]|…|\.\.\.|path/to|\b(?:your|foo|bar|xxx+|yyyy|nnn+)\b"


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
    for start, end in list(islice(html_comments(text), MAX_MATCHES))[::-1]:
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    for match in _link_matches(text):
        target = _local(match)
        if not target:
            continue
        start, _ = line_around(text, match.start())
        before = text[max(start, match.start() - 500) : match.start()]
        opening = before.rfind("[")
        lead = before[:opening]
        is_definition = match[0].startswith("]:")
        if opening < 0 or lead.endswith("\\") or (is_definition and lead.strip()):
            continue
        line = outline.line_at(text, match.start())
        yield Link(target, line, lead.endswith("!"), before.startswith(("    ", "\t")))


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
    # `[text](url)` and `[text](example.com/page)` are not paths.
    is_path = ("." in target or "/" in target) and not re.match(
        r"[\w.-]+\.(?:com|org|io|dev|net)\b", target
    )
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


def is_placeholder(path: str) -> bool:
    return bool(re.search(_PLACEHOLDER + r"|\b(?:example|my|name|file|script)\.\w+$", path.lower()))
