"""Shows skill coverage. Events are cited by trace and line, and never quoted."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from skillguard.core.blocks import (
    Block,
    Brief,
    Bullets,
    Code,
    Inline,
    Line,
    Panel,
    Paragraph,
    Place,
    Status,
    Table,
    author,
    clipped,
    moved,
)
from skillguard.core.presenter import Presenter
from skillguard.core.skill import folder_prefix
from skillguard.text.numbers import percent, ratio
from skillguard.text.words import plural

if TYPE_CHECKING:
    from collections.abc import Iterator

    from skillguard.engine.report_shape import Report, SkillEntry
    from skillguard.features.coverage.section import (
        ConstraintEntry,
        Counts,
        CoverageSection,
        Outcomes,
        SuiteCoverage,
    )

_MARKS = {
    "violated": Status("fail", "violated"),
    "uncovered": Status("warn", "uncovered"),
    "untested": Status("unknown", "not tested"),
    "covered": Status("pass", "covered"),
}
_LONGEST_TEXT = 62


def state_of(entry: ConstraintEntry) -> str:
    if entry["evidence"] == "not-tested":
        return "untested"
    return "violated" if entry["violated"] else "covered" if entry["covered"] else "uncovered"


def share(counts: Counts, *thresholds: float, exercised: bool = False) -> str:
    part = counts["covered"] + counts["violated"] * exercised
    return percent(ratio(part, counts["total"]), *thresholds)


def outcome_text(outcomes: Outcomes | None) -> str:
    runs = outcomes["passed"] + outcomes["failed"] if outcomes else 0
    return f"{outcomes['passed']} of {plural(runs, 'task')} passed" if outcomes and runs else ""


class CoveragePresenter(Presenter):
    order = 40

    def headline(self, report: Report) -> list[Line]:
        suite = report.get("coverage")
        if not suite or not suite["skills"]:
            return []
        scope = f"{plural(suite['skills'], 'traced skill')}, {suite['evidence']}"
        return [". ".join([f"Coverage {'; '.join(_figures(suite))} ({scope})", *_guesses(suite)])]

    def has_figures(self, skill: SkillEntry) -> bool:
        return "coverage" in skill and bool(skill["coverage"].get("traces"))

    def skill_cells(self, skill: SkillEntry) -> dict[str, Line]:
        section = skill.get("coverage")
        if not section or not (section.get("traces") or "base" in section or section["total"]):
            return {}
        base = share(section["base"]) if "base" in section else None
        if section["evidence"] == "not-tested":
            return {"Coverage": Status("unknown", moved(base, "not tested"))}
        figure = moved(base, share(section, section.get("threshold", 0)))
        return {"Coverage": f"{figure} ({section['evidence']})"}

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        section = skill.get("coverage")
        if not section or "traces" not in section:
            return []
        folder = folder_prefix(skill["path"])
        order = list(_MARKS)
        entries = sorted(section["constraints"], key=lambda entry: order.index(state_of(entry)))
        blocks: list[Block] = [*map(Paragraph, _summary(section)), *_missing(section, folder)]
        if entries:
            rows = [_row(entry, folder) for entry in entries]
            blocks.append(Table(("Line", "Constraint", "Verdict", "Evidence"), rows))
        panels = [Panel("Coverage", blocks)]
        if apart := section.get("unobservable"):
            items: list[Line] = [
                [
                    _place(u["path"], u["line"], folder),
                    " ",
                    _short(u["text"]),
                    f": {u['reason']}",
                ]
                for u in apart
            ]
            panels.append(Panel("Left out of coverage", [Bullets(items, limit=8)]))
        return panels

    def suite_panels(self, report: Report) -> list[Panel]:
        chains = report["coverage"]["chains"] if "coverage" in report else []
        names = {skill["path"]: skill["name"] for skill in report["skills"]}
        rows: list[list[Line]] = [
            [
                _chain([Place(path, None, names.get(path, path)) for path in chain["skills"]]),
                str(len(chain["traces"])),
                f"{share(chain)} ({chain['covered']} of {chain['total']})",
                str(chain["violated"]),
                outcome_text(chain["outcomes"]) or "–",
            ]
            for chain in chains
        ]
        table = Table(("Chain", "Traces", "Coverage", "Violated", "Outcome"), rows)
        return [Panel("Coverage of skill chains", [table])] if rows else []


def _chain(skills: list[Place]) -> Brief:
    linked: list[Inline] = [part for skill in skills for part in (" → ", skill)]
    return Brief(Code(" → ".join(skill.label or "" for skill in skills)), linked[1:])


def _figures(section: CoverageSection | SuiteCoverage, *thresholds: float) -> Iterator[str]:
    base = share(section["base"]) if "base" in section else None
    counts = f"{section['covered']} of {plural(section['total'], 'constraint')}"
    yield f"{moved(base, share(section, *thresholds))}: {counts}"
    yield f"{section['violated']} violated, {share(section, exercised=True)} exercised"
    if (changed := section.get("changed")) and changed["total"]:
        yield f"changed lines {changed['covered']} of {changed['total']}"
    if outcome := outcome_text(section.get("outcomes")):
        yield outcome


def _guesses(section: CoverageSection | SuiteCoverage) -> Iterator[str]:
    if (sure := section.get("sure")) and sure["total"] < section["total"]:
        guessed = section["covered"] - sure["covered"], section["total"] - sure["total"]
        yield (
            f"Measured or judged: {sure['covered']} of {sure['total']} covered. "
            f"Guessed from wording: {guessed[0]} of {guessed[1]}"
        )


def _summary(section: CoverageSection) -> Iterator[Line]:
    if not section["total"]:
        yield "No observable instruction was found. Add your own in `evals/constraints.yaml`."
    elif not section["traces"]:
        yield f"{plural(section['total'], 'constraint')}, and no trace that loads the skill."
    else:
        yield f"Covered {'; '.join(_figures(section, section.get('threshold', 0)))}."
        grades = Counter(
            "decided by a person" if entry["judged_by"] == "person" else entry["evidence"]
            for entry in section["constraints"]
        )
        counted = ", ".join(f"{number} {grade}" for grade, number in sorted(grades.items()))
        yield f"From {plural(len(section['traces']), 'trace')}. Verdicts: {counted}."
        yield from (f"{text}." for text in _guesses(section))
    for judge in section.get("models", ()):
        yield ["Hard cases: ", *author(judge["model"], judge["scripted"])]


def _missing(section: CoverageSection, folder: str) -> Iterator[Paragraph]:
    """As coverage.py lists them: a range runs on until a covered constraint breaks it."""
    ranges: dict[str, list[list[int]]] = {}
    in_range = None
    for entry in section["constraints"] if section["traces"] else ():
        if state_of(entry) != "uncovered":
            in_range = None
        elif in_range == entry["path"]:
            ranges[entry["path"]][-1][1] = entry["end_line"]
        else:
            in_range = entry["path"]
            ranges.setdefault(in_range, []).append([entry["line"], entry["end_line"]])
    for path, spans in ranges.items():
        listed = ", ".join(dict.fromkeys(f"{a}-{b}" if b > a else str(a) for a, b in spans))
        name = path.removeprefix(folder)
        yield Paragraph(
            ["Missing in ", Brief(Code(name), Place(path, spans[0][0], name)), f": {listed}"]
        )


def _row(entry: ConstraintEntry, folder: str) -> list[Line]:
    state = state_of(entry)
    verdict: list[Inline] = [_MARKS[state], " (changed)" if entry.get("changed") else ""]
    evidence: list[Inline] = [] if state == "untested" else [entry["evidence"], ": "]
    if entry["citations"]:
        cited = entry["citations"][-1]
        name = f"{cited['trace'].rpartition('/')[2]}:{cited['line']}"
        evidence += [
            f"{cited['event']} ",
            Brief(Code(name), Place(cited["trace"], cited["line"], name)),
        ]
    elif evidence:
        evidence.append(entry["reason"])
    label = {"must-not": "MUST NOT: ", "output": "Section: "}.get(entry["kind"], "")
    if entry["text"].lower().startswith(("never", "do not", "don't", "avoid")):
        label = ""
    place = _place(entry["path"], entry["line"], folder)
    return [place, _short(label + entry["text"]), verdict, evidence or Code(entry["id"])]


def _place(path: str, line: int, folder: str) -> Place:
    name = path.removeprefix(folder)
    return Place(
        path, line, str(line) if name.lower() == "skill.md" else f"{name.rpartition('/')[2]}:{line}"
    )


def _short(text: str) -> Inline:
    return clipped(text.replace("`", ""), _LONGEST_TEXT)


PRESENTER = CoveragePresenter()
