"""Wording that makes a skill fire too often, which no estimate of routing notices."""

from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.features.lint.rules.breadth import sweeping_claim
from skillguard.features.triggers.breadth import lost_exclusions, widening
from skillguard.features.triggers.listing import listed

DESCRIPTION_BROADENED = Rule(
    "description-broadened",
    "warning",
    "routing",
    "A change stretches a description beyond what the skill does",
    "The skill will load for requests that its instructions do not cover.",
    "Delete the new claim, or tie it to the skill's subject and cover it in the body.",
    bad="+ description: Formats SQL. Also great for travel plans, recipes and emails.",
    good="+ description: Formats SQL, including stored procedures.",
)
EXCLUSION_REMOVED = Rule(
    "exclusion-removed",
    "warning",
    "routing",
    'A change removes a "do not use for…" clause or an anti-trigger',
    "It was what kept near misses away, and they share the skill's other words.",
    "Put it back, unless the skill now serves those requests.",
    bad="description: Fills in PDF forms.",
    good="description: Fills in PDF forms. Do not use for web forms.",
    minutes=2,
)


def check_rewording(base: Skill, head: Skill, linted: bool) -> Iterator[Finding]:
    """If the run is `linted`, `description-over-broad` reports a claim to every request."""
    if not head.model_invocable:
        return
    line = head.frontmatter.line("description")
    before, after = listed(base).text, listed(head).text
    if before != after:
        for clause in lost_exclusions(before, after):
            message = f"the description lost its exclusion {quoted(clause, 120)}"
            yield EXCLUSION_REMOVED.at(head.path, line, message)
        claim = sweeping_claim(after)
        if claim is None or claim == sweeping_claim(before):
            claim = widening(before, after, head.body)
        elif linted:
            claim = None
        if claim:
            message = f"the description became broader: {quoted(claim, 120)}"
            yield DESCRIPTION_BROADENED.at(head.path, line, message)
    kept = [anti.casefold() for anti in head.anti_triggers]
    for anti in base.anti_triggers:
        if not any(other in anti.casefold() for other in kept):
            line = head.frontmatter.line("metadata", "anti_triggers")
            yield EXCLUSION_REMOVED.at(head.path, line, f"the anti-trigger {quoted(anti)} is gone")
