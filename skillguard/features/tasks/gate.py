"""Findings from task files and from their figures."""

from collections.abc import Iterator, Sequence

from skillguard.core.finding import Finding, quoted
from skillguard.features.tasks import rules
from skillguard.features.tasks.scores import Scored, differences, figures
from skillguard.features.tasks.section import CaseEntry, TasksSection
from skillguard.features.tasks.settings import TasksSettings
from skillguard.features.tasks.statistics import compare
from skillguard.features.tasks.wording import points
from skillguard.subjects.tasks.task import Note, TaskFile
from skillguard.text.numbers import percent
from skillguard.text.words import plural

_HAS_RUNS = ("stale", "replayed")


def note_findings(file: TaskFile) -> Iterator[Finding]:
    first: dict[tuple[str, str], Note] = {}
    for note in file.notes:
        first.setdefault((note.kind, note.message), note)
    for kind, path, line, message, remedy in first.values():
        if kind == "invalid":
            yield rules.TASK_INVALID.at(path, line, message, help=remedy, skill=file.skill)
        else:
            what = f"the {'key' if kind == 'key' else 'grader'} {quoted(message)} is not applied"
            yield rules.TASK_KEY_IGNORED.at(
                path, line, what, severity="info" if kind == "key" else "warning", skill=file.skill
            )


def case_findings(skill: str, section: TasksSection) -> Iterator[Finding]:
    cases = section["cases"]
    if stale := [case for case in cases if case["reason"] and case["status"] in _HAS_RUNS]:
        first = stale[0]
        message = (
            f"the runs of {len(stale)} of {plural(len(cases), 'task')} are stale: {first['reason']}"
        )
        yield rules.TASK_RUNS_STALE.at(
            first["path"], first["line"], message, key="", magnitude=len(stale), skill=skill
        )
    for case in cases:
        for finding in _of_case(case):
            yield finding._replace(skill=skill)


def _of_case(case: CaseEntry) -> Iterator[Finding]:
    path, line, name = case["path"], case["line"], quoted(case["id"])
    runs = [run for run in case["runs"] if run["arm"] == "with"]
    wrong = sum(run["fired"] != case["should_fire"] for run in runs)
    if 2 * wrong > len(runs):
        did = "was not loaded" if case["should_fire"] else "should not be loaded, and was"
        message = f"task {name}: the skill {did} in {wrong} of {plural(len(runs), 'run')}"
        yield rules.TASK_FIRING_WRONG.at(path, line, message, key=case["id"])
    if case["flaky"]:
        yield rules.TASK_FLAKY.at(path, line, f"the runs of task {name} disagree", key=case["id"])
    for flag, verb in (("always-passes", "passes"), ("never-passes", "fails")):
        if flagged := [check for check in case["checks"] if check["flag"] == flag]:
            more = f", like {len(flagged) - 1} more" if len(flagged) > 1 else ""
            message = f"task {name}: {quoted(flagged[0]['name'])} {verb} in both arms{more}"
            yield rules.CHECK_SHOWS_NOTHING.at(
                flagged[0]["path"], flagged[0]["line"], message, key=f"{case['id']} {flag}"
            )


def figure_findings(
    skill: str, scored: Sequence[Scored], settings: TasksSettings
) -> Iterator[Finding]:
    """`scored` holds no drafts: nobody has agreed to their checks yet."""
    found = figures(scored)
    for setting, least, value in (
        ("min_fired", settings.min_fired, found["fired"]),
        ("min_passed", settings.min_passed, found["with"]),
        ("min_lift", settings.min_lift, found["lift"]),
    ):
        if least and (value is None or value < least - 1e-6):
            shown = (
                "no current run measures it"
                if value is None
                else f"runs give {percent(value, least)}"
            )
            message = f"`{setting}` is {percent(least)}, and {shown}"
            missed_by = 2 if value is None else least - value
            yield rules.TASK_SCORE_LOW.at(skill, 1, message, key=setting, magnitude=missed_by)
    lift = compare(differences(scored, "with", "without"))
    if lift["effect"] == "worse":
        message = f"the lift is {points(lift['change'])} over {plural(lift['tasks'], 'task')}"
        yield rules.SKILL_HURTS.at(skill, 1, message, key="")
    yield from _against_base(skill, scored, settings.significance)


def _against_base(skill: str, scored: Sequence[Scored], level: float) -> Iterator[Finding]:
    moved = compare(differences(scored, "with", "base"))
    if moved["p"] is not None and moved["p"] < level:
        message = (
            f"checks passed moved by {points(moved['change'])} against the base: "
            f"{moved['fell']} of {plural(moved['tasks'], 'task')} fell and {moved['rose']} rose "
            f"(p = {moved['p']:.2g})"
        )
        yield rules.TASK_PASSES_FELL.at(skill, 1, message, key="")
        return
    for one in scored:
        rates = zip(one.task.checks, one.rates["base"], one.rates["with"], strict=True)
        if broken := [check for check, before, now in rates if (before, now) == (1, 0)]:
            message = (
                f"task {quoted(one.task.id)}: {quoted(broken[0].name)} passed in every run at the "
                f"base, and now fails in every run ({one.agent})"
            )
            if others := len(broken) - 1:
                message += f", like {plural(others, 'more check')}"
            yield rules.TASK_PASSES_FELL.at(
                broken[0].path, broken[0].line, message, severity="warning", skill=skill
            )
