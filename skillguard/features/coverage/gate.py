"""Findings from skill coverage: thresholds, breaches, and base against head."""

from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, Rule, Severity, quoted
from skillguard.features.coverage.section import ConstraintEntry, CoverageSection
from skillguard.features.coverage.settings import CoverageSettings
from skillguard.features.coverage.summary import is_a_guess
from skillguard.text.numbers import percent
from skillguard.text.words import plural

_MORE_RUNS = (
    "Run the cases from `skillguard coverage --format evals`, and add their traces with "
    "`skillguard scrub`."
)

COVERAGE_LOW = Rule(
    "coverage-low",
    "error",
    "coverage",
    "Recorded runs cover less of a skill than `--fail-under` or `fail_under` asks",
    "An instruction that no run has exercised may be wrong or ignored without any task failing.",
    _MORE_RUNS,
    bad="fail_under = 0.8, and the traces cover 9 of 20 constraints",
    good="fail_under = 0.8, and the traces cover 17 of 20 constraints",
    minutes=30,
)
CHANGED_COVERAGE_LOW = Rule(
    "changed-coverage-low",
    "warning",
    "coverage",
    "Instructions that this change adds or edits are not covered by any run",
    "New wording is the likeliest to be misread. It blocks once `fail_changed_under` is missed.",
    _MORE_RUNS,
    bad="A new step, and only the traces from before it was written",
    good="A new step, and a trace in which the agent takes it",
    minutes=15,
)
COVERAGE_LOST = Rule(
    "coverage-lost",
    "warning",
    "coverage",
    "Instructions that were covered in the base revision no longer are",
    "A trace was deleted or replaced by one that does less, so those instructions are untested.",
    "Restore the trace, or record a run that exercises those instructions.",
    bad="git rm evals/traces/rollback.jsonl",
    good="A new recording of the same case in its place",
    minutes=15,
)
CONSTRAINT_VIOLATED = Rule(
    "constraint-violated",
    "warning",
    "coverage",
    "In a recorded run an instruction applied, and the agent did not follow it",
    "A task can succeed while the skill is disobeyed. An estimated breach is only a note. "
    "Under --strict, a measured breach of a prohibition blocks.",
    "Read the cited event. Make the instruction clearer and record again; if the verdict is "
    "wrong, correct the constraint in evals/constraints.yaml.",
    bad="Never run `git push --force`, and a trace that runs it",
    good="Never run `git push --force`, and a trace that runs `git push`",
    minutes=15,
)
TRACE_INCOMPLETE = Rule(
    "trace-incomplete",
    "warning",
    "coverage",
    "Part of a trace could not be read",
    "The rest still counts, but coverage may be lower than the run deserves.",
    "Copy the trace again after the agent has finished, or delete the broken lines.",
    bad='{"type": "assistant", "message": {"content": [{"ty',
    good='{"type": "assistant", "message": {"content": "Done."}}',
)
TRACE_OUTDATED = Rule(
    "trace-outdated",
    "warning",
    "coverage",
    "A trace was recorded with other wording of the skill",
    "The agent never saw today's instructions on those lines, so the trace says nothing of them.",
    "Record the run again with the current skill.",
    bad="A trace from before step 3 was rewritten",
    good="A trace recorded after the last edit",
    minutes=15,
)
TRACE_WITHOUT_SKILL = Rule(
    "trace-without-skill",
    "warning",
    "coverage",
    "A trace never loads the skill that it was given for",
    "What an agent does without the skill is no evidence about the skill.",
    "Record a run in which the skill is loaded. If your agent records no load, pass "
    "`--assume-loaded NAME`.",
    bad="skills/pdf/evals/traces/run.jsonl, in which only `docx` is loaded",
    good="skills/docx/evals/traces/run.jsonl",
)
CONSTRAINT_ENTRY_STALE = Rule(
    "constraint-entry-stale",
    "warning",
    "coverage",
    "An entry of evals/constraints.yaml names no single constraint, or a trace that is not there",
    "An id changes with its instruction's wording, and the entry then silently does nothing.",
    "Take the current id from `skillguard coverage --verbose`, or delete the entry.",
    bad="exclude: [{id: run-old-script-1a2b3c, reason: needs a GPU}]",
    good="exclude: [{id: run-new-script-c3aaac, reason: needs a GPU}]",
)
COVERAGE_RECORDING_STALE = Rule(
    "coverage-recording-stale",
    "warning",
    "coverage",
    "A model's recorded verdicts no longer fit the skill or its traces",
    "The offline verdicts are used in their place.",
    "Run `skillguard coverage --record --model NAME` again, or delete the recording.",
    bad="A new trace, and the recording from before it",
    good="A recording made after the last change to the skill and its traces",
)


