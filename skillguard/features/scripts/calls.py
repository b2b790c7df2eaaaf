"""Finds where a page names a bundled script, and reads the command around it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from skillguard.core.fix import Span
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.scripts.shipment import join
from skillguard.text.markdown import Outline, line_around

if TYPE_CHECKING:
    from skillguard.features.scripts.shipment import Shipment

SHELL_FENCES = ("bash", "sh", "shell", "zsh", "console")
_SUFFIX = r"\.(?:py|sh|bash|[cm]?[jt]s)(?![\w/-]|\.\w)"
_NO_SUFFIX = r"(?:scripts|bin)/[a-z][\w-]*+(?![./])"
_PATH = r"""(?:\$\{[^{}\s]+\}"?|\$\w+"?|<[\w -]+>|\{+\w+\}+|\[[\w -]+\]|[\w.~@/-])+$"""
_RUNNER = (
    r"(?:^|[\s/])(python[\d.]*|bash|sh|node|bun|tsx|deno|source|\.|uv run)"
    r"(?: run| -[-\w]+(?: [\w,.=-]+)??)* $"
)
_WORD = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|<[^\s<>][^<>\n]*>|\$\([^()]*\)|\\\S|[^\s"'\\|;&<>()`])+"""


class Word(NamedTuple):
    text: str
    start: int


class Call(NamedTuple):
    script: str
    """Its path from the root."""
    written: str
    span: Span
    runner: str | None
    """The program that runs it; "" if it is run directly; None if it is only named."""
    words: list[Word]
    is_whole: bool
    """Whether it stands in a code block and was read to its end."""
    offset: int


def calls_in(page: str, outline: Outline, shipment: Shipment) -> Iterator[Call]:
    text = outline.text
    endings = list(islice(re.finditer(_SUFFIX, text), 10 * MAX_MATCHES))
    if "scripts/" in text or "bin/" in text:
        endings += islice(re.finditer(_NO_SUFFIX, text), 10 * MAX_MATCHES)
    for ending in sorted(endings, key=re.Match.end):
        end = ending.end()
        near = max(text.rfind("\n", 0, end) + 1, end - 300)
        # Matched backwards, so that a long line costs no more than a short one.
        backwards = re.match(r"[\w.-]+", text[near:end][::-1])
        if not backwards or backwards[0][::-1] not in shipment.by_name:
            continue
        path = re.compile(_PATH).search(text, near, end)
        if path and (script := _resolve(page, path[0].replace('"', ""), shipment)):
            runner, words, is_whole = _command(outline, path.start(), end)
            span = Span.of(text, path.start(), end)
            yield Call(script, path[0], span, runner, words, is_whole, path.start())


def _resolve(page: str, written: str, shipment: Shipment) -> str | None:
    namesakes = shipment.by_name.get(posixpath.basename(written), [])
    skill, plugin = shipment.skill_of(page), shipment.plugin_of(page)
    rest = re.sub(r"^.*(?:[}>\]]|\$\w+)/", "", written)
    homes = [plugin] if "PLUGIN_ROOT" in written else [skill, plugin]
    for home in (*homes, posixpath.dirname(page), ""):
        if home is not None and join(home, rest) in namesakes:
            # From the root, a bare `scripts/x.py` in a skill means the user's own.
            is_ours = home or home in homes or shipment.home_of(join("", rest)) is not None
            return join(home, rest) if is_ours or "/." in f"/{page}" else None
    if installed := re.search(r"(?:^|/)(?:skills|plugins)/(.+)", rest):
        same = [path for path in namesakes if f"/{path}".endswith(f"/{installed[1]}")]
        if len(same) == 1:
            return same[0]
    is_loose = installed or "/" not in written.removeprefix("./") or rest != written
    own = [path for path in namesakes if skill is not None and shipment.skill_of(path) == skill]
    return own[0] if is_loose and len(own) == 1 else None


def _command(outline: Outline, start: int, end: int) -> tuple[str | None, list[Word], bool]:
    text = outline.text
    first, last = line_around(text, start)
    fence = outline.fence_at(start)
    lead = ""
    if fence:
        language = fence.info.lower().partition(" ")[0]
        if language not in (*SHELL_FENCES, "", "text", "!") or text[:first].endswith("\\\n"):
            return None, [], False
        last = fence.end
    elif text.count("`", first, start) % 2:
        opening = text.rfind("`", first, start)
        lead, first = text[max(first, opening - 40) : opening], opening + 1
    else:
        return None, [], False
    before = text[max(first, start - 300) : start].rstrip("\"'")
    if "#" in before:
        return None, [], False
    words, is_whole = _words(text, end + (text[end : end + 1] in "\"'"), last)
    if runner := re.search(_RUNNER, before.replace("$(", " ")):
        return runner[1], words, is_whole and bool(fence)
    if not re.search(r"(?:^\s*(?:\$ )?|&& |\| |\$\()(?:[A-Z_]+=\S* )*$", before):
        return None, [], False
    is_plain = text[start:end].startswith("./") or any(
        word.text[0] == "-" and word.text.strip("-") for word in words[:1]
    )
    if fence:
        is_run = language in SHELL_FENCES or (is_plain and bool(words))
    else:
        is_run = (
            lead.endswith("!")
            or bool(words)
            or (is_plain and bool(re.search(r"(?i)\b(?:run|execute):? $", lead)))
        )
    return ("", words, is_whole and bool(fence)) if is_run else (None, [], False)


def _words(text: str, position: int, limit: int) -> tuple[list[Word], bool]:
    pattern = re.compile(rf"(?:[ \t]|\\\n)+(?!#|\d>)({_WORD})")
    words = []
    while match := pattern.match(text, position, min(limit, position + 2000)):
        words.append(Word(match[1], match.start(1)))
        position = match.end()
    return words, bool(
        re.match(r"[ \t]*(?:\n(?!\s*-)|[#|;&>]|\d>)", text[position : position + 80])
    )
