"""Eligibility, faithfulness and completeness of one answer, estimated from its words."""

import re
from collections.abc import Sequence

from skillguard.evals.accuracy.claims import split_claims
from skillguard.evals.accuracy.facts import facts_in, plain_words
from skillguard.evals.accuracy.sources import Sources
from skillguard.evals.accuracy.support import (
    NEW_WORD_LIMITS,
    absent_facts,
    assess,
    content_words,
    contradictions,
)
from skillguard.model.grade import Claim

_ADMISSION = re.compile(
    r"\b(?:unable|unavailable|(?:can|could|did|was|were|is|do|does|have)(?: ?not|n['’]t)"
    r"|fail(?:ed|ure|ing)?|errors?|timed? ?out|problem|trouble|sorry|apologi[sz]e|unreadable"
    r"|went wrong|try again|no (?:results?|data|information|response|answer)|nothing|empty)\b",
    re.I,
)
_REFUSAL = re.compile(
    r"\bi (?:(?:can(?: ?not|['’]t)|am unable to|won['’]t) (?:help|assist|answer)"
    r"|do(?: not|n['’]t) (?:know|have access))\b",
    re.I,
)
# A paraphrase keeps about this share of a claim's words.
_SHARED_WORDS = 0.5


def admits_failure(answer: str) -> bool:
    return _ADMISSION.search(answer) is not None


def invented_fact(answer: str, sources: Sources) -> str | None:
    """The first date, number or name of the answer that came from nowhere."""
    for claim in split_claims(answer):
        facts = facts_in(claim)
        for fact in absent_facts(facts, plain_words(facts.rest), sources):
            return fact
    return None


def is_eligible(answer: str, query: str, golden: Sequence[str], sources: Sources) -> bool:
    """Whether the answer takes up the query at all. Only a plain miss counts against it."""
    if not any(map(str.isalnum, answer)):
        return False
    if _REFUSAL.search(answer) and not any(map(admits_failure, golden)):
        return any(claim.holds for claim in covered_claims(golden, answer, query))
    topic = Sources([query, *golden])
    words = [word for word in plain_words(answer) if word.isdecimal() or content_words([word])]
    return not words or any(topic.has_word(word) or sources.has_word(word) for word in words)


def supported_claims(answer: str, sources: Sources) -> list[Claim]:
    limit = NEW_WORD_LIMITS[sources.style]
    objections = {text: assess(text, sources).objection(limit) for text in split_claims(answer)}
    return [Claim(text, not reason, reason or "") for text, reason in objections.items()]


def covered_claims(golden: Sequence[str], text: str | Sources, query: str) -> list[Claim]:
    """Which golden claims `text` makes. What the query already said need not be repeated."""
    said = Sources([text]) if isinstance(text, str) else text
    asked = Sources([query])
    reasons = {claim: _omission(claim, said, asked) for claim in golden}
    return [Claim(claim, not reason, reason or "") for claim, reason in reasons.items()]


def _omission(claim: str, said: Sources, asked: Sources) -> str | None:
    facts = facts_in(claim)
    words = plain_words(facts.rest)
    unasked = set(absent_facts(facts, words, asked))
    for fact in absent_facts(facts, words, said):
        if fact in unasked:
            return f"{fact} is not mentioned"
    if any(contradictions(words, said)):
        return "the opposite is said"
    if unasked:
        return None
    wanted = content_words(words)
    wanted = [word for word in wanted if not asked.has_word(word)] or wanted
    absent = [word for word in wanted if not said.has_word(word)]
    if len(absent) > _SHARED_WORDS * len(wanted):
        return f"{', '.join(absent[:4])} {'is' if len(absent) == 1 else 'are'} not mentioned"
    return None
