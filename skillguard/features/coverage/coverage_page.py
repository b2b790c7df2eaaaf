"""One self-contained page: each skill's Markdown, coloured line by line."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from skillguard.features.coverage.panel import outcome_text, share, state_of
from skillguard.features.coverage.section import ConstraintEntry, UnobservableEntry
from skillguard.text.templating import render_template
from skillguard.text.terminal import printable

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report, SkillEntry


class Passage(NamedTuple):
    """Consecutive lines that stand or fall together."""

    state: str
    lines: list[tuple[int, str]]
    constraints: list[ConstraintEntry]
    unobservable: list[UnobservableEntry]


def render_coverage_page(report: Report, sources: Mapping[str, Mapping[str, str]]) -> str:
    """`sources` holds, for each skill, the text of its Markdown files by path."""
    skills = [(skill, _files(skill, sources[skill["path"]])) for skill in report["skills"]]
    return render_template(
        "coverage.html.j2",
        report=report,
        skills=skills,
        names={skill["path"]: skill["name"] for skill in report["skills"]},
        share=share,
        state_of=state_of,
        outcome_text=outcome_text,
    )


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
