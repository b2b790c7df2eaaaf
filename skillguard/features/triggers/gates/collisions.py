"""Skills against each other: queries taken, descriptions that overlap, a listing too long."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from skillguard.core.finding import Finding, Grade, Rule, Severity, quoted
from skillguard.core.skill import Skill
from skillguard.features.triggers.collisions import Theft
from skillguard.features.triggers.gates.figures import routing_line
from skillguard.features.triggers.listing import listed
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
    "A model that sees only the descriptions has little to choose between them by.",
    "Say in each description what sets it apart, or merge the skills.",
    bad="a: Reviews code for bugs.\nb: Reviews code for bugs and issues.",
    good="a: Reviews code for logic bugs.\nb: Audits dependencies for known vulnerabilities.",
    minutes=10,
)
LISTING_OVER_BUDGET = Rule(
    "listing-over-budget",
    "warning",
    "routing",
    "The descriptions together are longer than the client will show",
    "Claude Code and Codex give the listing about 8,000 characters, then shorten or drop "
    "descriptions. A skill with no description in the listing is rarely chosen.",
    "Shorten the longest descriptions, or split the collection into plugins.",
    bad="40 skills with 600-character descriptions in .claude/skills/",
    good="40 skills with 180-character descriptions in .claude/skills/",
    minutes=30,
)

_CLIENTS_WITH_A_BUDGET = {"claude-code": "Claude Code", "codex": "Codex"}
# One estimated query is within the estimate's noise.
_NOTABLE = 2
# The estimate gets one query in six wrong, so a taker needs well over that share.
_CLEAR_SHARE = 0.4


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


def overlap(skill: Skill, other: Skill, similarity: float, shared: Sequence[str]) -> Finding:
    return DESCRIPTIONS_OVERLAP.at(
        skill.path,
        skill.frontmatter.line("description"),
        f"the descriptions of {quoted(skill.name)} and {quoted(other.name)} overlap "
        f"(similarity {decimal(similarity)}): {', '.join(map(quoted, shared))}",
        key="",
        extent=similarity,
    )


def check_listings(catalogue: Iterable[Skill], budget: Callable[[str], int]) -> Iterator[Finding]:
    """Skills are installed by the folder, so each folder of skills is a listing of its own."""
    collections = defaultdict(list)
    for skill in catalogue:
        if skill.model_invocable and skill.profile in (*_CLIENTS_WITH_A_BUDGET, "spec"):
            collections[skill.folder.rpartition("/")[0]].append(skill)
    for skills in collections.values():
        sizes = [len(skill.name) + len(listed(skill).text) for skill in skills]
        longest = skills[sizes.index(max(sizes))]
        if sum(sizes) > (limit := budget(longest.path)):
            client = next(filter(None, (_CLIENTS_WITH_A_BUDGET.get(s.profile) for s in skills)), "")
            yield LISTING_OVER_BUDGET.at(
                longest.path,
                longest.frontmatter.line("description"),
                f"the {len(skills)} skills in this folder take {sum(sizes):,} characters to list, "
                f"past the budget of {limit:,} in {client or 'Claude Code and Codex'}; "
                "this description is the longest",
                severity="warning" if client else "info",
                key="",
            )


def _keeps_too_few(theft: Theft, min_recall: float) -> bool:
    return theft.untaken / theft.total < min_recall - 1e-9


def _through(theft: Theft) -> str:
    return f" through {', '.join(map(quoted, theft.words))}" if theft.words else ""
