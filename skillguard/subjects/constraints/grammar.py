"""Splits prose into sentences, and reads a sentence as condition and behaviour."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillguard.subjects.constraints.vocabulary import (
    CLOSED_WORDS,
    DETERMINERS,
    FINITE_VERBS,
    NOUN_VERBS,
    PLAIN_VERBS,
    VERBS,
)
from skillguard.text.sentences import INSTRUCTION, sentence_spans

_LONGEST_SENTENCE = 1200
_ENCLOSED = re.compile(r'`[^`]{1,400}`|"[^"]{1,400}"|\([^()]{1,400}\)')
_MARKER = re.compile(
    r"(?:[^\w`\"'(\[<{$/.~-]|-(?= ))*+(?:(?:step|phase) \w{1,3}(?:\.\d)? ?[:.—–-] *|\d\w?[.)] +)?",
    re.I,
)
_FILLER = re.compile(
    r"(?:(?:please|must(?! not| never)|then|first|next|finally|now|also|always|just|only|still|"
    r"and|but|so|instead|"
    r"again|afterwards|by default|you (?:will|should|must|need to|have to)(?! not| never)|"
    r"(?:make|be) sure to|remember to|(?:do not|don't) forget to|it(?:'s| is) (?:\w+ )?"
    r"(?:best|important|essential|critical) to|(?!apply|reply|supply|rely)[a-z]{3,}ly),? ){1,4}",
    re.I,
)
_NEGATION = re.compile(
    r"(?:you )?(?:never(?: ever)?|do not(?: ever)?|don't(?: ever)?|avoid|refrain from|"
    r"cannot(?= \w)|"
    r"(?:must|should|shall) (?:not|never)|mustn't|shouldn't):? ",
    re.I,
)
_OPENER = re.compile(
    r"(?:if|when|whenever|unless|once|in case|before|after|while|during|until|upon|for|on|to|"
    r"using|in|with|at|from|as|based on|where)\b",
    re.I,
)
BRANCH = re.compile(r"(?:only )?(?:if|when|whenever|in case|otherwise|else)\b", re.I)
_CLAUSE_BREAK = re.compile(r", |: | ?(?:→|->|=>|⇒) ?| [—–-] |—| then ")
_LABEL_BREAK = re.compile(r": ?| [—–-] |—|\? | ?(?:→|->) ")
_MODAL = re.compile(
    r" (?:must|should|shall|(?:needs?|has|have|(?:is|are) required) to)( not| never|n't)? (?=\w)",
    re.I,
)
_TRAILING = re.compile(r",? (?=(?:only )?(?:if|when|whenever|unless) )", re.I)
_QUALIFIER = re.compile(r",? (?=(?:without|before|until|except|while|after) )", re.I)
_EMPHATIC = re.compile(
    r"(?:[,;] (?:so )?| [—–] )(?=(?:always|never|please|do not|don't|you must) )|; |, so ", re.I
)
_RESTRICTION = re.compile(
    r"(?<=\0) (?!\w+ any \w+$)"
    r"(?=(?:on|for|against|inside|outside|in(?! place| your| the (?:resp|ans|out))) )"
)
_ASKS_WHETHER = re.compile(
    r"(?:check|see|determine|verify|assess|evaluate|confirm|ask|test|decide|detect|note)\b", re.I
)


class Reading(NamedTuple):
    behaviour: str
    condition: str = ""
    forbids: bool = False
    label: str = ""


def masked(text: str) -> str:
    """`text` with code, quotations and brackets blanked, so that offsets still agree."""
    return _ENCLOSED.sub(lambda match: "\0" * len(match[0]), text)


def sentences(text: str) -> Iterator[tuple[int, int, str]]:
    """Each sentence, after the offsets of its first and last line within `text`."""
    counted = row = 0
    for start, stop in sentence_spans(masked(text), INSTRUCTION):
        if body := text[start:stop].strip():
            start = text.index(body, start)
            counted, row = start, row + text.count("\n", counted, start)
            yield row, row + body.count("\n"), " ".join(body.split())[:_LONGEST_SENTENCE]


def unmarked(text: str) -> str:
    """Without a leading symbol, number or "Step 2:"."""
    match = _MARKER.match(text)
    return text[match.end() :] if match else text


def read_instruction(sentence: str) -> Reading | None:
    """None when the sentence tells nobody to do anything."""
    text = unmarked(sentence).rstrip(" .!")
    if otherwise := re.match(r"(?:otherwise|else)[,:]? ", text, re.I):
        reading = _clause(text[otherwise.end() :])
        return reading and reading._replace(condition=reading.condition or "otherwise")
    reading = _after_condition(text) or _clause(text) or _after_label(text) or _modal(text)
    return reading or _emphatic_clause(text)


def _emphatic_clause(text: str) -> Reading | None:
    """An order after a statement: "There are six tools, always use them first"."""
    gap = _EMPHATIC.search(masked(text))
    return _clause(text[gap.end() :]) if gap else None


def _after_condition(text: str) -> Reading | None:
    text = _without_filler(text)
    if not _OPENER.match(text):
        return None
    for gap in list(_CLAUSE_BREAK.finditer(masked(text)))[:8]:
        condition, rest = text[: gap.start()], unmarked(text[gap.end() :])
        if (
            gap[0] == ", "
            and re.match(r"[^,]{1,30}, (?:and|or) [^,]+,", rest)
            and len(condition.split()) < 4
        ):
            continue  # The comma is inside a list: "when names, paths, or ids change, ...".
        reading = _clause(rest) or _modal(rest)
        if not reading and BRANCH.match(rest):
            reading = _after_condition(rest)
        if not reading and BRANCH.match(text) and _has_no_subject(rest):
            reading = with_trailing_condition(rest)
        if reading:
            both = " and ".join(filter(None, (_lower_first(condition), reading.condition)))
            return reading._replace(condition=both)
    return None


def _has_no_subject(text: str) -> bool:
    """After "If ...,", a clause that opens with a bare word and a preposition is an order."""
    first, second, *_ = *masked(text).split()[:2], "", ""
    inflected = first.endswith(("s", "ing", "ed", "ly")) or first in CLOSED_WORDS | DETERMINERS
    links = second in ("on", "to", "with", "for", "up", "out", "back", "from", "into")
    return first.isalpha() and first.islower() and links and not inflected


def _after_label(text: str) -> Reading | None:
    gap = _LABEL_BREAK.search(masked(text))
    if not gap or len(masked(text)[: gap.start()].split()) > 8:
        return None
    label, rest = text[: gap.start()], unmarked(text[gap.end() :])
    reading = _after_condition(rest) or _clause(rest) or _modal(rest)
    if reading and not reading.condition and gap[0].strip() in ("?", "→", "->"):
        reading = reading._replace(condition=f"if {_lower_first(label)}")
    return reading and reading._replace(label=label)


def _clause(text: str) -> Reading | None:
    text = _without_filler(text)
    if negation := _NEGATION.match(text):
        rest = _without_filler(text[negation.end() :])
        if text.endswith("?") or re.match(r"(?:need|have|know|worry|hesitate|want)\b", rest, re.I):
            return None
        return with_trailing_condition(rest, forbids=True)
    if re.match(
        r"(?:at most|at least|exactly|no more than|one) (?:\w+ ){1,4}(?:per|at a time)\b",
        text,
        re.I,
    ):
        return with_trailing_condition(f"keep to {_lower_first(text)}")
    return with_trailing_condition(text) if is_imperative(text) else None


def _modal(text: str) -> Reading | None:
    shape = masked(text)
    modal = _MODAL.search(shape)
    if not modal or text.endswith("?") or _OPENER.match(text):
        return None
    subject = shape[: modal.start()].lower().split()
    explains = {"that", "which", "what", "why", "how", "who", "if", "when", "because", "i", "we"}
    if len(subject) > 9 or not (explains | FINITE_VERBS).isdisjoint(subject):
        return None
    rest = text[modal.end() :]
    if re.match(r"(?:now )?(?:see|work|look like)\b", rest):
        return None
    if subject[-1:] not in (["you"], ["agent"], ["assistant"], ["claude"]):
        if rest.startswith("have been") or subject in (["it"], ["they"], ["users"]):
            return None
        rest = f"{'let' if modal[1] else 'have'} {_lower_first(text[: modal.start()])} {rest}"
    return with_trailing_condition(rest, forbids=bool(modal[1]))


def with_trailing_condition(text: str, forbids: bool = False) -> Reading:
    shape = re.split(r"; | [—–-] ", masked(text))[0]
    gap = _TRAILING.search(shape) or (_QUALIFIER.search(shape) if forbids else None)
    if forbids and not gap and "`" in text:
        gap = _RESTRICTION.search(shape)
    if not gap and (
        aside := re.search(r" \(((?:only )?(?:if|when) [^()]{1,200})\)", text[: len(shape)])
    ):
        return Reading(_lower_first(text.replace(aside[0], "").rstrip(":")), aside[1], forbids)
    if not gap or (_ASKS_WHETHER.match(text) and len(shape[: gap.start()].split()) < 4):
        return Reading(_lower_first(text.rstrip(":")), "", forbids)
    condition = text[gap.end() : len(shape)].rstrip(":")
    behaviour = text[: gap.start()]
    if behaviour.endswith(("—", "–", "-", ":", " and", " or", " but", " even")):
        return Reading(_lower_first(text.rstrip(":")), "", forbids)
    return Reading(_lower_first(behaviour), condition, forbids)


def is_imperative(text: str) -> bool:
    tokens = masked(text).split()[:6]
    if not tokens:
        return False
    verb, *rest = (token.lower().rstrip(",.!") for token in tokens)
    if verb.endswith(":"):
        if not rest and verb[:-1] in PLAIN_VERBS:
            return True
        return (tokens[0].isupper() and verb[:-1] in VERBS) or verb[:-1] in ("run", "check", "use")
    if (text.endswith("?") and ": " not in text) or (
        rest and rest[0] in FINITE_VERBS | {"of", "=", "must", "should"}
    ):
        return False
    verb = verb.partition("/")[0].removeprefix("re-")
    if verb not in VERBS:
        return bool(rest) and rest[0] in DETERMINERS and _could_be_verb(verb, tokens[0])
    if verb in NOUN_VERBS and re.fullmatch(r"\w+ \(`[^`]+`\)", text):  # A link's label.
        return False
    if not rest or rest[0] in DETERMINERS or rest[0].startswith("\0"):
        return True
    return not _is_noun_phrase(verb, tokens, rest)


def _could_be_verb(word: str, written: str) -> bool:
    inflected = word.endswith(("ing", "ed", "ly")) or (word[-1:] == "s" and word[-2:] != "ss")
    plain = word.isalpha() and word.isascii() and written[1:].islower() and len(word) > 3
    return plain and not inflected and word not in CLOSED_WORDS


def _is_noun_phrase(verb: str, tokens: list[str], rest: list[str]) -> bool:
    if rest[0] in ("—", "–", "-", "→") and not tokens[0].isupper():
        return True
    if verb not in NOUN_VERBS or rest[0] in CLOSED_WORDS:
        return False
    if len(rest) > 1 and rest[1] in FINITE_VERBS | {"must", "should", "—", "–", "-"}:
        return True
    return (rest[0].endswith(":") and len(rest) > 1) or (
        len(tokens) <= 3 and all(map(str.istitle, tokens))
    )


def _without_filler(text: str) -> str:
    filler = _FILLER.match(text)
    return text[filler.end() :] if filler else text


def _lower_first(text: str) -> str:
    first = text.partition(" ")[0]
    keep = not first.istitle() and first.lower().strip(":") not in VERBS | CLOSED_WORDS
    return text if keep else first.lower() + text[len(first) :]
