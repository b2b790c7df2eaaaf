"""What a recorded response's faults mean for the verdict."""

from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, Rule, quoted
from skillguard.features.outputs.model import Check, Compliance, Requirement
from skillguard.features.outputs.settings import OutputsSettings
from skillguard.text.words import plural

_REWORD = "Make the skill's instruction clearer, then record the response again."

EMPTY = Rule(
    "output-empty",
    "error",
    "outputs",
    "A recorded response is empty",
    "Either the model gave up with the skill loaded, or the recording failed and tests nothing.",
    "Record the response again, or delete the file.",
    bad="(an empty file in evals/outputs/)",
    good="## Summary\nVersion 2.1 adds CSV export.",
)
SENTINEL = Rule(
    "output-sentinel",
    "error",
    "outputs",
    "A recorded response holds a placeholder",
    "With this skill loaded, a model handed back a stub in place of the work.",
    "Replace any stub in the skill's examples, then record the response again.",
    bad="def parse(text):\n    pass  # placeholder",
    good="def parse(text):\n    return json.loads(text)",
    minutes=20,
)
GENERIC = Rule(
    "output-generic-phrase",
    "warning",
    "outputs",
    "A recorded response has a step that fits any task",
    "A model falls back on such steps when the skill gives it nothing specific to say.",
    "Give the skill concrete steps, then record the response again.",
    bad="1. Identify the specific use case",
    good="1. Add the index concurrently, outside the transaction.",
    minutes=15,
)
ESSENTIAL_SECTION = Rule(
    "output-essential-section-missing",
    "error",
    "outputs",
    "A recorded response lacks the checklist or template that the skill promises",
    "A checklist or a template is what the reader goes on to use, so the response is of little "
    "use without it. `essential_sections` names the words that make a title essential.",
    _REWORD,
    bad="## Summary\nThe migration is safe.",
    good="## Summary\nThe migration is safe.\n\n## Rollout checklist\n- [ ] Take a backup",
    minutes=15,
)
SECTION = Rule(
    "output-section-missing",
    "warning",
    "outputs",
    "A recorded response lacks a section of the skill's output template",
    "Readers and scripts rely on the shape that the template promises.",
    'Tell the model to always write the section, or mark it "(optional)" in the template.',
    bad="## Summary\nVersion 2.1 adds CSV export.",
    good="## Summary\nVersion 2.1 adds CSV export.\n\n## Breaking changes\nNone.",
    minutes=10,
)
MUST_DO = Rule(
    "output-must-do-missed",
    "error",
    "outputs",
    "A recorded response leaves out what a MUST DO asks for",
    "The skill was loaded and its rule was not followed. This is an error when the rule names "
    "exact words, and a warning when it is estimated from prose.",
    _REWORD,
    bad='MUST DO: End with the line "Full changelog".\nResponse: …and two fixes.',
    good='MUST DO: End with the line "Full changelog".\nResponse: …Full changelog: v2.0...v2.1',
    minutes=15,
)
MUST_NOT = Rule(
    "output-must-not-broken",
    "error",
    "outputs",
    "A recorded response has what a MUST NOT forbids",
    "The skill was loaded and its rule was broken. This is an error when the rule names exact "
    "words or code, and a warning when it is estimated from prose.",
    _REWORD,
    bad='MUST NOT: Write "various fixes".\nResponse: - Various fixes',
    good='MUST NOT: Write "various fixes".\nResponse: - Fixed a crash on empty files',
    minutes=15,
)
STALE = Rule(
    "output-recording-stale",
    "warning",
    "outputs",
    "Recorded responses are out of date or unfinished",
    "Answers to the old text say nothing of the new, and a reply that was cut off or refused "
    "is no answer, so neither is checked.",
    "Run: skillguard outputs --record --model NAME",
    bad="(SKILL.md edited; evals/recordings/outputs.jsonl as it was)",
    good="(both changed in the same commit)",
    blocks_when_strict=True,
)
TOO_FEW = Rule(
    "output-too-few",
    "error",
    "outputs",
    "A skill has fewer recorded responses than `min_responses`",
    "One good response may be luck.",
    "Add responses to evals/outputs/, or run: skillguard outputs --record --model NAME",
    bad="min_responses = 3, with one file in evals/outputs/",
    good="min_responses = 3, with three",
    minutes=10,
)


def output_findings(
    skill: str, results: Sequence[Compliance], settings: OutputsSettings
) -> Iterator[Finding]:
    count = sum(not result.empty for result in results)
    if (lacking := settings.min_responses - count) > 0:
        message = (
            f"the skill has {plural(count, 'recorded response')}, "
            f"and needs {settings.min_responses}"
        )
        yield TOO_FEW.at(skill, 1, message, key="", magnitude=lacking)
    for result in results:
        label = result.response.label
        for finding in _findings(result, settings):
            message = f"{label}: {finding.message}" if label else finding.message
            yield finding._replace(message=message, key=f"{label} {finding.key}", skill=skill)


def _findings(result: Compliance, settings: OutputsSettings) -> Iterator[Finding]:
    start = result.response.parts[0].path, result.response.parts[0].line_of(1)
    if result.empty:
        yield EMPTY.at(*start, "the response is empty")
    for text, path, line in result.sentinels:
        yield SENTINEL.at(path, line, f"the response has the placeholder {quoted(text)}")
    for text, path, line in result.generic_phrases:
        yield GENERIC.at(path, line, f"the response has the generic step {quoted(text)}")
    for wanted, check in result.checks:
        if check.status == "violated":
            yield _violation(wanted, check, check.found_at or start, settings)


def _violation(
    wanted: Requirement, check: Check, place: tuple[str, int], settings: OutputsSettings
) -> Finding:
    text = quoted(wanted.text)
    if wanted.kind == "section":
        essential = any(word.lower() in wanted.text.lower() for word in settings.essential_sections)
        rule = ESSENTIAL_SECTION if essential else SECTION
        return rule.at(*place, f"the response has no {text} section", key=wanted.id)
    exact = check.evidence == "measured"
    if wanted.kind == "must-not":
        rule, message = MUST_NOT, f"{'breaks' if exact else 'seems to break'} the MUST NOT {text}"
    else:
        rule, message = MUST_DO, f"{'misses' if exact else 'seems to miss'} the MUST DO {text}"
    message = f"the response {message}" + (f": {check.reason}" if check.reason else "")
    # An estimate that becomes a measurement is worse, so it counts as new.
    return rule.at(
        *place, message, severity=None if exact else "warning", key=wanted.id, magnitude=exact
    )
