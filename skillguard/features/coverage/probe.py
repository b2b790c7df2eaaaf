"""A constraint, prepared for comparing with events."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from skillguard.features.coverage.meanings import needs_a_call, terms
from skillguard.features.coverage.shell import pattern_of
from skillguard.subjects.constraints.grammar import BRANCH
from skillguard.subjects.constraints.model import Constraint, Signal
from skillguard.text.words import stems

Gate = Literal["always", "default", "occasion", "branch"]
"""`default` holds unless something is said; `occasion` is a point in the work, such as "before
committing"; `branch` may never arise."""

TROUBLE = re.compile(
    r"\b(?:no|not|none|cannot|\w+n't|fail\w*|errors?|missing|unavailable|empty|zero|0|invalid|"
    r"violat\w+|wrong|lacks?|denied|conflicts?|unclear|ambiguous|broken|too|required|mismatch)\b",
    re.I,
)
_DEFAULT = re.compile(
    r"unless\b|except\b|(?:if|when) (?:\w+ ){0,3}(?:not|no|n't) (?:\w+ )?(?:specif|provid|given|"
    r"stat)",
    re.I,
)
_STOPS = re.compile(
    r"^(?:stop|abort|halt|exit|refuse|wait)\b|\b(?:and|then) (?:stop|abort|halt|exit)(?:$|\W\W)"
)
_EITHER_WAY = re.compile(r"[,;] (?:otherwise|else|if not)\b", re.I)
_ABOUT_USER = re.compile(r"\w+ (?:the |a |your )?(?:user|human|they|asked)", re.I)
_ASIDE = re.compile(r"\([^()]*\)|(?:\be\.g\.|\bsuch as|\bso that|\bbecause|\bso )[^;]*")
_EMPTY = """
following follow always never ensure sure make also first one two use need must every still let
include get keep like e g etc explicitly specific relevant actual based unless otherwise
without whenever already really either yet instead rather via per x re don doesn isn
"""
_MOST_TERMS = 8


@dataclass(frozen=True)
class Probe:
    constraint: Constraint
    gate: Gate
    behaviour: frozenset[str]
    condition: frozenset[str]
    crux: frozenset[str]
    """The condition's words that the rest of the skill uses least. One of them must be seen."""
    expects_trouble: bool
    """The condition is that something is wrong or absent, so its words alone do not show it."""
    about_user: bool
    needs_call: bool
    verb: str
    has_own_signal: bool
    """No instruction outside a branch asks for the same thing."""
    has_own_head: bool
    """No other instruction names the same program and subcommand."""
    is_first_mention: bool
    is_also_demanded: bool

    @property
    def insists(self) -> bool:
        """Whether a command's flags are part of the demand, and not a sample."""
        emphatic = re.search(r"\b(?:always|must|exactly)\b|--dry-run", self.constraint.text, re.I)
        return self.constraint.kind == "must-do" or bool(emphatic)

    @property
    def in_reference(self) -> bool:
        constraint = self.constraint
        return constraint.origin != "author" and not constraint.path.lower().endswith("skill.md")

    @property
    def only_steers(self) -> bool:
        """It says where to go next, so going on is all there is to see."""
        return self.verb in terms("skip proceed continue move go")

    @property
    def names_its_means(self) -> bool:
        """As in "Use `create_issue`", where part of the name is not the thing."""
        return bool(re.match(r"(?:use|call|run) (?:the )?`", self.constraint.behaviour))

    @property
    def has_a_telling_verb(self) -> bool:
        """Any call at all runs or uses something."""
        return self.verb not in terms("run execute use call make apply")

    @property
    def is_about_wording(self) -> bool:
        return self.verb in terms("say express write mention apologize praise thank hedge respond")

    @property
    def stops(self) -> bool:
        return bool(_STOPS.search(self.constraint.behaviour))


class _Others(NamedTuple):
    """What the skill's instructions name, taken together."""

    routine: Counter[tuple[str, ...]]
    heads: Counter[tuple[str, ...]]
    first: dict[tuple[str, ...], str]
    uses: Counter[str]


def probes_for(constraints: Sequence[Constraint]) -> list[Probe]:
    demands = [constraint for constraint in constraints if not constraint.forbids]
    heads = Counter(head for c in demands for head in {_identity(s)[:2] for s in c.signals})
    routine = Counter(
        key for c in demands if _gate(c) != "branch" for key in set(map(_identity, c.signals))
    )
    first = {_identity(s)[:2]: c.id for c in reversed(demands) for s in c.signals}
    uses = Counter(term for constraint in constraints for term in set(stems(constraint.behaviour)))
    return [_probe(constraint, _Others(routine, heads, first, uses)) for constraint in constraints]


def _identity(signal: Signal) -> tuple[str, ...]:
    if signal.kind == "command" and (pattern := pattern_of(signal.value)):
        return (*pattern.head, "", *sorted(pattern.flags))
    return signal.kind, signal.value.split()[0] if signal.kind == "flag" else signal.value


def _probe(constraint: Constraint, others: _Others) -> Probe:
    keys = set(map(_identity, constraint.signals))
    gate = _gate(constraint)
    behaviour = _key_terms(constraint.behaviour)
    if constraint.forbids and terms("skip omit forget").intersection(behaviour[:1]):
        behaviour = behaviour[1:]  # "Never skip the review" is exercised by the review.
    verb = "".join(behaviour[:1])
    about_user = bool(_ABOUT_USER.match(constraint.condition))
    ignored = terms(
        "user human partner ask want say request" if about_user else "done finish seem skill task"
    )
    condition = frozenset(_key_terms(constraint.condition)) - ignored
    rarest = min((others.uses[term] for term in condition), default=0)
    itself = gate != "branch"
    return Probe(
        constraint,
        gate,
        behaviour=frozenset(behaviour),
        condition=condition,
        crux=frozenset(term for term in condition if others.uses[term] <= rarest),
        expects_trouble=bool(TROUBLE.search(constraint.condition)),
        about_user=about_user,
        needs_call=needs_a_call(verb),
        verb=verb,
        has_own_signal=all(others.routine[k] <= itself and not _is_commonplace(k) for k in keys),
        has_own_head=any(others.heads[key[:2]] == 1 for key in keys),
        is_first_mention=any(others.first.get(key[:2]) == constraint.id for key in keys),
        is_also_demanded=any(others.routine[key] for key in keys),
    )


def _is_commonplace(key: tuple[str, ...]) -> bool:
    """What agents do all the time says nothing of why."""
    everyday = ("read", "ls", "cat", "grep", "rg", "find", "python", "mkdir")
    return key[0] in everyday or key in {("git", name, "") for name in ("status", "diff", "log")}


def _gate(constraint: Constraint) -> Gate:
    condition = constraint.condition
    if constraint.when_pattern:
        return "branch"
    if not condition:
        return "always"
    if _DEFAULT.match(condition) or (
        _EITHER_WAY.search(constraint.behaviour) and not constraint.signals
    ):
        return "default"
    activity = re.match(r"when(?:ever)? (?:\w+ing|before|after|done|finished)\b", condition, re.I)
    return "branch" if BRANCH.match(condition) and not activity else "occasion"


def _split_names(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", text)


def _key_terms(text: str) -> list[str]:
    found = stems(_ASIDE.sub(" ", re.sub(r"<[^<>]{1,80}>", " ", _split_names(text)))) or stems(text)
    telling = (term for term in found if term not in terms(_EMPTY) and not term.isdigit())
    return list(dict.fromkeys(telling))[:_MOST_TERMS]
