"""Shows the three answers: whether the skill fires, is followed, and helps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillguard.core.blocks import (
    Block,
    Bullets,
    Code,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Strong,
    Table,
    clipped,
    moved,
)
from skillguard.core.presenter import Presenter
from skillguard.features.tasks.answers import cost, fired, followed, helped, since_base
from skillguard.features.tasks.lift_picture import skills_picture, tasks_picture
from skillguard.features.tasks.side_by_side import task_folds
from skillguard.features.tasks.wording import signed
from skillguard.text.numbers import percent
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report, SkillEntry
    from skillguard.features.tasks.section import (
        AgentEntry,
        CaseEntry,
        CheckEntry,
        ResultEntry,
        TasksSection,
    )

_FLAGS = {"always-passes": "passes in both arms", "never-passes": "fails in both arms", None: ""}


class TasksPresenter(Presenter):
    order = 5

    def headline(self, report: Report) -> list[Line]:
        sections = [skill["tasks"] for skill in report["skills"] if "tasks" in skill]
        counts = Counter(case["status"] for section in sections for case in section["cases"])
        if not counts:
            return []
        line = f"Tasks: {counts['replayed']} of {counts.total()} have current runs"
        if any(agent["scripted"] for section in sections for agent in section["agents"]):
            line += " (scripted: no model made them)"
        return [line]

    def has_figures(self, skill: SkillEntry) -> bool:
        return "tasks" in skill and skill["tasks"]["evidence"] != "not-tested"

    def skill_cells(self, skill: SkillEntry) -> dict[str, Line]:
        if not (section := skill.get("tasks")):
            return {}
        base = section.get("base")
        if section["evidence"] == "not-tested":
            return {
                "Passed": Status("unknown", moved(base and percent(base["with"]), "not tested"))
            }
        lift = "–" if section["lift"] is None else signed(section["lift"])
        return {
            "Fired": moved(base and percent(base["fired"]), percent(section["fired"])),
            "Passed": moved(base and percent(base["with"]), percent(section["with"])),
            "Lift": lift + (" (few tasks)" if section["comparison"]["effect"] == "too-few" else ""),
        }

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        section = skill.get("tasks")
        if not section or not section["cases"]:
            return []
        cases = Table(
            ("Task", "Fired", "With", _other(section), "Note"), [*map(_case, section["cases"])]
        )
        if section["evidence"] == "not-tested":
            rows = [[_place(case), _note(case)] for case in section["cases"]]
            return [Panel("Tasks", [Table(("Task", "State"), rows), *_not_applied(section)])]
        answers = [
            ("Fires", fired(section)),
            ("Followed", followed(skill)),
            ("Helps", helped(section)),
            ("Since base", since_base(section)),
            ("Cost", cost(section)),
        ]
        blocks: list[Block] = [
            Bullets([[Strong(f"{title}:"), " ", *line] for title, line in answers if line]),
            cases,
            *_failures(section),
            *_agents(section),
            *(Paragraph(f"Note: {caveat}.") for caveat in section.get("caveats", ())),
            *_not_applied(section),
        ]
        return [Panel("Tasks", blocks, prominent=True), *_checks(section)]

    def skill_page_panels(self, skill: SkillEntry) -> list[Panel]:
        panels, section = self.skill_panels(skill), skill.get("tasks")
        if not section or not (folds := task_folds(section)):
            return panels
        summary = panels[0]._replace(blocks=[*panels[0].blocks, *tasks_picture(section)])
        return [summary, Panel("Runs, side by side", folds), *panels[1:]]

    def suite_page_panels(self, report: Report) -> list[Panel]:
        blocks = list(skills_picture(report["skills"]))
        return [Panel("Lift against cost", blocks)] if blocks else []


def _linked(entry: CaseEntry | CheckEntry, name: str, limit: int) -> Inline:
    return clipped(name, limit, lambda label: Place(entry["path"], entry["line"], label))


def _other(section: TasksSection) -> str:
    return "At base" if section["baseline"] == "base" else "Without"


def _place(case: CaseEntry) -> Inline:
    name = f"{case['id']}: {case['prompt']}" if case["id"].isdecimal() else case["id"]
    return _linked(case, name, 44)


def _case(case: CaseEntry) -> list[Line]:
    runs = [run for run in case["runs"] if run["arm"] == "with"]
    before = percent(case["base"]) if "base" in case else None
    return [
        _place(case),
        f"{sum(run['fired'] for run in runs)}/{len(runs)}" if runs else "–",
        moved(before, percent(case["with"])),
        percent(case["without"]),
        _note(case),
    ]


def _note(case: CaseEntry) -> Line:
    if case["status"] != "replayed":
        state = case["status"].replace("-", " ")
        return Status("unknown", f"{state}: {case['reason']}" if case["reason"] else state)
    flags = Counter(check["flag"] for check in case["checks"])
    alike = (("passed", flags["always-passes"]), ("failed", flags["never-passes"]))
    limits = Counter(run["limit"] for run in case["runs"] if run["limit"])
    notes = [
        "draft" if case["draft"] else "",
        "" if case["should_fire"] else "should not fire",
        "flaky" if case["flaky"] else "",
        "" if case["checks"] else "no checks",
        *(f"{plural(count, 'check')} {verb} in both arms" for verb, count in alike if count),
        *(f"{plural(count, 'run')} hit the limit on {limit}" for limit, count in limits.items()),
    ]
    return ", ".join(filter(None, notes))


def _agents(section: TasksSection) -> Iterator[Block]:
    agents = section["agents"]
    if len(agents) == 1:
        yield Paragraph(f"Recorded in {_source(agents[0])}.")
        return
    rows: list[list[Line]] = [
        [_source(agent), *map(percent, (agent["fired"], agent["with"], agent["without"]))]
        for agent in agents
    ]
    yield Table(("Agent", "Fired", "With", _other(section)), rows)


def _source(agent: AgentEntry) -> str:
    name = " ".join([agent["agent"], ", ".join(agent["versions"])]).strip()
    model = "a script in place of a model" if agent["scripted"] else ", ".join(agent["models"])
    judges = "" if agent["scripted"] else ", ".join(agent["judges"])
    parts = (name, model and f"with {model}", agent["recorded"] and f"on {agent['recorded']}")
    return " ".join(filter(None, parts)) + (f", judged by {judges}" if judges else "")


def _not_applied(section: TasksSection) -> Iterator[Block]:
    if names := section["not_applied"]:
        listed = [part for name in names for part in (", ", Code(name))]
        yield Paragraph(["Not applied: ", *listed[1:]])


def _results(section: TasksSection) -> Iterator[tuple[CaseEntry, CheckEntry, ResultEntry]]:
    """Each check, with what the weakest run with the skill has to say about it."""
    for case in section["cases"]:
        for run in (run for run in case["runs"] if run["arm"] == "with" and "results" in run):
            yield from ((case, *pair) for pair in zip(case["checks"], run["results"], strict=True))


def _failures(section: TasksSection) -> Iterator[Block]:
    failed: list[Line] = [
        [
            Status("fail"),
            " ",
            _linked(check, check["name"], 70),
            *(" (", clipped(case["id"], 24, str), "): ", clipped(result["reason"], 120, str)),
        ]
        for case, check, result in _results(section)
        if result["passed"] is False
    ]
    if failed:
        yield Paragraph("Failed with the skill:")
        yield Bullets(failed, limit=5)


def _checks(section: TasksSection) -> Iterator[Panel]:
    rows: list[list[Line]] = [
        [
            clipped(case["id"], 24, str),
            _linked(check, check["name"], 70),
            percent(check["with"]),
            percent(check["without"]) if check["scored"] else "not scored",
            clipped(_FLAGS[check["flag"]] if result["passed"] else result["reason"], 120, str),
        ]
        for case, check, result in _results(section)
    ]
    if rows:
        table = Table(("Task", "Check", "With", _other(section), "Note"), rows, limit=60)
        yield Panel("Task checks", [table])


PRESENTER = TasksPresenter()