def gate_coverage(
    path: str, section: CoverageSection, settings: CoverageSettings, strict: bool = False
) -> Iterator[Finding]:
    constraints = section["constraints"]
    for entry in (entry for entry in constraints if entry["violated"]):
        cited = "".join(f" ({c['trace']}:{c['line']})" for c in entry["citations"][-1:])
        fault = "is a prohibition that was broken" if entry["forbids"] else "was not followed"
        yield CONSTRAINT_VIOLATED.at(
            entry["path"],
            entry["line"],
            f"{quoted(entry['text'])} {fault}: {entry['reason']}{cited}",
            severity=_severity_of_breach(entry, settings, strict),
            key=entry["id"],
            skill=path,
        )
    if shortfall := _shortfall(constraints, settings.fail_under, settings):
        message, gap = shortfall
        line = next(iter(_missing(constraints, path)), 1)
        yield COVERAGE_LOW.at(path, line, f"coverage is {message}", key="", magnitude=gap)


def _severity_of_breach(
    entry: ConstraintEntry, settings: CoverageSettings, strict: bool
) -> Severity:
    blocks = settings.fail_on_violation or (strict and entry["forbids"])
    if blocks and entry["evidence"] == "measured":
        return "error"
    return "info" if is_a_guess(entry) else "warning"


def gate_change(
    path: str, head: CoverageSection, base: CoverageSection | None, settings: CoverageSettings
) -> Iterator[Finding]:
    changed = [entry for entry in head["constraints"] if entry.get("changed")]
    untested = [entry for entry in changed if not (entry["covered"] or entry["violated"])]
    if shortfall := _shortfall(changed, settings.fail_changed_under, settings):
        first = (untested or changed)[0]
        message = f"coverage of changed lines is {shortfall[0]}"
        yield CHANGED_COVERAGE_LOW.at(
            first["path"], first["line"], message, severity="error", key="", skill=path
        )
    elif untested and not settings.fail_changed_under and base and base.get("traces"):
        count = plural(len(changed), "changed constraint")
        message = (
            f"no run exercises {len(untested)} of {count}, such as {quoted(untested[0]['text'])}"
        )
        yield CHANGED_COVERAGE_LOW.at(
            untested[0]["path"], untested[0]["line"], message, key="", skill=path
        )
    if settings.fail_under and not head.get("traces"):
        message = (
            f"the skill's last trace is gone, so coverage is under {percent(settings.fail_under)}"
        )
        yield COVERAGE_LOW.at(path, 1, message, key="", magnitude=settings.fail_under)
    before = {entry["id"] for entry in base["constraints"] if entry["covered"]} if base else set()
    lost = [
        entry
        for entry in head["constraints"]
        if entry["id"] in before
        and not (entry["covered"] or entry["violated"] or entry.get("changed"))
    ]
    if lost:
        message = (
            f"{plural(len(lost), 'constraint')} lost coverage, such as {quoted(lost[0]['text'])}"
        )
        yield COVERAGE_LOST.at(lost[0]["path"], lost[0]["line"], message, key="", skill=path)


def _shortfall(
    constraints: Sequence[ConstraintEntry], least: float, settings: CoverageSettings
) -> tuple[str, float] | None:
    counted = (e for e in constraints if e["evidence"] == "measured" or not settings.measured_only)
    covered, total = sum(entry["covered"] for entry in counted), len(constraints)
    if not total or covered / total >= least - 1e-9:
        return None
    figures = f"{covered} of {total}{', measured only' if settings.measured_only else ''}"
    message = (
        f"{percent(covered / total, least)} ({figures}), under {percent(least, covered / total)}"
    )
    return message, least - covered / total


def _missing(constraints: Sequence[ConstraintEntry], path: str) -> list[int]:
    return [e["line"] for e in constraints if not e["covered"] and e["path"] == path]
