"""Stub markers and phrases that say nothing, in a skill or in a model's response."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from skillguard.model.finding import Finding, Rule, quoted
from skillguard.model.limits import MAX_MATCHES
from skillguard.text.markdown import Outline, line_around

SENTINELS = (
    "Implementing this specific pattern or feature",
    "# TODO: add implementation",
    "pass  # placeholder",
)
GENERIC_PHRASES = (
    "Identify the specific use case",
    "Apply the pattern or technique",
    "Validate and test the implementation",
    "Iterate based on results",
)

STUB = Rule(
    "stub-sentinel",
    "error",
    "phrases",
    "The skill holds a placeholder where its content should be",
    "A model copies the examples that it is given, so a stub in the skill becomes a stub in the "
    "answer. `return {}` counts only as a function's whole body, and a phrase that is quoted as "
    "something to avoid does not count.",
    "Write the real content, or delete the placeholder.",
    bad="def load_rates(path):\n    return {}",
    good="def load_rates(path):\n    with open(path) as file:\n        return json.load(file)",
    minutes=20,
)
GENERIC_PHRASE = Rule(
    "generic-phrase",
    "warning",
    "phrases",
    "A workflow step could belong to any skill",
    "A step that fits every task gives the model nothing that it would not have done anyway.",
    "Say what to do in this skill's own terms: which file, command or check.",
    bad="1. Identify the specific use case",
    good="1. List the form's fields with `pdftk form.pdf dump_data_fields`.",
    minutes=10,
)

_AVOIDANCE = (
    r"\b(?:avoid\w*|never|don['’]t|do not|must not|should not|not contain|instead of|forbid\w*"
    r"|no (?:stub|placeholder)\w*|prohibit\w*|banned|reject\w*|anti-?patterns?|sentinels?"
    r"|(?:stub|generic|placeholder)[ _-](?:detect|phrase|pattern|marker|check|text|workflow)\w*"
    r"|red flags?)\b|❌|🚫|✗"
)
_BAD_EXAMPLE = r"^\W*(?:\w+ )?(?:bad|wrong|incorrect|before)\b\W*(?:$|[:(—–-]|example)"
_GOOD_EXAMPLE = r"^\W*(?:good|right|correct|better|after)\b|✅"
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’"}


class Phrase(NamedTuple):
    text: str
    line: int


def find_stubs(outline: Outline, extra: Iterable[str] = ()) -> list[Phrase]:
    return [*_find(outline, (*SENTINELS, *extra)), *_empty_functions(outline)]


def find_generic_phrases(outline: Outline, extra: Iterable[str] = ()) -> list[Phrase]:
    return list(_find(outline, (*GENERIC_PHRASES, *extra)))


def check_phrases(
    path: str, outline: Outline, sentinels: Iterable[str], generic: Iterable[str]
) -> Iterator[Finding]:
    for stub in find_stubs(outline, sentinels):
        role = "is a function's whole body" if stub.text == "return {}" else "marks a stub"
        yield STUB.at(path, stub.line, f"{quoted(stub.text)} {role}")
    for phrase in find_generic_phrases(outline, generic):
        yield GENERIC_PHRASE.at(path, phrase.line, f"{quoted(phrase.text)} is a generic step")


def _find(outline: Outline, phrases: Iterable[str]) -> Iterator[Phrase]:
    for phrase in dict.fromkeys(phrases):
        parts = phrase.lower().split()
        # A substring test on lower-cased text spares most files the pattern.
        if not parts or " ".join(parts[-3:]).rpartition("# ")[2] not in outline.lowered:
            continue
        pattern = r"[ \t]+".join(map(re.escape, parts)) + (r"\b" if parts[-1][-1].isalnum() else "")
        for match in islice(re.finditer(pattern, outline.lowered), MAX_MATCHES):
            start, end = match.span()
            inside_word = parts[0][0].isalnum() and outline.lowered[start - 1 : start].isalnum()
            if inside_word or _is_mentioned(outline.lowered, start, end):
                continue
            if not _is_counter_example(outline, start):
                yield Phrase(phrase, outline.line_at(outline.text, start))


def _empty_functions(outline: Outline) -> Iterator[Phrase]:
    text = outline.text
    if "return {" not in text:
        return
    returns = re.finditer(r"return \{ ?\}(?=;?[ \t]*(?:#|//|\}|\n|\Z))", text)
    for match in islice(returns, MAX_MATCHES):
        if _is_whole_body(text, *match.span()) and not _is_counter_example(outline, match.start()):
            yield Phrase("return {}", outline.line_at(text, match.start()))


def _is_whole_body(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 4000) : start]
    before = re.sub(r"(?m)^[ \t]*+(?:#|//).*+", "", before).rstrip()
    for quote in ('"""', "'''"):
        if before.endswith(quote):
            before = before[: max(0, before.rfind(quote, 0, -3))].rstrip("ru").rstrip()
    if before.endswith("{"):
        header = before[before.rfind("\n") + 1 :]
        is_function = re.search(r"\bfunction\b|=> *\{$|^\s*+(?:\w+ )*+\w+\(.*\).*\{$", header)
        is_branch = re.search(r"\b(?:if|else|catch|for|while|switch|case|default)\b", header)
        return bool(
            is_function
            and not is_branch
            and re.match(r";?\s*(?://.*\s*)?\}", text[end : end + 200])
        )
    headers = list(re.finditer(r"\bdef \w+(?:\[.*?\])?\(", before))
    return bool(headers) and _is_signature(before[headers[-1].end() :])


