"""Shows output compliance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillguard.core.blocks import Block, Line, Panel, Place, Status, Table, clipped, moved
from skillguard.core.presenter import Presenter
from skillguard.text.words import plural

if TYPE_CHECKING:
    from skillguard.engine.report_shape import Report, SkillEntry
    from skillguard.features.outputs.section import OutputsSection, RequirementEntry, ResponseEntry

_KINDS = {"section": "Section", "must-do": "MUST DO", "must-not": "MUST NOT"}


class OutputsPresenter(Presenter):
    order = 25

    def headline(self, report: Report) -> list[Line]:
        sections = [section for skill in report["skills"] if (section := _tested(skill))]
        if not sections:
            return []
        compliant = sum(section["compliant"] for section in sections)
        total = sum(section["total"] for section in sections)
        open_count = sum(r["status"] == "cannot-tell" for s in sections for r in s["requirements"])
        unknown = f"; cannot tell for {plural(open_count, 'requirement')}" if open_count else ""
        return [f"Outputs: no fault in {compliant} of {plural(total, 'response')}{unknown}"]

    def has_figures(self, skill: SkillEntry) -> bool:
        return _tested(skill) is not None

    def skill_cells(self, skill: SkillEntry) -> dict[str, Line]:
        if not (section := _tested(skill)):
            return {}
        base = section.get("base_total") and f"{section['base_compliant']}/{section['base_total']}"
        figure = moved(base or None, f"{section['compliant']}/{section['total']}")
        return {"Outputs": f"{figure} ({section['evidence']})"}

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        if not (section := _tested(skill)):
            return []
        blocks: list[Block] = [
            Table(("Response", "From", "Result"), [*map(_response, section["responses"])])
        ]
        if section["requirements"]:
            rows = [_requirement(entry) for entry in section["requirements"]]
            blocks.append(Table(("Kind", "Requirement", "Result"), rows))
        return [Panel("Output compliance", blocks)]


def _tested(skill: SkillEntry) -> OutputsSection | None:
    section = skill.get("outputs")
    return section if section and section.get("total") else None


def _response(entry: ResponseEntry) -> list[Line]:
    counts = (
        (len(entry["violated"]), "unmet requirement"),
        (entry["sentinels"], "placeholder"),
        (entry["generic_phrases"], "generic phrase"),
    )
    faults = "empty" if entry["empty"] else ", ".join(plural(*pair) for pair in counts if pair[0])
    result = Status("warn" if faults else "pass", faults or "no fault")
    name = entry["path"].rpartition("/evals/")[2]
    place = Place(entry["path"], entry["line"], name)
    return [
        [place, f" {entry['label']}"] if entry["label"] else place,
        entry["origin"] + (" (scripted)" if entry["scripted"] else ""),
        result if entry["compliant"] else result._replace(kind="fail"),
    ]


def _requirement(entry: RequirementEntry) -> list[Line]:
    total = entry["met"] + entry["violated"] + entry["cannot_tell"]
    if entry["status"] == "cannot-tell":
        result = Status("unknown", f"cannot tell: {entry['reason']}")
    elif entry["status"] == "met":
        result = Status("pass", f"met in {entry['met']} of {total} ({entry['evidence']})")
    else:
        text = f"unmet in {entry['violated']} of {total} ({entry['evidence']})"
        result = Status("fail" if entry["evidence"] == "measured" else "warn", text)
    wording = clipped(entry["text"].replace("`", ""), 70)
    return [Place(entry["path"], entry["line"], _KINDS[entry["kind"]]), wording, result]


PRESENTER = OutputsPresenter()
