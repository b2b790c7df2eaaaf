"""Splits an answer into the statements that can be true or false."""

import re

from skillguard.text.sentences import ANSWER, split_sentences

_FENCE = re.compile(r"^ {0,3}(?:```|~~~)")
_MARKUP = re.compile(r"^\s{0,12}(?:[-*+•>]|\d{1,3}[.)])\s+|\*\*|__|`")
_TABLE_RULE = re.compile(r"[\s|:-]+")
_CLAUSE_BREAK = re.compile(
    r"; |, (?=(?:while|whereas|but)\b)|,? and (?=(?:it|its|he|she|they|there|is|was|has)\b)"
)
_COURTESY = re.compile(
    r"\W{0,4}(?:please |just )?(?:let me know|feel free|(?:i )?hope (?:this|that) helps|thanks"
    r"|thank you|you(?:'re| are) welcome|(?:i'm |i am |i'(?:d|ll) be )?(?:happy|glad) to|if you\b"
    r"|(?:would|do) you (?:like|want|need) (?:me|to|any|more)|(?:shall|should|can|may) i\b"
    r"|(?:could|can) you\b|is there anything|anything else|how can i|try again|please\b"
    r"|(?:unfortunately, |i'm afraid )?(?:i|my tools?) "
    r"(?:(?:can(?:'t|not| only)|do(?:es)?(?:n't| not))"
    r" (?:have access|access|see|show|provide|tell))|i(?:'d| would)? (?:recommend|suggest)\b"
    r"|you (?:can|may want to|might want to) (?:check|view|contact|track|find|try)\b"
    r"|(?:which|what is your|what's your)\b.{0,200}\?$"
    r"|(?:sure|good news|great news|done|certainly|of course"
    r"|okay|ok|hello|hi|sorry|got it|yes|no)\W{0,3}$)",
    re.I,
)


def split_claims(text: str) -> list[str]:
    """Clauses, list items and table rows; not code, headings, lead-ins, advice or courtesies."""
    return [
        clause.strip()
        for line in _prose_lines(text)
        for sentence in split_sentences(line, ANSWER)
        if not _COURTESY.match(sentence.replace("’", "'")) and not _is_lead_in(sentence)
        for clause in _CLAUSE_BREAK.split(sentence)
        if any(map(str.isalnum, clause))
    ]


def _is_lead_in(sentence: str) -> bool:
    return sentence.endswith(":") and not any(map(str.isdigit, sentence))


def _prose_lines(text: str) -> list[str]:
    kept: list[str] = []
    in_code = False
    for line in text.splitlines():
        if _FENCE.match(line):
            in_code = not in_code
        elif "|" in line and _TABLE_RULE.fullmatch(line):
            del kept[-1:]  # The row above holds the table's headings.
        elif not in_code and not line.lstrip().startswith(("# ", "##")):
            kept.append(" ".join(_MARKUP.sub("", line).split()))
    return kept
