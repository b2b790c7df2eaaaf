"""Takes a description apart: what it claims, and what it rules out."""

import re

from skillguard.text.sentences import DESCRIPTION, split_sentences
from skillguard.text.words import stems

# Patterns are compiled on first use, since the hooks import this module and rarely need it.
_USE = r"(?:use|trigger|invoke|activate|apply|load|fire|run|call|pick|choose|select)"
# From one of these to the end of its sentence, the text says when not to use the skill.
_EXCLUSION = rf"""(?x)\b(?:
      (?:do\ not|don['’]t|never|(?:should|must)(?:\ not|n['’]t)(?:\ be)?|when\ not\ to)\ {_USE}
    | not\ (?:(?:intended|meant|suitable|suited|designed|appropriate|used|to\ be\ used)\ )?
      (?:for|when)\b
    | (?:does\ not|doesn['’]t|will\ not|won['’]t)\ (?:cover|handle|apply|include|support|trigger)
    | (?:out\ of|outside(?:\ \w+)?)\ scope | unsuitable\ for | anti-?triggers?\b
    | (?<!never\ )(?<!not\ )(?<!n.t\ )
      (?:skip|avoid)(?:\ using)?(?:\ (?:it|this|this\ skill))?(?::|\ (?:for|when|if|on)\b)
    | (?<=[,;—–]\ )(?:but\ )?not\ (?!just\b|only\b|merely\b|limited\b|restricted\b)
    | exclud(?:es|ing|ed:) | except\ (?:for|when)\b
    )"""
# A sentence that sends the reader to another skill is an exclusion as a whole.
_REDIRECT = (
    r"\binstead\W{0,3}$|\b(?:use|see|prefer) \S+ instead\b|\bout of scope\W{0,3}$"
    r"|^(?:for|to|if|when)\b.{0,240}, (?:use|see|prefer|try) (?!this\b|it\b|when\b)"
    r"|^(?:not(?! (?:just|only|merely|limited|restricted|sure)\b)|distinct from|unlike) "
    r"|^(?:use|see|prefer) (?:the )?[`/]?\w+[-:][\w:-]+`? (?:for|when|to)"
)
_LEAD_IN = (
    r"(?i)^\W*(?:(?:also|always|only|make sure to) )?"
    r"(?:use[ds]?|trigger(?:s|ed)?|invoke|activates?)"
    r"(?: (?:this skill|this|it))?(?: (?:when(?:ever)?|for|on|if|to))?\b:? ?"
    r"(?:(?:the |a )?users? (?:asks?|wants?|needs?|says?|mentions?)(?: (?:to|for|about))? )?"
)
_LIST_BREAK = r"[;:,()—–\"“”] ?(?:(?:or|and) )?| - "


def sentences(text: str) -> list[str]:
    return list(filter(None, split_sentences(" ".join(text.split()), DESCRIPTION)))


def split_exclusions(text: str) -> tuple[str, list[str]]:
    """The text without its "do not use for…" clauses, and those clauses."""
    claims, exclusions = [], []
    for sentence in sentences(text):
        start = _exclusion_start(sentence)
        if claim := sentence[:start].rstrip(" ,;(—–-*"):
            claims.append(claim if claim.rstrip("\"'”)")[-1:] in ".!?。" else claim + ".")
        if sentence[start:]:
            exclusions.append(sentence[start:])
    return " ".join(claims), exclusions


def _exclusion_start(sentence: str) -> int:
    lowered = sentence.replace("İ", "i").lower()
    start = found.start() if (found := re.search(_EXCLUSION, lowered)) else len(sentence)
    offset = 0
    for clause in lowered.split("; "):
        if offset + len(clause) <= start and re.search(_REDIRECT, clause):
            return offset
        offset += len(clause) + 2
    return start


def uses(text: str) -> list[str]:
    """The separate things that a description says its skill is for, as short phrases."""
    phrases: dict[frozenset[str], str] = {}
    for sentence in sentences(split_exclusions(text)[0]):
        for part in re.split(_LIST_BREAK, re.sub(_LEAD_IN, "", sentence)):
            phrase = part.strip(" .!?*'`")
            if len(terms := frozenset(stems(phrase))) >= 2:
                phrases.setdefault(terms, phrase)
    return list(phrases.values())
