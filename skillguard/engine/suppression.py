"""Applies inline suppressions, and reports those that do nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.suppression import Suppression

INVALID = Rule(
    "suppression-invalid",
    "warning",
    "gate",
    "A suppression names no known rule, or gives no reason",
    "It suppresses nothing. Safety rules cannot be suppressed inline either, or a third-party "
    "skill could vouch for itself.",
    "Write `skillguard: ignore[RULE] reason`.",
    bad="<!-- skillguard: ignore[link-broken] -->",
    good="<!-- skillguard: ignore[link-broken] the release job generates this file -->",
    minutes=1,
)
UNUSED = Rule(
    "unused-suppression",
    "warning",
    "gate",
    "A suppression no longer suppresses anything",
    "It would hide the next real finding on that line.",
    "Delete the comment.",
    bad="<!-- skillguard: ignore[link-broken] generated later -->\nSee [the API](SKILL.md).",
    good="See [the API](SKILL.md).",
    minutes=1,
)


def suppress(
    findings: Iterable[Finding],
    suppressions: Sequence[Suppression],
    rule_named: Callable[[str], Rule | None],
    was_checked: Callable[[Rule, str], bool],
) -> tuple[list[Finding], list[Finding], int]:
    """The findings that remain, the faults of the suppressions, and how many were suppressed."""
    faults = []
    valid: defaultdict[tuple[str, str], list[Suppression]] = defaultdict(list)
    for each in suppressions:
        if fault := _fault(each, rule_named(each.rule)):
            faults.append(fault)
        else:
            valid[each.path, each.rule].append(each)
    kept, used, count = [], set(), 0
    for finding in findings:
        # A house rule may share its id with a safety rule.
        is_safety = finding.rule.group == "safety"
        near = () if is_safety else valid.get((finding.path, finding.rule.id), ())
        covering = [each for each in near if each.first <= finding.line <= each.last]
        used.update(covering)
        count += bool(covering)
        if not covering:
            kept.append(finding)
    for each in (each for group in valid.values() for each in group if each not in used):
        if (rule := rule_named(each.rule)) and was_checked(rule, each.path):
            faults.append(UNUSED.at(each.path, each.line, f"`{rule.id}` finds nothing here"))
    return kept, faults, count


def _fault(suppression: Suppression, rule: Rule | None) -> Finding | None:
    place = suppression.path, suppression.line
    if not suppression.rule:
        return INVALID.at(*place, "the suppression names no rule")
    if rule is None:
        message = f"{quoted(suppression.rule)} is not a rule"
        return INVALID.at(*place, message, help="Run `skillguard rules` for the list.")
    if rule.group == "safety":
        remedy = "Turn it off for this path under `[[overrides]]` in the settings."
        return INVALID.at(*place, f"`{rule.id}` cannot be suppressed inline", help=remedy)
    if not suppression.reason:
        return INVALID.at(*place, f"the suppression of `{rule.id}` gives no reason")
    return None
