"""A constraint, prepared for comparing with events."""

import re
from dataclasses import dataclass
from typing import Literal

from skillguard.constraints.grammar import BRANCH
from skillguard.constraints.signals import PLACEHOLDER
from skillguard.coverage.meanings import needs_a_call, terms
from skillguard.model.constraint import Constraint
from skillguard.text.words import stems

Gate = Literal["always", "default", "occasion", "branch"]
"""`default` holds unless something is said; `occasion` is a point in the work, such as "before
committing"; `branch` may never arise."""

TROUBLE = re.compile(
    r"\b(?:no|not|none|cannot|\w+n't|fail\w*|errors?|missing|unavailable|empty|zero|invalid|"
    r"violat\w+|wrong|lacks?|denied|conflicts?|unclear|ambiguous|broken|too|required|mismatch)\b",
    re.I,
)
_DEFAULT = re.compile(
    r"unless\b|except\b|(?:if|when) (?:\w+ ){0,3}(?:not|no|n't) (?:\w+ )?(?:specif|provid|given|"
    r"stat)",
    re.I,
)
_ASIDE = re.compile(r"\([^()]*\)|(?:\be\.g\.|\bsuch as|\bso that|\bbecause|\bso )[^;]*")
_EMPTY = (
    "following follow always never ensure sure make also first one two use need must every still "
    "get keep like e g etc explicitly specific relevant actual based unless otherwise without "
    "whenever already really either yet instead rather via per x"
)
_MOST_TERMS = 8


@dataclass(frozen=True)
class Probe:
    constraint: Constraint
    gate: Gate
    behaviour: frozenset[str]
    condition: frozenset[str]
    expects_trouble: bool
    """The condition is that something is wrong or absent, so its words alone do not show it."""
    about_user: bool
    needs_call: bool

    @property
    def stops(self) -> bool:
        return bool(re.match(r"(?:stop|abort|halt|exit|refuse|wait)\b", self.constraint.behaviour))


def probe_for(constraint: Constraint) -> Probe:
    behaviour = _key_terms(constraint.behaviour)
    condition = constraint.condition
    about_user = bool(re.match(r"\w+ (?:the |a |your )?(?:user|human|they|asked)", condition, re.I))
    asked = terms("user human partner ask want say request") if about_user else frozenset()
    return Probe(
        constraint,
        _gate(constraint),
        frozenset(behaviour),
        frozenset(_key_terms(condition)) - asked,
        bool(TROUBLE.search(condition)),
        about_user,
        bool(behaviour) and needs_a_call(behaviour[0]),
    )


def _gate(constraint: Constraint) -> Gate:
    condition = constraint.condition
    if constraint.when_pattern:
        return "branch"
    if not condition:
        return "always"
    if _DEFAULT.match(condition):
        return "default"
    activity = re.match(r"when(?:ever)? (?:\w+ing|before|after)\b", condition, re.I)
    return "branch" if BRANCH.match(condition) and not activity else "occasion"


def _key_terms(text: str) -> list[str]:
    found = stems(_ASIDE.sub(" ", PLACEHOLDER.sub(" ", text.replace("_", " ")))) or stems(text)
    telling = (term for term in found if term not in terms(_EMPTY) and not term.isdigit())
    return list(dict.fromkeys(telling))[:_MOST_TERMS]
