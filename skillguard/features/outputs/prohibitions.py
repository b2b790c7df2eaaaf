"""Whether a response is free of what a MUST NOT forbids."""

import re
from collections.abc import Callable, Iterable

from skillguard.features.outputs.demands import (
    NEEDS_A_TRACE,
    NOTHING_EXACT,
    check_length,
    in_words,
    key_terms,
    literals,
    main_clause,
)
from skillguard.features.outputs.model import Check, cannot_tell
from skillguard.features.outputs.obligations import applies
from skillguard.features.outputs.reading import Reading, Row, warns_against
from skillguard.subjects.constraints.model import Constraint, Signal
from skillguard.subjects.constraints.signals import PLACEHOLDER, find_in_text
from skillguard.text.secrets import find_secrets
from skillguard.text.words import stem, stems, words

_PRODUCES = re.compile(
    r"(?:use|using|include|write|add|put|call|import|emit|output|print|return|suggest|recommend"
    r"|leave|mention|show|say|expose|reveal|hard-?code|generate|produce)\b",
    re.I,
)
_BARE_LIST = re.compile(
    r"""\S+ (?:(?:the|an?|any|bare|words?|phrases?|functions?|keywords?|or|and|`[^`]+`|"[^"]+")"""
    r"""[ ,.]*+)+(?:comments?|markers?)? ?"""
    r"""(?:in (?:the|a|your) (?:response|answer|reply|output|code)|(?:in|on|for) any \w+"""
    r"""|anywhere|ever)?\W*""",
    re.I,
)
# These stand in comments and prose, where other code is only being talked about.
_MARKERS = ("TODO", "FIXME", "TBD", "XXX", "HACK")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--) ")
_SCOPE = re.compile(r"(?:for|in|on|with|to|as|inside|within) ", re.I)
_DID = re.compile(r"\b(?:I|we)(?:'ve| have| then| also)? (?:ran|run|executed|used) `$", re.I)
_ASSIGNED_SECRET = re.compile(
    r"""(?:password|secret|token|api_?key)["']? ?[=:] ?"""
    r"""["'](?!your|xxx|change)[\w@!#+/=-]{8,}["']""",
    re.I,
)
_SOME_USES = "it is forbidden only in some uses"
_THINGS: dict[str, Callable[[str], object]] = {
    r"e-?mail address(?:es)?": re.compile(r"\w@[\w-]{1,63}\.[A-Za-z]{2}").search,
    r"emojis?": re.compile("[\U0001f300-\U0001faff\u2705\u274c\u2728\u2b50]|\ufe0f").search,
    r"em[ -]dash(?:es)?": re.compile("—").search,
    r"(?:urls|links)": re.compile(r"https?://\w").search,
    r"(?:secrets|credentials|api keys|passwords)": lambda text: (
        next(find_secrets(text), None) or _ASSIGNED_SECRET.search(text)
    ),
}


def check_prohibition(constraint: Constraint, reading: Reading) -> Check:
    check = _absence(constraint, reading)
    if check.status != "violated" or applies(constraint, reading):
        return check
    if not constraint.when_pattern and _SCOPE.match(constraint.condition):
        return check._replace(evidence="estimated", reason=_SOME_USES)
    return cannot_tell("nothing shows that its condition arose")


def _absence(constraint: Constraint, reading: Reading) -> Check:
    clause = main_clause(constraint.behaviour)
    if signals := in_words(constraint):
        return _of_signals(signals, reading)
    if length := check_length(constraint, reading):
        return length
    if _PRODUCES.match(clause):
        if named := [literal for literal in literals(clause) if words(literal)]:
            return _of_literals(named, reading, exact=bool(_BARE_LIST.fullmatch(clause)))
        for name, is_in in _THINGS.items():
            if thing := re.match(rf"\S+ (?:the |any )?{name}\b", clause, re.I):
                rows = [row for row in reading.rows if is_in(row.text)]
                check = _verdict(rows, exact=not words(clause[thing.end() :]))
                # Only credentials of a known shape can be seen for sure.
                sure = "secrets" not in name or any(any(find_secrets(row.text)) for row in rows)
                return check if sure else check._replace(evidence="estimated")
    if constraint.signals:
        return _of_commands(constraint.signals, reading) or cannot_tell(NEEDS_A_TRACE)
    return _admitted(clause, reading)