def _is_signature(rest: str) -> bool:
    """Whether `rest` is the parameters and return type of a `def`, and nothing more."""
    depth = 1
    for index, character in enumerate(rest):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character == ":":
            return bool(re.fullmatch(r"[ \t]*(?:#.*)?", rest[index + 1 :]))
    return False


def _is_mentioned(text: str, start: int, end: int) -> bool:
    """Text that puts a phrase in quotation marks is talking about it, not using it."""
    line_start, line_end = line_around(text, start)
    before, after = text[max(line_start, start - 300) : start], text[end : min(line_end, end + 300)]
    if before.endswith(('"""', "'''")):
        return False
    return any(
        closer in after
        and (before.rstrip("*_").endswith(opener) or (opener in '`"' and before.count(opener) % 2))
        for opener, closer in _QUOTES.items()
    )


def _is_counter_example(outline: Outline, offset: int) -> bool:
    """Whether the nearest label above a phrase presents it as something to avoid."""
    text = outline.text
    line_start, _ = line_around(text, offset)
    fence = outline.fence_at(offset)
    labels = [] if fence else [text[max(line_start, offset - 300) : offset]]
    if fence:
        code = text[max(fence.start, line_start - 2000) : line_start].split("\n")
        # An ordinary comment may say "never"; only one that opens with the warning is a label.
        comments = [
            line.strip() for line in reversed(code) if line.lstrip().startswith(("#", "//"))
        ]
        labels += [" ".join(comment.split()[:3]) for comment in comments]
    top = fence.start if fence else line_start
    above = [line.strip() for line in reversed(text[max(0, top - 2000) : top].split("\n"))]
    lead_in = next((line for line in above if line and not re.match(r"[-*+|] |\d+[.)] ", line)), "")
    if lead_in.endswith((":", "**")) or len(lead_in) < 40:
        labels.append(lead_in)
    line = outline.line_at(text, top)
    labels += [heading.text for heading in outline.headings if heading.line < line][-1:]
    for label in labels:
        if re.search(_GOOD_EXAMPLE, label.lower()):
            return False
        if re.search(f"{_AVOIDANCE}|{_BAD_EXAMPLE}", label.lower()):
            return True
    return False
