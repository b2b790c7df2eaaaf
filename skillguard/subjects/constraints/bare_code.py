"""Puts backticks round the commands and paths that an informal skill writes without them."""

import re

from skillguard.subjects.constraints.grammar import masked
from skillguard.subjects.constraints.vocabulary import PROGRAMS
from skillguard.text.words import word_set

_PATH = re.compile(
    r"(?<!\S)(?:[\w.~-]{0,80}/){0,8}[\w-]{1,80}\.(?:md|txt|jsonl?|ya?ml|toml|csv|lock|py|sh)"
    r"(?![\w/-]|\.\w)"
)
_COMMAND = re.compile(
    r"\b(?:run|running|execute) (?P<code>(?P<program>[a-z][\w-]{0,20})"
    r"(?P<subcommand>(?: run)? [a-z][\w:-]{0,30}\b(?![./]\w))?(?P<flags>(?: --?[a-z][\w-]*)*))",
    re.I,
)
_WITH_SUBCOMMANDS = word_set("""
cargo docker dotnet git go gradle helm kubectl make mvn npm pip pnpm poetry terraform uv yarn
""")
_ALONE = word_set("pytest jest vitest tsc mypy tox ruff eslint prettier")
_NOT_SUBCOMMANDS = word_set("""
after and as at before command commands first for from if in on or to when with without
""")


def with_backticks(text: str) -> str:
    for find in (_commands, _paths):
        for start, end in reversed(find(masked(text))):
            text = f"{text[:start]}`{text[start:end]}`{text[end:]}"
    return text


def _paths(shape: str) -> list[tuple[int, int]]:
    return [match.span() for match in _PATH.finditer(shape)]


def _commands(shape: str) -> list[tuple[int, int]]:
    spans = []
    for match in _COMMAND.finditer(shape):
        program, subcommand = match["program"], (match["subcommand"] or "").strip()
        if subcommand:
            is_whole = program in _WITH_SUBCOMMANDS and subcommand not in _NOT_SUBCOMMANDS
        else:
            is_whole = program in PROGRAMS and bool(match["flags"])
        if is_whole:
            spans.append(match.span("code"))
        elif program in _ALONE:
            spans.append(match.span("program"))
    return spans
