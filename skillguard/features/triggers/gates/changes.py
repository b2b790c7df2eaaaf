"""What a change did to one skill's routing, and to its test."""

from collections.abc import Callable, Iterator, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.features.triggers.comparison import Comparison, Pair
from skillguard.features.triggers.gates.figures import describe_miss, routing_line
from skillguard.features.triggers.metrics import Run, gates, is_gated
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.text.numbers import decimal
from skillguard.text.words import plural

ROUTING_REGRESSED = Rule(
    "routing-regressed",
    "error",
    "routing",
    "An edit removed the wording that a skill's queries rely on",
    "The estimate is too rough to judge one query, but a large fall over all the positives "
    "nearly always means that the description no longer says what the skill is for.",
    "Put back the words that users ask with, or test a real model: `skillguard triggers --record`.",
    bad="description: Helps with documents.",
    good="description: Fills in PDF forms. Use when asked to complete or sign a form.",
    minutes=10,
)
QUERIES_REMOVED = Rule(
    "queries-removed",
    "warning",
    "routing",
    "A change deletes or relabels queries",
    "Weakening a test improves the figures and not the skill, so a reviewer should see it. "
    "It is info when the skill passes those queries, and as many others take their place.",
    "Restore the queries, or say in the pull request why they were wrong.",
    bad="- - query: Fill in my visa form\n-   should_trigger: true",
    good="+ - query: Fill in my tax form\n+   should_trigger: true",
    minutes=2,
)
REGRESSION_HIDDEN = Rule(
    "regression-hidden",
    "error",
    "routing",
    "A change breaks queries and removes them from the test",
    "The base's own queries now miss a gate, and the edited set no longer shows it.",
    "Mend the skill. To narrow it on purpose, merge the change to its queries first.",
    bad="one commit drops the trigger `visa form`, and the queries that used it",
    good="one commit retires the queries, and a later one drops the trigger",
    minutes=10,
)
EVIDENCE_WEAKENED = Rule(
    "routing-evidence-weakened",
    "warning",
    "routing",
    "A change leaves only an estimate of a skill whose routing was gated",
    "The gates on precision, recall and false positives stop applying, so later faults pass.",
    "Restore its triggers, recording or `router` setting, or run `skillguard triggers --record`.",
    bad="git rm skills/pdf/evals/recordings/triggers.jsonl",
    good="skillguard triggers skills/pdf --record --model NAME",
)
USES_DROPPED = Rule(
    "uses-dropped",
    "warning",
    "routing",
    "A skill with no queries no longer claims uses that it had",
    "Requests for them will go to another skill, or to none, and no test would notice. It is info "
    "when a description keeps over three quarters of its uses.",
    "Put the uses back if the skill still serves them.",
    bad="- description: Merges PDFs, signs visa forms.\n+ description: Merges PDFs.",
    good="+ description: Merges PDF documents, signs visa forms.",
)


# A rewrite in mostly the same words is more likely the estimate's blind spot than damage.
_MOSTLY_KEPT, _BENEFIT_OF_DOUBT = 0.6, 2
# Two skills with one description tie, which the estimate is too ready to call for both.
_COPY_STRICTNESS = 3


def check_removals(
    skill: Skill, run: Run, comparison: Comparison, settings: TriggersSettings
) -> Iterator[Finding]:
    if comparison.removals:
        yield _removals(skill, comparison)
        if skill.model_invocable and is_gated(run, settings):
            yield from _hidden_regressions(skill, run, comparison, settings)


def check_evidence(
    skill: Skill, before: Run, after: Run, settings: TriggersSettings
) -> Iterator[Finding]:
    """Stale answers and deleted queries have findings of their own."""
    was_gated = before.outcomes and before.evidence != "estimated"
    if was_gated and after.outcomes and not (after.stale or is_gated(after, settings)):
        message = (
            f"{quoted(skill.name)} was {before.evidence} by the {before.router} router and is now "
            "only estimated, so its gates no longer apply"
        )
        yield EVIDENCE_WEAKENED.at(skill.path, routing_line(skill), message, key="")


def check_drop(
    skill: Skill, comparison: Comparison, limit: float, kept: float, copied_from: str | None
) -> Iterator[Finding]:
    """`kept` is the share of its old words that the description still has."""
    if copied_from and kept < _MOSTLY_KEPT:
        limit /= _COPY_STRICTNESS
    drop = comparison.drop
    if not drop or drop < limit:
        return
    message = (
        f"the estimated chance that {quoted(skill.name)} fires on its positive queries fell by "
        f"{decimal(drop, limit)}, past the limit of {decimal(limit)}"
    )
    if copied_from:
        message += f"; its description is now that of {quoted(copied_from)}"
    if lost := [q.text for q, _, after in comparison.flips if q.expected and not after.fired]:
        message += f"; it would now miss {quoted(lost[0])}"
    doubtful = kept >= _MOSTLY_KEPT and drop < _BENEFIT_OF_DOUBT * limit
    if doubtful:
        message += "; most of its words are kept, so this may be only a rewording"
    line = skill.frontmatter.line("description")
    yield ROUTING_REGRESSED.at(
        skill.path, line, message, severity="warning" if doubtful else None, key=""
    )


def check_lost_uses(
    skill: Skill, lost: Sequence[Pair], name_of: Callable[[str], str], is_trim: bool
) -> Iterator[Finding]:
    def shown(pair: Pair) -> str:
        heir = pair.after.winner
        better = f" (now matched better by {quoted(name_of(heir))})" if heir else ""
        return quoted(pair.query.text, 60) + better

    if lost:
        first = sorted(lost, key=lambda pair: pair.after.winner is None)[:3]
        more = f" and {len(lost) - len(first)} more" if len(lost) > len(first) else ""
        message = f"{quoted(skill.name)} no longer claims {', '.join(map(shown, first))}{more}"
        yield USES_DROPPED.at(
            skill.path, routing_line(skill), message, severity="info" if is_trim else None, key=""
        )


def _removals(skill: Skill, comparison: Comparison) -> Finding:
    kinds = [how for _, how in comparison.removals]
    done = " and ".join(
        f"{plural(kinds.count(how), 'query', 'queries')} {how}" for how in dict.fromkeys(kinds)
    )
    failing = [
        query.text
        for (query, _, after), _ in comparison.removals
        if after.state == "fresh" and after.fired != query.expected
    ]
    example = failing[0] if failing else comparison.removals[0].pair.query.text
    verdict = f"; {len(failing)} would fail now" if failing else ""
    message = f"{quoted(skill.name)} had {done}{verdict}, such as {quoted(example)}"
    is_swap = not failing and len(comparison.head_set) >= len(comparison.base_set)
    return QUERIES_REMOVED.at(
        skill.path, routing_line(skill), message, severity="info" if is_swap else None, key=""
    )


def _hidden_regressions(
    skill: Skill, run: Run, comparison: Comparison, settings: TriggersSettings
) -> Iterator[Finding]:
    before = {gate.metric: gate.shortfall for gate in gates(comparison.base_set_before, settings)}
    shown = {gate.metric: gate.shortfall for gate in gates(run.matrix, settings)}
    for gate in gates(comparison.base_set_after, settings):
        known = max(before.get(gate.metric, 0.0), 0.0)
        if gate.shortfall > known + 1e-9 >= shown.get(gate.metric, 0.0):
            message = f"on the base's queries, {describe_miss(gate)}"
            yield REGRESSION_HIDDEN.at(skill.path, routing_line(skill), message, key=gate.metric)
