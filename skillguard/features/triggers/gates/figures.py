"""The gates on one skill's trigger metrics."""

from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.core.skill import Skill
from skillguard.features.triggers.blame import Edit
from skillguard.features.triggers.metrics import Gate, Matrix, Run, gates, is_gated
from skillguard.features.triggers.section import EdgeCaseEntry
from skillguard.features.triggers.settings import TriggersSettings
from skillguard.text.numbers import decimal, percent
from skillguard.text.words import plural

TRIGGER_PRECISION = Rule(
    "trigger-precision",
    "error",
    "routing",
    "Too many of a skill's firings are unwanted",
    "A skill that loads for the wrong request spends context and steers the answer astray.",
    "Narrow the triggers or words that `skillguard triggers` blames for the false firings.",
    bad="triggers: stop loss, trailing stop, risk",
    good="triggers: stop loss, trailing stop, position risk",
    minutes=10,
)
TRIGGER_RECALL = Rule(
    "trigger-recall",
    "error",
    "routing",
    "A skill misses too many of the requests that it is for",
    "Instructions that are never loaded help nobody, and the user sees no error.",
    "Add the wording of the missed queries that `skillguard triggers` lists.",
    bad="triggers: protective exit order",
    good="triggers: protective exit order, stop loss, limit my losses",
    minutes=10,
)
TRIGGER_FPR = Rule(
    "trigger-fpr",
    "error",
    "routing",
    "A skill fires on too many of the queries that are not for it",
    "Most requests are for something else, so even a small false-positive rate adds up.",
    "Narrow the triggers or words that `skillguard triggers` blames for the false firings.",
    bad="triggers: outage, error",
    good="triggers: outage, error rate spike",
    minutes=10,
)
RECALL_BELOW_TARGET = Rule(
    "trigger-recall-target",
    "warning",
    "routing",
    "Recall passes its gate but is under the target",
    "A few more missed queries would fail the gate.",
    TRIGGER_RECALL.help,
    bad="recall 0.82",
    good="recall 0.90",
    minutes=10,
)
RECORDING_STALE = Rule(
    "trigger-recording-stale",
    "warning",
    "routing",
    "Recorded routing answers are stale or missing",
    "They were given for other wording, so they prove nothing now. An estimate stands in.",
    "Record them again with `skillguard triggers --record`.",
    bad="the description was edited after evals/recordings/ was written",
    good="the edit and the new recording are committed together",
    blocks_when_strict=True,
)
QUERY_UNSTABLE = Rule(
    "query-unstable",
    "warning",
    "routing",
    "The recorded model answered the same query in different ways",
    "The description leaves the choice to chance for such requests.",
    "Say in the description whether requests like these are the skill's, then record again.",
    bad="fired in 2 of 3 runs",
    good="fired in 3 of 3 runs",
    minutes=10,
)
EDGE_CASE_UNSTABLE = Rule(
    "edge-case-unstable",
    "warning",
    "routing",
    "The answer to an edge case changes between runs",
    "Either answer may be defensible, but users should get the same one each time.",
    QUERY_UNSTABLE.help,
    bad="fired in 1 of 3 runs",
    good="fired in 0 of 3 runs",
    minutes=10,
    blocks_when_strict=True,
)
EDGE_CASE_CRASH = Rule(
    "edge-case-crash",
    "error",
    "routing",
    "The router fails on an edge case",
    "Empty, very long and non-English requests all reach a router in real use.",
    "Check the skill's triggers and description for what the error names, or report it.",
    bad="an exception on an empty query",
    good="an empty query does not fire",
    minutes=15,
)
SKILL_NOT_ROUTABLE = Rule(
    "skill-not-routable",
    "warning",
    "routing",
    "A skill has positive queries, but no model may choose it",
    "`disable-model-invocation`, or for Codex `allow_implicit_invocation: false`, hides the skill "
    "from the model, so none of them can fire it.",
    "Remove that switch, or delete the positive queries.",
    bad="disable-model-invocation: true\n# with positives in evals/triggers.yaml",
    good="disable-model-invocation: false",
    minutes=2,
)

METRIC_RULES = {"precision": TRIGGER_PRECISION, "recall": TRIGGER_RECALL, "fpr": TRIGGER_FPR}
_RENAME = "Codex shows its model only the name. Put the words that tell its requests apart there."
_NAMES = {"precision": "precision", "recall": "recall", "fpr": "false-positive rate"}


def routing_line(skill: Skill) -> int:
    """The line to edit to change when the skill fires."""
    shown = "name" if skill.is_listed_by_name else "description"
    address = ("metadata", "triggers") if skill.triggers else (shown,)
    return skill.frontmatter.line(*address)


