"""Eligibility, faithfulness and completeness of one answer, estimated from its words."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from skillguard.features.evals.accuracy.claims import split_claims
from skillguard.features.evals.accuracy.facts import Facts, facts_in, plain_words
from skillguard.features.evals.accuracy.sources import Sources, shared_sources
from skillguard.features.evals.accuracy.support import (
    NEW_WORD_LIMITS,
    absent_facts,
    assess,
    content_words,
    contradictions,
)
from skillguard.features.evals.grade import Claim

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
    topic = shared_sources((query, *golden))
    words = [word for word in plain_words(answer) if word.isdecimal() or content_words([word])]
    return not words or any(topic.has_word(word) or sources.has_word(word) for word in words)


def supported_claims(answer: str, sources: Sources) -> list[Claim]:
    limit = NEW_WORD_LIMITS[sources.style]
    objections = {text: assess(text, sources).objection(limit) for text in split_claims(answer)}
    return [Claim(text, not reason, reason or "") for text, reason in objections.items()]


def covered_claims(golden: Sequence[str], text: str | Sources, query: str) -> list[Claim]:
    """Which golden claims `text` makes. What the query already said need not be repeated."""
    said = Sources([text]) if isinstance(text, str) else text
    reasons = {claim: _omission(_demand(claim, query), said) for claim in golden}
    return [Claim(claim, not reason, reason or "") for claim, reason in reasons.items()]


class _Demand(NamedTuple):
    """What a golden claim adds to the query."""

    facts: Facts
    words: list[str]
    new_facts: frozenset[str]
    new_words: list[str]


@lru_cache(maxsize=256)
def _demand(claim: str, query: str) -> _Demand:
    asked = shared_sources((query,))
    facts = facts_in(claim)
    words = plain_words(facts.rest)
    content = content_words(words)
    new_words = [word for word in content if not asked.has_word(word)] or content
    return _Demand(facts, words, frozenset(absent_facts(facts, words, asked)), new_words)


def _omission(demand: _Demand, said: Sources) -> str | None:
    for fact in absent_facts(demand.facts, demand.words, said) if demand.new_facts else ():
        if fact in demand.new_facts:
            return f"{fact} is not mentioned"
    if any(contradictions(demand.words, said)):
        return "the opposite is said"
    absent = [word for word in demand.new_words if not said.has_word(word)]
    if not demand.new_facts and len(absent) > _SHARED_WORDS * len(demand.new_words):
        return f"{', '.join(absent[:4])} {'is' if len(absent) == 1 else 'are'} not mentioned"
    return None
