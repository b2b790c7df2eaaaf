"""Skills against each other: queries taken, descriptions that overlap, a listing too long."""

from collections.abc import Callable, Iterator, Sequence

from skillguard.core.finding import Finding, Grade, Rule, Severity, quoted
from skillguard.core.skill import Skill
from skillguard.features.triggers.collisions import Theft
from skillguard.features.triggers.gates.figures import routing_line
from skillguard.text.numbers import decimal, percent

QUERIES_STOLEN = Rule(
    "queries-stolen",
    "error",
    "routing",
    "A change makes one skill take another's queries",
    "The robbed skill stops being chosen although nobody touched it. This blocks when it keeps "
    "less than its recall gate, on exact or replayed evidence; otherwise it warns.",
    "Remove or narrow the words named, or say in each skill which requests are the other's.",
    bad="pdf:        triggers: merge pdf, split pdf\npdf-forms:  triggers: fill form, merge pdf",
    good="pdf:        triggers: merge pdf, split pdf\npdf-forms:  triggers: fill form, form field",
    minutes=10,
)
QUERIES_CONTESTED = Rule(
    "queries-contested",
    "warning",
    "routing",
    "Other skills match a skill's queries at least as strongly as it does",
    "Which of them is chosen is then down to chance or to their order.",
    QUERIES_STOLEN.help,
    bad=QUERIES_STOLEN.bad,
    good=QUERIES_STOLEN.good,
    minutes=10,
)
DESCRIPTIONS_OVERLAP = Rule(
    "descriptions-overlap",
    "warning",
    "routing",
    "Two skills are described in nearly the same words",
    "A model that sees only the descriptions has little to choose between them by. Where each "
    "has a word of its own name that the other lacks, it is only noted. `check` warns only of "
    "near copies, and of an edit that brings the two closer.",
    "Say in each description what sets it apart, or merge the skills.",
    bad="a: Reviews code for bugs.\nb: Reviews code for bugs and issues.",
    good="a: Reviews code for logic bugs.\nb: Audits dependencies for known vulnerabilities.",
    minutes=10,
)

# One estimated query is within the estimate's noise.
_NOTABLE = 2
# The estimate gets many queries wrong, so a taker needs a clear share of them.
_CLEAR_SHARE = 0.5


def new_theft(
    victim: Skill, taker: Skill, theft: Theft, evidence: Grade, min_recall: float, at: Skill
) -> Finding:
    """`at` is whichever of the two the change edited."""
    short = _keeps_too_few(theft, min_recall)
    severity: Severity = "error" if short else "warning"
    if evidence == "estimated":
        had_enough = (theft.untaken + len(theft.queries)) / theft.total >= min_recall
        notable = (short and had_enough) or len(theft.queries) >= _NOTABLE
        severity = "warning" if notable else "info"
    return QUERIES_STOLEN.at(
        at.path,
        routing_line(at),
        f"this change makes {quoted(taker.name)} take {len(theft.queries)} of "
        f"{quoted(victim.name)}'s {theft.total} queries{_through(theft)}, leaving it "
        f"{percent(theft.untaken / theft.total, min_recall)} ({evidence})",
        severity=severity,
        key=f"{victim.name} {taker.name}",
    )


def uses_taken(victim: Skill, taker: Skill, theft: Theft, evidence: Grade) -> Finding:
    """For a victim with no queries, whose own phrases stood in for them."""
    return QUERIES_STOLEN.at(
        taker.path,
        routing_line(taker),
        f"this change makes {quoted(taker.name)} match {len(theft.queries)} of "
        f"{quoted(victim.name)}'s {theft.total} stated uses at least as strongly, such as "
        f"{quoted(theft.queries[0], 60)}",
        severity="info" if evidence == "estimated" and len(theft.queries) < _NOTABLE else "warning",
        key=f"{victim.name} {taker.name}",
    )


def standing_thefts(
    victim: Skill,
    thefts: Sequence[Theft],
    evidence: Grade,
    min_recall: float,
    name_of: Callable[[str], str],
) -> Iterator[Finding]:
    if not thefts or not _keeps_too_few(worst := thefts[0], min_recall):
        return
    if evidence != "estimated" or len(worst.queries) >= _NOTABLE:
        is_doubtful = evidence == "estimated" and len(worst.queries) < _CLEAR_SHARE * worst.total
        others = worst.total - worst.untaken - len(worst.queries)
        yield QUERIES_CONTESTED.at(
            victim.path,
            routing_line(victim),
            f"{quoted(name_of(worst.taker))} takes {len(worst.queries)} of {quoted(victim.name)}'s "
            f"{worst.total} queries{_through(worst)}"
            f"{f', and other skills take {others}' if others else ''} ({evidence})",
            severity="info" if is_doubtful else None,
            key="",
            extent=len(worst.queries) / worst.total,
        )


def overlap(
    skill: Skill, other: Skill, similarity: float, shared: Sequence[str], least: float = 0.0
) -> Finding:
    """Under the `least` similarity it is only noted."""
    is_minor = similarity < least or (_is_set_apart(skill, other) and _is_set_apart(other, skill))
    return DESCRIPTIONS_OVERLAP.at(
        skill.path,
        skill.frontmatter.line("description"),
        f"the descriptions of {quoted(skill.name)} and {quoted(other.name)} overlap "
        f"(similarity {decimal(similarity)}): {', '.join(map(quoted, shared))}",
        severity="info" if is_minor else None,
        key="",
        extent=similarity,
    )


def _is_set_apart(skill: Skill, other: Skill) -> bool:
    """Whether a word of its name is in its description, and nowhere in the other's."""
    own, others = skill.description.lower(), f"{other.name} {other.description}".lower()
    words = (word.removesuffix("s") for word in skill.name.lower().split("-"))
    return any(len(word) > 2 and word in own and word not in others for word in words)


def _keeps_too_few(theft: Theft, min_recall: float) -> bool:
    return theft.untaken / theft.total < min_recall - 1e-9


def _through(theft: Theft) -> str:
    return f" through {', '.join(map(quoted, theft.words))}" if theft.words else ""
