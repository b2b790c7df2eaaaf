"""Whether a script takes the words that a documented command gives it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skillguard.core.finding import quoted
from skillguard.features.scripts.calls import Call, Word
from skillguard.features.scripts.facts import Option, Usage

_FLAG = r"\[?(--[a-zA-Z][\w-]*|-[a-zA-Z])(?:=(.*)|\]*)"
_STAND_INS = ("--flag", "--flags", "--option", "--options", "--args")


class Refusal(NamedTuple):
    word: Word | None
    complaint: str
    """Reads on from the script's name."""
    known: Sequence[str] = ()
    is_flag: bool = False


def refused_by_parser(call: Call, usage: Usage) -> Iterator[Refusal]:
    """Follows argparse for as long as each word's part is certain."""
    parsers, given = [usage], set()
    waiting, unsure = list(usage.positionals), False
    words = iter(call.words)
    for word in words:
        if flag := re.fullmatch(_FLAG, word.text):
            if flag[1] in ("-h", "--help", *_STAND_INS) and not _find(usage, flag[1]):
                return
            if not (names := _find(usage, flag[1])):
                yield _unknown(Word(flag[1], word.start + flag.start(1)), parsers)
                return
            given.add(names)
            option = usage.options[names]
            if option.values == 1 and flag[2] is None and (value := next(words, None)):
                yield from _check_choice(value, option, f"for {quoted(flag[1])}")
            unsure = unsure or option.values is None
        elif word.text in usage.commands and not waiting:
            usage = usage.commands[word.text]
            parsers.append(usage)
            waiting, unsure = list(usage.positionals), False
        elif word.text == "--" or (usage.commands and (unsure or not _is_literal(word))):
            return
        elif waiting:
            option = waiting.pop(0)
            unsure = unsure or option.values != 1 or not re.match(r"[\w\"'./]", word.text)
            if not unsure:
                yield from _check_choice(word, option, "there")
        elif usage.commands:
            yield Refusal(word, f"has no subcommand {quoted(word.text)}", list(usage.commands))
            return
    is_open = any(re.search(r"\.\.\.|…|^[\[$<{]|^-\w\w|\$[@A]", word.text) for word in call.words)
    if (
        call.is_whole
        and call.words
        and not is_open
        and not {"--version", "-h"} & {*" ".join(given).split()}
    ):
        for names, option in usage.options.items():
            if option.required and names not in given:
                yield Refusal(None, f"requires {quoted(max(names.split(), key=len))}")


def _find(usage: Usage, flag: str) -> str | None:
    """argparse also takes the start of a long flag."""
    exact = (names for names in usage.options if flag in names.split())
    begun = (names for names in usage.options if f" {flag}" in f" {names}")
    return next(exact, None) or next(begun, None)


def _unknown(word: Word, parsers: list[Usage]) -> Refusal:
    flag, usage = quoted(word.text), parsers[-1]
    if any(_find(outer, word.text) for outer in parsers[:-1]):
        return Refusal(word, f"takes {flag} only before the subcommand", is_flag=True)
    if any(_find(inner, word.text) for inner in usage.commands.values()):
        return Refusal(word, f"takes {flag} only after a subcommand", is_flag=True)
    known = [max(names.split(), key=len) for names in usage.options]
    where = " with that subcommand" if parsers[1:] else ""
    return Refusal(word, f"does not take {flag}{where}", known, True)


def _is_literal(word: Word) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z\d_-]*", word.text))


def _check_choice(word: Word, option: Option, where: str) -> Iterator[Refusal]:
    if option.choices and _is_literal(word) and word.text not in option.choices:
        yield Refusal(word, f"does not take {quoted(word.text)} {where}", option.choices)


def refused_by_text(call: Call, code: str) -> Iterator[Refusal]:
    """The long flags whose name is nowhere in the code, however it is spelt there."""
    letters = re.sub(r"[-_]", "", code.lower())
    for word in call.words:
        if word.text == "--":
            return
        flag = re.fullmatch(_FLAG, word.text)
        if not flag or flag[1][1] != "-" or flag[1] in ("--help", *_STAND_INS):
            continue
        if re.sub(r"^--no-|[-_]", "", flag[1].lower()) not in letters:
            known = sorted(set(re.findall(r"(?<![\w-])--[a-z][\w-]+", code)))
            place = Word(flag[1], word.start + flag.start(1))
            yield Refusal(place, f"does not take {quoted(flag[1])}", known, True)
