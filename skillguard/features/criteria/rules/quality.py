"""What makes a scenario testable, in a criteria file or in Gherkin."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.criteria.criterion import CriteriaFile, Criterion, Feature, Step
from skillguard.features.criteria.rules import actions, wording
from skillguard.text.words import plural, words

INCOMPLETE = Rule(
    "criterion-incomplete",
    "warning",
    "criteria",
    "A scenario lacks its title, Given, When or Then",
    "Without a starting point, an action and an outcome, there is nothing to pass or fail.",
    "Add the missing part.",
    bad="When the admin deletes the project",
    good='When the admin deletes the project\nThen the list shows "No projects"',
    blocks_when_strict=True,
)
VAGUE_GIVEN = Rule(
    "criterion-vague-given",
    "warning",
    "criteria",
    "A Given names no particular state",
    "Two testers would set up different things, and get different results.",
    "Say who is acting, and what exists, with its values.",
    bad="Given user is ready",
    good="Given a signed-in admin with 3 open invoices",
    blocks_when_strict=True,
)
SEVERAL_ACTIONS = Rule(
    "criterion-several-actions",
    "warning",
    "criteria",
    "A When holds more than one action",
    "A failure does not say which action broke. Filling a form and submitting it is one action.",
    "Move the earlier actions to Given, or split the scenario.",
    bad="When the admin creates a project and deletes the old one",
    good='When the admin deletes the project "Atlas"',
    blocks_when_strict=True,
)
UNOBSERVABLE_THEN = Rule(
    "criterion-unobservable-then",
    "warning",
    "criteria",
    "A Then names nothing that can be observed",
    "Any outcome can be argued to meet it, so the test cannot fail.",
    "Name the message, status, value or change that someone would see.",
    bad="Then the system works correctly",
    good='Then the page shows "Invoice 1042 sent"',
    blocks_when_strict=True,
)
PLACEHOLDER = Rule(
    "criterion-placeholder",
    "warning",
    "criteria",
    "A step has a placeholder where a value belongs",
    "Whoever writes the test has to guess the case that was meant.",
    "Write the actual value or action.",
    bad="When the user submits valid data",
    good='When the user submits the postcode "SW1A 1AA"',
    blocks_when_strict=True,
)
FEW_NEGATIVES = Rule(
    "criteria-few-negatives",
    "warning",
    "criteria",
    "Too few negative scenarios for the happy paths",
    "Happy paths alone pass against a system that accepts anything.",
    "Add scenarios in which the input is wrong or the action is refused, with `negative: true` "
    "(in Gherkin, @negative).",
    bad="Scenario: An admin deletes a project",
    good="Scenario: An admin deletes a project\nScenario: A viewer cannot delete a project",
    minutes=15,
    blocks_when_strict=True,
)
DUPLICATE = Rule(
    "criterion-duplicate",
    "warning",
    "criteria",
    "Two criteria of one requirement have the same steps",
    "The second adds upkeep, and inflates the counts.",
    "Delete one, or change it to test another case.",
    bad="- {id: AC-1, when: she pays 5 EUR}\n- {id: AC-2, when: she pays 5 EUR}",
    good="- {id: AC-1, when: she pays 5 EUR}\n- {id: AC-2, when: she pays 0 EUR}",
)
GHERKIN_SYNTAX = Rule(
    "gherkin-syntax",
    "warning",
    "criteria",
    "The official Gherkin parser cannot read a .feature file",
    "Its scenarios were not checked. Cucumber refuses such a file; some other runners accept it.",
    "Correct the line, or switch this rule off if your runner has a dialect of its own.",
    bad="Scenario: Sign in\n  Given an account",
    good="Feature: Accounts\n  Scenario: Sign in\n    Given an account",
    blocks_when_strict=True,
)

_BY_STATUS: dict[str, Severity] = {"approved": "error", "draft": "warning", "manual": "info"}
_ASSERTS = re.compile(r"\b(?:should|must|see|sees|verify|expect|assert|check|ensure|confirm)", re.I)


def severity_of(criterion: Criterion) -> Severity:
    """An approved criterion is a promise; the others are known to be unfinished."""
    return _BY_STATUS[criterion.status]


def check_file(file: CriteriaFile, min_negative_ratio: float) -> Iterator[Finding]:
    seen: dict[tuple[str, ...], Criterion] = {}
    for criterion in (one for one in file.criteria if one.counts):
        for finding in check_criterion(file.path, criterion):
            key = f"{criterion.id} {finding.key}"
            yield finding._replace(severity=severity_of(criterion), key=key)
        identity = (criterion.source.id if criterion.source else "", *wording_of(criterion))
        if (first := seen.setdefault(identity, criterion)) is not criterion:
            message = f"{quoted(criterion.id)} has the same steps as {quoted(first.id)}"
            yield DUPLICATE.at(file.path, criterion.line, message)
    yield from check_file_negatives(file, min_negative_ratio)


def check_file_negatives(file: CriteriaFile, least: float) -> Iterator[Finding]:
    """Approved criteria are judged alone, since only they are exported."""
    counted = [one for one in file.criteria if one.counts]
    approved = [one for one in counted if one.status == "approved"]
    for finding in _check_negatives(file.path, approved or counted, least):
        yield finding if approved else finding._replace(severity="info")


def check_criterion(path: str, criterion: Criterion) -> Iterator[Finding]:
    parts = ("title", "given", "when", "then")
    yield from _lacks(path, criterion, [part for part in parts if not getattr(criterion, part)])
    yield from _check_steps(path, criterion, strict=True)


def check_feature(feature: Feature, strict: bool, min_negative_ratio: float) -> Iterator[Finding]:
    """Unless `strict`, good suites' common style passes: many clicks in a When, no Given."""
    path, english = feature.path, feature.language == "en"
    if english:
        yield from _check_steps(path, Criterion("", given=feature.background), strict)
    for scenario in feature.scenarios:
        if scenario.line in feature.freeform:
            continue
        yield from _lacks(path, scenario, _missing_steps(scenario, strict, english))
        if english:
            yield from _check_steps(path, scenario, strict)
    if strict and english:
        yield from _check_negatives(path, feature.scenarios, min_negative_ratio)