def _of_commands(signals: Iterable[Signal], reading: Reading) -> Check | None:
    """A plain command may be left to the user. One that a flag makes harmful may not be offered."""
    for command in (signal.value for signal in signals if signal.kind == "command"):
        pattern = re.compile(_literal_pattern(command))
        for row in (row for row in reading.rows if not row.disowned):
            if not (found := pattern.search(row.text)):
                continue
            before = row.text[: found.start()]
            if row.is_code and " -" in command and before.strip() in ("", "$", "sudo"):
                return Check("violated", found_at=row.place)
            if _DID.search(before[-40:]):
                return Check("violated", "estimated", "a line describes doing it", row.place)
    return None


def _of_signals(signals: Iterable[Signal], reading: Reading) -> Check:
    text = "\n".join(row.text for row in reading.rows)
    check = Check("met")
    for signal in (signal for signal in signals if find_in_text(signal, text)):
        rows = [row for row in reading.rows if find_in_text(signal, row.text)]
        if signal.kind == "pattern":
            return Check("violated", found_at=(rows or reading.rows)[0].place)
        if rows:
            check = _verdict([_as_meant(row, signal.value) for row in rows], exact=True)
        if check.status == "violated":
            break
    return check


def _as_meant(row: Row, phrase: str) -> Row:
    """A phrase right after a quotation mark or a "no" is being talked about."""
    first = "".join(words(PLACEHOLDER.sub("", phrase))[:1])
    before = row.text[: max(0, row.text.lower().find(first))]
    mentioned = before.endswith(('"', "“", "`")) or warns_against(" ".join(before.split()[-2:]))
    return row._replace(disowned=row.disowned or (mentioned and not row.is_code))


def _of_literals(named: list[str], reading: Reading, exact: bool) -> Check:
    pattern = re.compile("|".join(map(_literal_pattern, named)))
    rows = []
    for row in reading.rows:
        if found := pattern.search(row.text):
            before = row.text[: found.start()]
            talked_about = not row.is_code or bool(_COMMENT.search(before))
            if found[0] in _MARKERS:
                talked_about = before.endswith(("`", '"')) or warns_against(before)
            rows.append(row._replace(disowned=row.disowned or talked_about))
    return _verdict(rows, exact)


def _literal_pattern(literal: str) -> str:
    code = re.sub(r"\((?:\.\.\.|…)?\)$", "(", literal.strip()) or literal
    start = r"(?<![\w.-])" if code[0].isalnum() or code[0] == "-" else ""
    end = r"(?![\w-])" if code[-1].isalnum() else ""
    return start + r"\s+".join(map(re.escape, code.split() or [code])) + end


def _verdict(rows: list[Row], exact: bool) -> Check:
    if own := next((row for row in rows if not row.disowned), None):
        if exact:
            return Check("violated", found_at=own.place)
        return Check("violated", "estimated", _SOME_USES, own.place)
    return cannot_tell("the response only mentions or quotes it") if rows else Check("met")


def _admitted(clause: str, reading: Reading) -> Check:
    """Prose cannot show that something was not done, but it can say that it was."""
    terms = key_terms(clause) | {stem(verb) for verb in words(clause)[:1]}
    for row in reading.rows if len(terms) > 1 else ():
        if not (row.disowned or warns_against(row.text)) and terms <= set(stems(row.text)):
            return Check("violated", "estimated", "a line describes doing it", row.place)
    return cannot_tell(NOTHING_EXACT)
