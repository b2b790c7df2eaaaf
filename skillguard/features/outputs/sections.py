"""Whether a response has a required section."""

import re

from skillguard.features.outputs.model import Check
from skillguard.features.outputs.reading import Reading
from skillguard.text.words import stem, words

_ASIDE = re.compile(r"\([^()]*\)")
_ALTERNATIVES = re.compile(r"/| or ")
_JOINING_WORDS = frozenset({"a", "an", "the", "and", "of", "for", "to", "in", "on", "with"})
_TASK = re.compile(r"^\s*+(?:[-*+] \[[ xX]\]|[☐☑✅]) ", re.M)


def check_section(title: str, reading: Reading) -> Check:
    titles = [_terms(found) for found in reading.titles]
    wanted = [_terms(way) for way in _ALTERNATIVES.split(_ASIDE.sub("", title) or title)]
    wanted = [terms for terms in wanted if terms]
    if any(terms <= found for terms in wanted for found in titles):
        return Check("met")
    # "Key findings" for "Summary of findings": it has most of the words, and little else.
    if any(_resembles(terms, found) for terms in wanted for found in titles):
        return Check("met", "estimated", "a section has a similar title")
    if "checklist" in words(title) and len(_TASK.findall(reading.everything)) > 1:
        return Check("met", "estimated", "there is a checklist, without that title")
    return Check("violated")


def _terms(title: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(title) if word not in _JOINING_WORDS)


def _resembles(wanted: frozenset[str], found: frozenset[str]) -> bool:
    shared = len(wanted & found)
    return shared * 2 >= len(wanted) and shared * 2 > len(found) - (shared > 1)
