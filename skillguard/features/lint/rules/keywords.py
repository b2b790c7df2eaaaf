"""The list in `metadata.triggers`."""

from collections.abc import Iterator

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.workspace.router_settings import RouterSettings

COUNT = Rule(
    "trigger-count",
    "error",
    "triggers",
    "A router skill has too few or too many triggers",
    "With too few, ordinary wordings miss the skill. With too many, it takes others' work.",
    "Keep the terms that users really type, or change `router.min-triggers` and `max-triggers`.",
    bad="triggers: stop loss, atr",
    good="triggers: stop loss, trailing stop, atr stop, limit my losses, exit price",
    minutes=10,
)
DUPLICATE = Rule(
    "trigger-duplicate",
    "warning",
    "triggers",
    "A trigger is listed twice",
    "Matching ignores case, so the second adds nothing and pads the count.",
    "Replace it with another wording, or run `skillguard lint --fix` to drop it.",
    bad="triggers: stop loss, Stop Loss",
    good="triggers: stop loss, trailing stop",
    minutes=1,
)
GENERIC = Rule(
    "trigger-generic",
    "warning",
    "triggers",
    "A trigger is a word that most requests contain",
    "The skill fires on unrelated work and crowds out the right one.",
    "Make it a phrase that belongs to this skill.",
    bad="triggers: risk",
    good="triggers: position risk",
)
CANCELLED = Rule(
    "trigger-cancelled",
    "warning",
    "triggers",
    "The skill's own anti-trigger cancels a trigger",
    "Every query with the trigger also holds the anti-trigger, so it can never fire.",
    "Narrow the anti-trigger, or drop the trigger.",
    bad="triggers: schema migration\nanti_triggers: migration",
    good="triggers: schema migration\nanti_triggers: cloud migration",
)


def check_keywords(skill: Skill, settings: RouterSettings) -> Iterator[Finding]:
    triggers, anti_triggers = skill.triggers, skill.anti_triggers
    low, high = settings.min_triggers, settings.max_triggers
    has_list = skill.metadata.get("triggers") not in (None, "", [])
    if skill.profile == "router" and has_list and not low <= len(triggers) <= high:
        yield COUNT.at(
            skill.path,
            skill.frontmatter.line("metadata", "triggers"),
            f"the skill has {len(triggers)} triggers; it needs {low} to {high}",
            key="",
            magnitude=max(low - len(triggers), len(triggers) - high),
        )
    seen = set()
    for index, trigger in enumerate(triggers):
        line = skill.frontmatter.line("metadata", "triggers", index)
        folded = trigger.casefold()
        if folded in seen:
            yield DUPLICATE.at(skill.path, line, f"the trigger {quoted(trigger)} is listed twice")
            continue
        seen.add(folded)
        if folded in settings.generic_triggers:
            yield GENERIC.at(skill.path, line, f"the trigger {quoted(trigger)} is too generic")
        for anti in [anti for anti in anti_triggers if anti.casefold() in folded][:1]:
            message = f"the anti-trigger {quoted(anti)} cancels the trigger {quoted(trigger)}"
            yield CANCELLED.at(skill.path, line, message)