def check_metrics(
    skill: Skill, run: Run, settings: TriggersSettings, edits: Sequence[Edit] = ()
) -> Iterator[Finding]:
    matrix = run.matrix
    if not skill.model_invocable:
        if matrix.fn:
            line = skill.frontmatter.line("disable-model-invocation")
            message = f"{plural(matrix.fn, 'positive query', 'positive queries')} can never fire it"
            message += f", because of {skill.switch}"
            yield SKILL_NOT_ROUTABLE.at(skill.path, line, message, key="")
        return
    failed = list(_beyond_saving(skill, run, settings))
    yield from failed
    for gate in gates(matrix, settings) if is_gated(run, settings) else ():
        if any(finding.rule is METRIC_RULES[gate.metric] for finding in failed):
            continue
        rule, bar = METRIC_RULES[gate.metric], "gate"
        if gate.passed and gate.metric == "recall":
            rule, bar = RECALL_BELOW_TARGET, "target"
            gate = gate._replace(limit=settings.target_recall)
        if not gate.passed:
            wrong = f"{matrix.fn} missed" if gate.metric == "recall" else f"{matrix.fp} false"
            yield rule.at(
                skill.path,
                routing_line(skill),
                f"{describe_miss(gate, bar)} ({wrong}; {run.evidence} by the {run.router} router)",
                help=_advice(gate, matrix, edits) or (_RENAME if skill.is_listed_by_name else None),
                key="",
                magnitude=_badness(gate),
            )


def _beyond_saving(skill: Skill, run: Run, settings: TriggersSettings) -> Iterator[Finding]:
    """The gates that the current answers miss, however the others would come out."""
    for gate in gates(run.at_best, settings) if run.recorded else ():
        if not gate.passed:
            message = (
                f"at best, {describe_miss(gate)} ({len(run.recorded)} answers replayed, and "
                f"{run.stale} with no current recording taken as right)"
            )
            yield METRIC_RULES[gate.metric].at(
                skill.path, routing_line(skill), message, key="", magnitude=_badness(gate)
            )


def _badness(gate: Gate) -> float:
    return gate.value if gate.metric == "fpr" else 1 - gate.value


def describe_miss(gate: Gate, bar: str = "gate") -> str:
    show, side = (percent, "over") if gate.metric == "fpr" else (decimal, "under")
    value, limit = show(gate.value, gate.limit), show(gate.limit, gate.value)
    return f"{_NAMES[gate.metric]} is {value}, {side} the {bar} of {limit}"


def describe_edit(edit: Edit, now: Matrix) -> str:
    effects = []
    for metric, name in _NAMES.items():
        show = percent if metric == "fpr" else decimal
        before, after = now.rate(metric), edit.matrix.rate(metric)
        effect = "unchanged" if before == after else f"{show(before)} → {show(after)}"
        effects.append(f"{name} {effect}")
    return f"{edit.description}: {', '.join(effects)}"


def _advice(gate: Gate, now: Matrix, edits: Sequence[Edit]) -> str | None:
    for edit in edits:
        value = edit.matrix.rate(gate.metric)
        if value is not None and gate._replace(value=value).shortfall < gate.shortfall:
            text = describe_edit(edit, now)
            return f"{text[0].upper()}{text[1:]}."
    return None


def stale_recording(skill: Skill, run: Run, cause: str, refresh: str) -> Finding:
    state = f"stale ({cause})" if cause else "missing"
    return RECORDING_STALE.at(
        skill.path,
        routing_line(skill),
        f"the recorded answers to {run.stale} of {len(run.outcomes)} queries are {state}, "
        "so its figures are estimates",
        help=f"Run: {refresh}",
        key="",
        magnitude=run.stale,
    )


def check_stability(skill: Skill, run: Run) -> Iterator[Finding]:
    wavering = [query for query, answer in run.outcomes if answer.unstable]
    for rule, edge in ((QUERY_UNSTABLE, False), (EDGE_CASE_UNSTABLE, True)):
        texts = [query.text for query in wavering if (query.category == "edge_case") == edge]
        yield from _unstable(rule, skill, texts, "labelled")


def check_edge_cases(skill: Skill, cases: Sequence[EdgeCaseEntry]) -> Iterator[Finding]:
    for case in cases:
        if "error" in case:
            message = f"the router failed on {quoted(case['query'], 40)}: {case['error']}"
            yield EDGE_CASE_CRASH.at(skill.path, routing_line(skill), message)
    wavering = [case["query"] for case in cases if case.get("unstable")]
    yield from _unstable(EDGE_CASE_UNSTABLE, skill, wavering, "generated")


def _unstable(rule: Rule, skill: Skill, texts: Sequence[str], kind: str) -> Iterator[Finding]:
    if texts:
        count = plural(len(texts), f"{kind} query", f"{kind} queries")
        example = next((f", such as {quoted(text)}" for text in texts if text.strip()), "")
        message = f"the answer changed between runs for {count}{example}"
        yield rule.at(skill.path, routing_line(skill), message, key=kind, magnitude=len(texts))
