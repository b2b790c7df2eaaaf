"""Shows trigger metrics, what a change did to them, edge cases and collisions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from skillguard.core.blocks import Block, Figure, Line, Panel, Place, SkillName, Status, Table
from skillguard.core.finding import quoted
from skillguard.core.presenter import Presenter
from skillguard.features.triggers.dashboard import TITLES, dashboard, metric_cell, query_code
from skillguard.features.triggers.section import (
    CollisionEntry,
    EdgeCaseEntry,
    FlipEntry,
    TriggersSection,
)
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report, SkillEntry


_MAP_SIZE = 15


class TriggersPresenter(Presenter):
    order = 10
    worse_when_higher = (TITLES["fpr"],)

    def has_figures(self, skill: SkillEntry) -> bool:
        return "triggers" in skill and skill["triggers"]["evidence"] != "not-tested"

    def headline(self, report: Report) -> list[Line]:
        sections = [skill["triggers"] for skill in report["skills"] if "triggers" in skill]
        tested = [section for section in sections if section["queries"]]
        if not tested:
            return []
        total = sum(len(section["queries"]) for section in tested)
        right = sum(section["tp"] + section["tn"] for section in tested)
        grades = " and ".join(sorted({section["evidence"] for section in tested}))
        line = f"Triggers: {right:,} of {plural(total, 'query', 'queries')} right ({grades})"
        flips = [flip for section in sections for flip in section.get("flipped", ())]
        if flips:
            broken = sum(flip["fired"] != flip["expected"] for flip in flips)
            line += f"; {broken} newly wrong, {len(flips) - broken} newly right"
        return [line]

    def skill_cells(self, skill: SkillEntry) -> dict[str, Line]:
        section = skill.get("triggers")
        if not section or not section["queries"]:
            return {}
        cells = {title: metric_cell(section, metric) for metric, title in TITLES.items()}
        return {**cells, "Routing": section["evidence"] + " (stale)" * ("stale" in section)}

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        section = skill.get("triggers")
        panels = [dashboard(section)] if section and section["queries"] else []
        if section and (lost := section.get("lost_uses")):
            rows: list[list[Line]] = [
                [
                    SkillName(use["taken_by"]) if "taken_by" in use else "–",
                    query_code(use["phrase"]),
                ]
                for use in lost
            ]
            table = Table(["Now matched better by", "Use"], rows, limit=10)
            panels.append(Panel("Uses no longer claimed", [table]))
        if section and (cases := _worth_showing(section, skill.get("edge_cases", []))):
            title = f"Edge cases ({section['router']} router; expectations are advisory)"
            panels.append(Panel(title, list(_edge_cases(cases))))
        return panels

    def suite_panels(self, report: Report) -> list[Panel]:
        collisions = report.get("collisions", [])
        new = [collision for collision in collisions if collision["new"]]
        old = [collision for collision in collisions if not collision["new"]]
        panels = [
            Panel("Queries taken by this change", list(_collisions(new)), prominent=True),
            Panel("Queries that flipped", list(_flips(report["skills"])), prominent=True),
            Panel("Queries removed from the test", list(_removed(report["skills"])), True),
            Panel("Collisions", list(_collisions(old))),
        ]
        return [panel for panel in panels if panel.blocks]


def _link(skill: SkillEntry) -> Place:
    return Place(skill["path"], None, skill["name"])


def _flips(skills: Sequence[SkillEntry]) -> Iterator[Block]:
    flips = [
        (skill, flip)
        for skill in skills
        if "triggers" in skill
        for flip in skill["triggers"].get("flipped", ())
    ]
    flips.sort(key=lambda item: item[1]["fired"] == item[1]["expected"])
    rows = [
        [_link(skill), _flip(flip, skill["triggers"]["evidence"]), query_code(flip["query"])]
        for skill, flip in flips
    ]
    if rows:
        yield Table(["Skill", "Now", "Query"], rows, limit=10)


def _flip(flip: FlipEntry, evidence: str) -> Line:
    if flip["fired"] == flip["expected"]:
        return Status("pass", "fires" if flip["fired"] else "stays quiet")
    text = "fires wrongly" if flip["fired"] else "missed"
    status = Status("warn" if evidence == "estimated" else "fail", text)
    return [status, ", taken by ", SkillName(flip["taken_by"])] if "taken_by" in flip else status


def _removed(skills: Sequence[SkillEntry]) -> Iterator[Block]:
    rows: list[list[Line]] = [
        [
            _link(skill),
            entry["how"],
            "would pass" if entry["fired"] == entry["expected"] else Status("warn", "would fail"),
            query_code(entry["query"]),
        ]
        for skill in skills
        if "triggers" in skill
        for entry in sorted(
            skill["triggers"].get("removed", ()), key=lambda e: e["fired"] == e["expected"]
        )
    ]
    if rows:
        yield Table(["Skill", "Change", "With its old label", "Query"], rows, limit=10)


def _collisions(collisions: Sequence[CollisionEntry]) -> Iterator[Block]:
    worst = sorted(collisions, key=lambda entry: -entry["taken"] / entry["total"])
    rows: list[list[Line]] = [
        [
            Place(entry["taker_path"], None, entry["taker"]),
            Place(entry["path"], None, entry["name"]),
            f"{entry['taken']} of {entry['total']} ({entry['evidence']})",
            ", ".join(map(quoted, entry["words"])),
        ]
        for entry in worst
    ]
    if rows:
        yield Table(["Taken by", "From", "Queries", "Through"], rows, limit=10)
    if len(rows) > 1:
        yield _collision_map(worst)


def _collision_map(worst: Sequence[CollisionEntry]) -> Figure:
    victims = dict(list({e["path"]: e["name"] for e in worst}.items())[:_MAP_SIZE])
    mapped = {(e["path"], e["taker_path"]): e for e in worst if e["path"] in victims}
    takers = dict(list({e["taker_path"]: e["taker"] for e in mapped.values()}.items())[:_MAP_SIZE])
    rows = [
        (Place(path, None, name), [mapped.get((path, by)) for by in takers])
        for path, name in victims.items()
    ]
    columns = [Place(path, None, name) for path, name in takers.items()]
    shown = sum(cell is not None for _, cells in rows for cell in cells)
    return Figure("collision_map", {"takers": columns, "rows": rows, "left": len(worst) - shown})


def _worth_showing(section: TriggersSection, cases: list[EdgeCaseEntry]) -> list[EdgeCaseEntry]:
    """Word matching fails a trick query for nearly every skill, whatever its author writes."""

    def is_guess(case: EdgeCaseEntry) -> bool:
        estimated = section["router"] == "lexical" or "estimated" in case
        return estimated and (case["category"] == "adversarial" or not section["queries"])

    return [case for case in cases if "error" in case or not is_guess(case)]


def _edge_cases(cases: Sequence[EdgeCaseEntry]) -> Iterator[Block]:
    totals = Counter(case["category"] for case in cases)
    odd = [case for case in cases if _oddity(case)]
    misses = Counter(case["category"] for case in odd)
    yield Table(
        [category.capitalize() for category in totals],
        [
            [
                Status("warn" if misses[kind] else "pass", f"{total - misses[kind]}/{total}")
                for kind, total in totals.items()
            ]
        ],
    )
    if odd:
        rows = [[case["category"], _oddity(case), query_code(case["query"])] for case in odd]
        yield Table(["Category", "Unexpected", "Query"], rows, limit=8)


def _oddity(case: EdgeCaseEntry) -> str:
    if "error" in case:
        return "crashed"
    if case.get("unstable"):
        return "unstable"
    if case["fired"] == case["expected"]:
        return ""
    return ("fired" if case["fired"] else "did not fire") + " (estimated)" * ("estimated" in case)


PRESENTER = TriggersPresenter()