def check_suite_negatives(features: Sequence[Feature], least: float) -> Iterator[Finding]:
    """Once for them all, since a suite often keeps its refusals in files of their own."""
    english = [one for one in features if one.language == "en" and one.scenarios]
    scenarios = [scenario for one in english for scenario in one.scenarios]
    for finding in _check_negatives(english[0].path, scenarios, least) if scenarios[1:] else ():
        where = f", across {len(english):,} feature files" if english[1:] else ""
        yield finding._replace(line=1, message=finding.message + where)


def wording_of(criterion: Criterion) -> tuple[str, ...]:
    """Equal for two criteria that differ only in letter case, spacing or a final stop."""
    return tuple(" ".join(step.text.casefold().split()).rstrip(".") for step in criterion.steps)


def lacks_negatives(criteria: Iterable[Criterion], least: float) -> bool:
    kinds = [wording.is_negative(criterion) for criterion in criteria]
    return kinds.count(True) < least * kinds.count(False)


def _missing_steps(scenario: Criterion, strict: bool, english: bool) -> list[str]:
    if strict:
        given = scenario.given or scenario.preconditions
        parts = {"given": given, "when": scenario.when, "then": scenario.then}
        return [name for name, steps in parts.items() if not steps]
    # Runners ignore keywords, and many authors assert under And.
    may_assert = len(scenario.when) != 1 or _ASSERTS.search(scenario.when[0].text)
    return ["then"] if english and not scenario.then and not may_assert else []


def _lacks(path: str, criterion: Criterion, parts: Sequence[str]) -> Iterator[Finding]:
    if parts:
        missing = " and no ".join(f"`{part}`" for part in parts)
        name = quoted(criterion.title or criterion.id or "the scenario")
        yield INCOMPLETE.at(path, criterion.line, f"{name} has no {missing}")


def _check_steps(path: str, criterion: Criterion, strict: bool) -> Iterator[Finding]:
    faults: dict[Step, tuple[Rule, str]] = {}
    for step in filter(wording.is_vague_given, criterion.given):
        faults[step] = VAGUE_GIVEN, "names no particular state"
    for step in filter(wording.is_unobservable, criterion.then):
        faults[step] = UNOBSERVABLE_THEN, "names nothing that can be observed"
    for step in criterion.steps:
        if phrase := wording.placeholder_in(step, strict):
            faults.setdefault(step, (PLACEHOLDER, f"has the placeholder {quoted(phrase)}"))
    for step, (rule, fault) in faults.items():
        yield rule.at(path, step.line, f"{quoted(step.text)} {fault}")
    for steps, count in _actions(criterion, strict):
        if count > 1:
            text = quoted(" and ".join(step.text for step in steps))
            yield SEVERAL_ACTIONS.at(path, steps[-1].line, f"{text} is {count} actions")


def _actions(criterion: Criterion, strict: bool) -> Iterator[tuple[Sequence[Step], int]]:
    """Good suites spell one task out in many steps, so only whole tasks count unless `strict`."""
    if strict:
        yield criterion.when, actions.count_actions(criterion.when)
        return
    outcomes = [step.line for step in criterion.then]
    for _, group in groupby(criterion.when, lambda step: bisect(outcomes, step.line)):
        run = list(group)
        counts = [(step, actions.count_actions([step])) for step in run]
        chains = [([step], count) for step, count in counts if _is_a_chain(step, count)]
        tasks = actions.whole_tasks(run)
        yield from chains or [(tasks, len(tasks))]


def _is_a_chain(step: Step, count: int) -> bool:
    """A step with values is bound to code that does it all at once, and a pair is usual there."""
    return count > 1 and (count > 2 or "then" in words(step.text) or not wording.has_values(step))


def _check_negatives(path: str, criteria: Sequence[Criterion], least: float) -> Iterator[Finding]:
    if lacks_negatives(criteria, least):
        negatives = sum(map(wording.is_negative, criteria))
        happy = len(criteria) - negatives
        yield FEW_NEGATIVES.at(
            path,
            criteria[0].line,
            f"{plural(negatives, 'negative scenario')} for {plural(happy, 'happy path')}, "
            f"under the {least:.0%} needed",
            key="ratio",
            magnitude=least * happy - negatives,
        )
