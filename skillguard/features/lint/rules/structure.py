"""Code fences and tags that do not pair up, and what tools leave behind in a page."""

import re
from collections.abc import Iterator
from itertools import islice

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.features.lint.rules.page import Page, replacement
from skillguard.text.markdown import Fence, line_around

UNCLOSED_FENCE = Rule(
    "fence-unclosed",
    "warning",
    "body",
    "A code block is never closed",
    "Every instruction after it reads as code. The usual cause is a block inside another block "
    "with a fence of the same length.",
    "Close it. Around a nested block, use four backticks for the outer fence.",
    bad="```sh\nmake test\n\nThen open the report.",
    good="```sh\nmake test\n```\n\nThen open the report.",
    minutes=2,
)
SWALLOWING_FENCE = Rule(
    "fence-swallows-text",
    "warning",
    "body",
    "A code block runs on into the next one",
    "A fence that names a language cannot close a block, so the text between the two reads as "
    "code. Where a template holds a block of its own and no heading of the page is lost, it is "
    "only noted.",
    "Close the first block. If the second belongs inside it, use four backticks for the outer one.",
    bad="```\n3 forms filled\n\n## Check\n\n```sh\nmake test\n```",
    good="```\n3 forms filled\n```\n\n## Check\n\n```sh\nmake test\n```",
    minutes=2,
)
STRAY_TAG = Rule(
    "stray-tag",
    "warning",
    "body",
    "A tag has no partner, or a tool left its marks in the text",
    "The model takes tags for the structure of its instructions. A closing tag that nothing "
    "opened, a merge conflict's marker, a garbled character and a chatbot's citation mark are "
    "leftovers of editing.",
    "Delete it, or add its partner.",
    bad="Fill each field.\n</content>",
    good="Fill each field.",
    minutes=1,
)

_LONE_TAG = r"<(?<![^\n]<)(/?)([A-Za-z][\w:-]*+)(?: [^<>\n]*+(?<!/))?>[ \t]*+(?=\n|\Z)"
_LEFTOVERS = {
    "<<<<<<< ": r"(?ms)^<{7} [^\n]*(?=\n.*?^>{7} )",
    "oaicite": r":?contentReference\[oaicite:\d+\](?:\{index=\d+\})?",
    "\u00e2\u20ac": "\u00e2\u20ac[\u201c\u201d\u2122\u0153\u00a2\u00a6]",  # UTF-8 read as cp1252.
    "\ufffd": "\ufffd+",
}
_CLOSE_THEMSELVES = frozenset({"br", "hr", "img", "p", "li", "td", "tr", "input", "source"})


def check_structure(page: Page) -> Iterator[Finding]:
    broken = list(islice(_fences(page), MAX_MATCHES))
    # One lost fence turns the rest inside out, so the first is the one to mend.
    yield from [finding for finding in broken if finding.severity != "info"][:1] or broken[:1]
    if "<" in page.outline.prose and not broken:
        yield from islice(_tags(page), MAX_MATCHES)
    for sign, pattern in _LEFTOVERS.items():
        if sign in page.outline.prose and (match := re.search(pattern, page.outline.visible)):
            message = f"{quoted(match[0])} was left behind by a tool"
            yield STRAY_TAG.at(page.path, None, message, span=page.span_of(match))


def _fences(page: Page) -> Iterator[Finding]:
    text, fences = page.outline.text, page.outline.fences
    is_inside_out = False
    for index, fence in enumerate(fences):
        if not fence.closed:
            span = page.span(text, *line_around(text, fence.start))
            yield UNCLOSED_FENCE.at(page.path, None, "this code block is never closed", span=span)
        elif fence.inner_opening is not None and not is_inside_out:
            following = fences[index + 1 : index + 2]
            # After a nested block, the outer one's closing mark opens a block by mistake.
            is_inside_out = any(not other.info and _is_prose(other) for other in following)
            is_nested = any(not other.info for other in following)
            if following and not following[0].closed and not following[0].info:
                continue
            inner = page.outline.line_at(text, fence.inner_opening)
            yield SWALLOWING_FENCE.at(
                page.path,
                None,
                f"this code block is still open where line {inner} starts another",
                severity="info" if is_nested and not is_inside_out else None,
                key="",
                span=page.span(text, *line_around(text, fence.start)),
            )


def _is_prose(fence: Fence) -> bool:
    return bool(re.search(r"(?m)^#{2,4} \S", fence.code))


def _tags(page: Page) -> Iterator[Finding]:
    outline = page.outline
    names = {match[2] for match in islice(re.finditer(_LONE_TAG, outline.prose), MAX_MATCHES)}
    for name in sorted(names - _CLOSE_THEMSELVES):
        text = outline.visible
        opened: list[re.Match[str]] = []
        is_closed_somewhere = name == "details"
        for tag in re.finditer(rf"<(/?){re.escape(name)}(?:\s[^<>]*+(?<!/))?>", text):
            if not tag[1]:
                opened.append(tag)
            elif opened:
                opened.pop()
                is_closed_somewhere = True
            elif _stands_alone(tag):
                span = page.span_of(tag)
                message = f"{quoted(tag[0])} closes a tag that was never opened"
                is_only = f"<{name}" not in outline.text
                fix = replacement(span, "", safe=is_only)
                yield STRAY_TAG.at(page.path, None, message, span=span, fix=fix)
        # A tag that is never closed anywhere is a placeholder, such as <summary of the change>.
        for tag in filter(_stands_alone, opened if is_closed_somewhere else ()):
            message = f"{quoted(tag[0])} is never closed"
            yield STRAY_TAG.at(page.path, None, message, span=page.span_of(tag))


def _stands_alone(tag: re.Match[str]) -> bool:
    start, end = line_around(tag.string, tag.start())
    return tag.string[start:end].rstrip() == tag[0]
