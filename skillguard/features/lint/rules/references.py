"""Finds the places where Markdown points at a file."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple

from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Page
from skillguard.text.markdown import line_around

BUNDLE_FOLDERS = ("scripts", "references", "reference", "assets")
_TITLE = r"""(?: ++["'][^\n]{0,200}?["'])? *+"""
_INLINE_LINK = (
    r"\]\((?:<([^<>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,50}\)){1,300}+))" + _TITLE + r"\)"
)
_DEFINITION = r"\]:[ \t]+<?([^\s<>]{1,300}\.\w{1,5}(?:#[\w-]*)?)>?" + _TITLE + r"(?=\n|\Z)"
_SKILL_FOLDER = (
    r"(?:\$\{?(?:[A-Z]+_)?SKILL_\w+\}?|\{baseDir\}|[<{]skill[-_ ](?!name)\w+[>}])[\"']?/\Z"
)
_INSTALLED = r"(?:HOME)?/\.\w+/(?=skills/)"
_PATH_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
_PATH_END = r"\.[A-Za-z][A-Za-z0-9]{0,4}(?![\w/{<-]|\.\w|\*(?!\*))|/(?<=\w/)(?:`|\*\*(?!/))"
_AFTER_OWN_FOLDER = r"""/(?<=[s}">RT]/)(?:(?<=scripts/)|(?<=references/)|(?<=assets/)|(?<!s/))"""
_PLACEHOLDER = (
    r"[{}<>$*|\[\]]|…|\.\.\.|path/to|(?:^|/)(?:your[-_]|(?:foo|bar)[./])|\b(?:xxx+|yyyy|nnn+)\b"
)
_ADDRESS = r"[\w.-]+\.(?:com|org|io|dev|net)(?:/|$)"
_SAMPLE_WORD = r"(?:example|my|some|other|name|file(?:name)?|script|skill|topic|[xyz])"
_SAMPLE_NAME = rf"|(?:^|/)(?!skill\.md){_SAMPLE_WORD}(?:[-_]{_SAMPLE_WORD})*[./]"
_EXAMPLE = r"(?:\be\.g\.|\bfor (?:example|instance)|\bsuch as|\blike|\bexample:|\bformat:)\W*!?\Z"
_LIST_START = r" *(?:[-*+]|\d+\.|\|) *[`*]*(?:\./)?"
_RESOURCES = r"(?i)resource|referenc|bundled|supporting|see also|further|related|scripts|assets"
_HYPOTHETICAL = (
    r"\b(?:e\.g|examples?|such as|would|could|might|optional\w*|(?:not|never|n't) (?:run|use)"
    r"|(?:target|your|their|user's) (?:project|repo\w*)|project's|repo's)\b|\b(?:like|if)\W*$|[├└]"
    r"|\b(?:good|bad)\**:|\b(?:no longer|formerly|used to)\b"
)
_OWNED = r"(?:\bits|\btheir|(?<!skill)(?<!plugin)(?<!\blet)['’]s) (?:own |bundled )?[`*]*\Z"
_LIST_TO_MAKE = r"(?i)\b(?:create|generate|author|produce|scaffold)\b.*:\**\n+(?:[-*+] .*\n)*\Z"
_OPTIONAL = r"\b(?:if (?:\w+ ){0,2}(?:exists?|present|available)|optional|would|could)\b|^\W*exists"
_MAKES = r"\b(?:create|generate|write|save|add|output|produce|mkdir|touch|new)s?\b|\s(?:>|-o|into) "
_DEMANDS = r"\b(?<!-)(?:run|execute|read|see|load|use|python3?|bash|sh|node|uv)\b|\./"
_RELIES = r"\b(?:using|via|consult|follow|refer to)\b"

Role = Literal["demanded", "listed", "named", "made", "other"]
"""A listed path is one that the page counts on, with no order to run or read it."""


class Link(NamedTuple):
    target: str
    """Empty for a link within the page."""
    anchor: str
    span: Span
    is_image: bool
    is_indented: bool
    is_example: bool


class Mention(NamedTuple):
    """A path in running text or code. That of a folder ends in a slash."""

    path: str
    offset: int
    base: Literal["skill", "plugin", ""]
    """Whose folder the variable before it stands for."""

    @property
    def end(self) -> int:
        return self.offset + len(self.path)


def join(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(folder, target.replace("\\", "/")))


def links(page: Page) -> Iterator[Link]:
    """Links to local files and headings, outside code and comments."""
    if all(_local(match) is None for match in _link_matches(page.outline.prose)):
        return
    text = page.outline.visible
    for match in _link_matches(text):
        if (target := _local(match)) is None:
            continue
        paragraph = text[max(0, match.start() - 500) : match.start()].rpartition("\n\n")[2]
        lead, opening, label = paragraph.rpartition("[")
        lead = lead.rpartition("\n")[2]
        is_note = match[0].startswith("]:") and (lead.strip() or label.startswith("^"))
        if opening and "]" not in label and not lead.endswith("\\") and not is_note:
            group = match.lastindex or 0
            yield Link(
                target,
                _unquoted(match[group].partition("#")[2]),
                page.span_of(match, group),
                lead.endswith("!"),
                lead.startswith(("    ", "\t")),
                bool(re.search(_EXAMPLE, lead.lower())),
            )


def _unquoted(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text)


def _link_matches(text: str) -> Iterator[re.Match[str]]:
    if "](" in text:
        yield from re.finditer(_INLINE_LINK, text)
    if "]: " in text:
        yield from re.finditer(_DEFINITION, text)


def _local(match: re.Match[str]) -> str | None:
    written = match[match.lastindex or 0]
    if written.startswith("#"):
        return None if re.search(_PLACEHOLDER, written) else ""
    target = written.partition("#")[0].partition("?")[0]
    if not target or ":" in target or target.startswith(("/", "~", "www.", "@")):
        return None
    target = _unquoted(target).removeprefix("{baseDir}/").removeprefix("${CLAUDE_SKILL_DIR}/")
    target = target.replace("&amp;", "&").replace("\\_", "_").replace("\\-", "-")
    # `[text](url)`, `f[x](1.5)` and `[text](example.com/page)` are not paths.
    has_suffix = "." in target and target.rpartition(".")[2][:1].isalpha()
    is_path = (has_suffix or "/" in target) and not re.match(_ADDRESS, target)
    return target if is_path and not re.search(_PLACEHOLDER, target.lower()) else None


def mentions(text: str, everywhere: bool) -> Iterator[Mention]:
    """Each likely path to a file or a bundled folder: `everywhere`, or on promising lines."""
    lines = [(0, len(text))]
    if not everywhere:
        signs = chain(re.finditer(r"\.md", text), re.finditer(_AFTER_OWN_FOLDER, text))
        lines = sorted(
            {line_around(text, sign.start()) for sign in islice(signs, 10 * MAX_MATCHES)}
        )
    for match in (end for line in lines for end in re.compile(_PATH_END).finditer(text, *line)):
        before = text[max(0, match.start() - 200) : match.start()]
        lead = before.rstrip(_PATH_CHARACTERS)
        path = before[len(lead) :] + match[0].rstrip("`*")
        end = match.start() - len(before) + len(lead) + len(path)
        base = _base(lead + path.partition("/")[0]) if lead[-1:] in "$}>\"'" and "/" in path else ""
        if base:
            path = path.partition("/")[2]
        elif lead.endswith(("~", "$")) and (installed := re.match(_INSTALLED, path)):
            path = path[installed.end() :]
        elif (
            path.startswith("/")
            or lead.endswith(("}", ">", "$", "~", "\\", ":", "]", "%"))
            or lead[-1:].isalnum()
            or (lead.endswith("@") and not path.endswith(".md"))
        ):
            continue
        path = path.removeprefix("./")
        is_folder = match[0][0] == "/"
        if is_folder and not (lead.endswith(("`", "**")) and path.startswith(BUNDLE_FOLDERS)):
            continue
        if path and path != match[0]:
            yield Mention(path, end - len(path), base)


def _base(variable: str) -> Literal["skill", "plugin", ""]:
    if variable.rstrip("\"'").endswith(("${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT")):
        return "plugin"
    return "skill" if re.search(_SKILL_FOLDER, variable[-40:] + "/") else ""


def role_of(mention: Mention, text: str) -> Role:
    """What the sentence around a path makes of it."""
    start, end = line_around(text, mention.offset)
    line = text[max(start, mention.offset - 200) : mention.offset].lower()
    before = re.split(r"(?<!e\.g)[.;] ", line)[-1]
    after = text[mention.end : min(end, mention.offset + 200)].lower()
    is_link = before.endswith(("](", "](./")) or after.startswith(("](", "`]("))
    if is_link or re.search(_PLACEHOLDER + _SAMPLE_NAME, mention.path.lower()):
        return "other"
    if re.search(_HYPOTHETICAL, before) or re.search(_OPTIONAL, after.partition(". ")[0]):
        return "other"
    # The caption of a file that is shown whole.
    if line in ("# ", "// "):
        above, _ = line_around(text, max(0, start - 1))
        if text.startswith(("#!", "```"), above):
            return "made"
    if verbs := re.findall(f"({_MAKES})|({_DEMANDS})|{_RELIES}", before):
        is_ordered = any(verb[1] for verb in verbs[-2:])
        return "made" if verbs[-1][0] else "demanded" if is_ordered else "listed"
    if re.fullmatch(_LIST_START, line):
        if re.search(_LIST_TO_MAKE, text[max(0, start - 1000) : start]):
            return "made"
        heading = text.rfind("\n#", max(0, start - 5000), start)
        if heading >= 0 and re.search(_RESOURCES, text[slice(*line_around(text, heading + 1))]):
            return "listed"
    return "named"


def has_an_owner(path: str, text: str) -> bool:
    """Whether the page calls the file something else's: "its `scripts/score.py`"."""
    starts = (match.start() for match in islice(re.finditer(re.escape(path), text), MAX_MATCHES))
    return any(re.search(_OWNED, text[max(0, start - 30) : start]) for start in starts)
