"""One self-contained page: each skill's Markdown, coloured line by line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from skillguard.features.coverage.panel import outcome_text, share, state_of
from skillguard.features.coverage.section import ConstraintEntry, UnobservableEntry
from skillguard.files.origin import Origin
from skillguard.text.templating import render_page
from skillguard.text.terminal import printable

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report, SkillEntry

_LINES_OF_UNTRACED_SKILLS = 1500
# What gives the lines below it their sense, such as "MUST NOT" or "Never do this:".
_HEADING = re.compile(r"\s*#{1,6}\s")
_LEAD_IN = re.compile(
    r"\s*(?:.*:[*_]*|\*\*[^*]+\*\*|__[^_]+__|[^a-z]*[A-Z]{4}[^a-z]*|<\w[^>]*>)\s*$"
)


class Passage(NamedTuple):
    """Consecutive lines that stand or fall together."""

    state: str
    lines: list[tuple[int, str]]
    constraints: list[ConstraintEntry]
    unobservable: list[UnobservableEntry]

    @property
    def forbids(self) -> bool:
        return any(entry["kind"] == "must-not" for entry in self.constraints)


def render_coverage_page(
    report: Report, sources: Mapping[str, Mapping[str, str]], origin: Origin
) -> str:
    """`sources` holds, for each skill, the text of its Markdown files by path."""
    skills: list[tuple[SkillEntry, dict[str, list[Passage]]]] = []
    room = _LINES_OF_UNTRACED_SKILLS
    for skill in sorted(report["skills"], key=_rank):
        own = sources[skill["path"]]
        if not skill["coverage"].get("traces") and len(report["skills"]) > 1:
            size = sum(text.count("\n") for text in own.values())
            if size > room:
                skills.append((skill, {}))
                continue
            room -= size
        skills.append((skill, _files(skill, own)))
    uses = Counter(skill["name"] for skill in report["skills"])
    return render_page(
        "coverage.html.j2",
        report=report,
        origin=origin,
        context_of=_context,
        demand=_demand,
        skills=skills,
        names={
            skill["path"]: skill["name"] + f" ({skill['path']})" * (uses[skill["name"]] > 1)
            for skill in report["skills"]
        },
        share=share,
        state_of=state_of,
        outcome_text=outcome_text,
    )


def _rank(skill: SkillEntry) -> tuple[bool, int, float]:
    section = skill["coverage"]
    return not section.get("traces"), -section["violated"], section["coverage"] or 0


def _demand(entry: ConstraintEntry) -> str:
    """The predicate in words: "always → must not: push" is "Must not: push"."""
    condition, _, demand = entry["predicate"].partition(" → must")
    return f"Must{demand}" + ("" if condition == "always" else f" (condition: {condition})")


def _context(passages: list[Passage]) -> set[int]:
    """The lines that the filter keeps so that those which need attention keep their sense."""
    kept: set[int] = set()
    headings: dict[int, int] = {}
    lead_ins: list[int] = []
    for passage in passages:
        if passage.state not in ("plain", "covered", "unobservable"):
            kept.update(headings.values(), lead_ins)
        for number, text in passage.lines:
            if _HEADING.match(text):
                level = len(text.split()[0])
                headings = {above: at for above, at in headings.items() if above < level}
                headings[level], lead_ins = number, []
            elif len(text) < 300 and _LEAD_IN.match(text):
                lead_ins.append(number)
    return kept


def _files(skill: SkillEntry, sources: Mapping[str, str]) -> dict[str, list[Passage]]:
    section = skill["coverage"]
    texts = {
        path: dict(enumerate(text.rstrip("\n").split("\n"), 1)) for path, text in sources.items()
    }
    for entry in section["constraints"]:
        if entry["path"] not in sources:  # Added by the author, and quoting no line of the skill.
            texts.setdefault(entry["path"], {})[entry["line"]] = entry["text"]
    return {
        path: _passages(
            lines,
            [entry for entry in section["constraints"] if entry["path"] == path],
            [entry for entry in section.get("unobservable", ()) if entry["path"] == path],
        )
        for path, lines in texts.items()
    }


def _passages(
    lines: Mapping[int, str], constraints: list[ConstraintEntry], apart: list[UnobservableEntry]
) -> list[Passage]:
    on_line = {number: Passage("", [], [], []) for number in lines}
    for entry in constraints:
        for number in on_line.keys() & range(entry["line"], entry["end_line"] + 1):
            on_line[number].constraints.append(entry)
    for item in apart:
        for number in on_line.keys() & range(item["line"], item["end_line"] + 1):
            on_line[number].unobservable.append(item)
    passages: list[Passage] = []
    for number, text in lines.items():
        here = on_line[number]
        if not passages or passages[-1][2:] != here[2:]:
            passages.append(here._replace(state=_state(here)))
        passages[-1].lines.append((number, printable(text.expandtabs(4))))
    return passages


def _state(passage: Passage) -> str:
    states = {state_of(entry) for entry in passage.constraints}
    if "violated" in states:
        return "violated"
    if len(states) > 1:
        return "partial"
    return states.pop() if states else "unobservable" if passage.unobservable else "plain"
