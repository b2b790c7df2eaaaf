"""Stub markers and phrases that say nothing, in a skill or in a model's response."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.limits import MAX_MATCHES
from skillguard.text.counter_examples import is_counter_example, is_quoted
from skillguard.text.markdown import Outline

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


class Phrase(NamedTuple):
    text: str
    line: int
    function: str = ""


def find_stubs(outline: Outline, extra: Iterable[str] = ()) -> list[Phrase]:
    return [*_find(outline, (*SENTINELS, *extra)), *_empty_functions(outline)]


def find_generic_phrases(outline: Outline, extra: Iterable[str] = ()) -> list[Phrase]:
    return list(_find(outline, (*GENERIC_PHRASES, *extra)))


def check_phrases(
    path: str, outline: Outline, sentinels: Iterable[str], generic: Iterable[str]
) -> Iterator[Finding]:
    for stub in find_stubs(outline, sentinels):
        role = "is a function's whole body" if stub.text == "return {}" else "marks a stub"
        yield STUB.at(path, stub.line, f"{quoted(stub.text)} {role}", key=stub.text + stub.function)
    for phrase in find_generic_phrases(outline, generic):
        yield GENERIC_PHRASE.at(path, phrase.line, f"{quoted(phrase.text)} is a generic step")


def _find(outline: Outline, phrases: Iterable[str]) -> Iterator[Phrase]:
    for phrase in dict.fromkeys(phrases):
        parts = phrase.lower().split()
        # A substring test on lower-cased text spares most files the pattern.
        sign = " ".join(parts[-3:]).rpartition("# ")[2]
        if not parts or (sign.isascii() and sign.encode() not in outline.lowered_bytes):
            continue
        pattern = r"[ \t]+".join(map(re.escape, parts)) + (r"\b" if parts[-1][-1].isalnum() else "")
        for match in islice(re.finditer(pattern, outline.lowered), MAX_MATCHES):
            start, end = match.span()
            inside_word = parts[0][0].isalnum() and outline.lowered[start - 1 : start].isalnum()
            if inside_word or is_quoted(outline.lowered, start, end):
                continue
            if not is_counter_example(outline, start):
                yield Phrase(phrase, outline.line_at(outline.text, start))


def _empty_functions(outline: Outline) -> Iterator[Phrase]:
    text = outline.text
    if "return {" not in text:
        return
    returns = re.finditer(r"return \{ ?\}(?=;?[ \t]*(?:#|//|\}|\n|\Z))", text)
    for match in islice(returns, MAX_MATCHES):
        if _is_whole_body(text, *match.span()) and not is_counter_example(outline, match.start()):
            before = text[max(0, match.start() - 4000) : match.start()]
            name = "".join(re.findall(r"\b(?:def|function)( \w+)", before)[-1:])
            yield Phrase("return {}", outline.line_at(text, match.start()), name)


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
