"""Arranges a report's measurements: the overview, and the panels of each skill and the suite."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from skillguard.core.blocks import Code, Line, Panel, Paragraph, Place, Status, Table
from skillguard.core.finding import SEVERITIES
from skillguard.core.presenter import Presenter
from skillguard.core.skill import folder_prefix
from skillguard.engine.report_shape import FindingEntry, Report, SkillEntry
from skillguard.features import features
from skillguard.report.gate_panel import GatePresenter
from skillguard.report.summary import is_new, severity_mark, verdict_status


@cache
def presenters() -> list[Presenter]:
    found = [feature.load(name) for feature in features() for name in feature.presenters]
    return sorted([GatePresenter(), *found], key=lambda presenter: presenter.order)


class Layout:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._findings: defaultdict[str | None, list[FindingEntry]] = defaultdict(list)
        listed = {skill["path"] for skill in report["skills"]}
        for finding in sorted(report["findings"], key=_urgency):
            owner = finding.get("skill")
            self._findings[owner if owner in listed else None].append(finding)
        self.skills = sorted(filter(self._is_of_interest, report["skills"]), key=self._rank)
        """Worst first. Against a base, only those that the change touched or affected."""

    def headlines(self) -> list[Line]:
        return [line for presenter in presenters() for line in presenter.headline(self.report)]

    def overview(self, skills: Sequence[SkillEntry] | None = None) -> Table | None:
        skills = self.skills if skills is None else skills
        cells = [
            {
                title: cell
                for each in presenters()
                for title, cell in each.skill_cells(skill).items()
            }
            for skill in skills
        ]
        titles = list(dict.fromkeys(title for row in sorted(cells, key=len)[::-1] for title in row))
        rows: list[list[Line]] = [
            [
                [
                    Place(skill["path"], None, skill["name"]),
                    " (new)" * (skill.get("change") == "added"),
                ],
                verdict_status(skill["verdict"]),
                *(row.get(title, "–") for title in titles),
            ]
            for skill, row in zip(skills, cells, strict=True)
        ]
        return Table(["Skill", "Verdict", *titles], rows, limit=15) if rows else None

    def figures(self) -> Table | None:
        """The overview without the rows that would hold a verdict and nothing else."""
        shown = [s for s in self.skills if any(each.skill_cells(s) for each in presenters())]
        return self.overview(shown) if shown else None

    def has_news(self, skill: SkillEntry) -> bool:
        """Whether its details could tell a reader anything."""
        found = any(f["severity"] != "info" for f in self._findings[skill["path"]])
        return found or "change" in skill or any(each.has_figures(skill) for each in presenters())

    def suite_panels(self) -> list[Panel]:
        return [panel for each in presenters() for panel in each.suite_panels(self.report)]

    def measured_panels(self, skill: SkillEntry) -> list[Panel]:
        return [panel for each in presenters() for panel in each.skill_panels(skill)]

    def skill_panels(self, skill: SkillEntry) -> list[Panel]:
        review = [panel for each in presenters() for panel in each.review_panels(skill)]
        return [self._validation(skill), *self.measured_panels(skill), *review]

    def other_findings(self, older_too: bool = True) -> Panel | None:
        """The findings that belong to no skill."""
        findings = [finding for finding in self._findings[None] if older_too or is_new(finding)]
        return Panel("Other findings", [findings_table(findings)]) if findings else None

    def _validation(self, skill: SkillEntry) -> Panel:
        title = f"Metadata and findings ({skill['profile']} profile)"
        if findings := self._findings[skill["path"]]:
            return Panel(title, [findings_table(findings, folder_prefix(skill["path"]))])
        return Panel(title, [Paragraph(Status("pass", "No findings."))])

    def _is_of_interest(self, skill: SkillEntry) -> bool:
        return skill.get("change") != "unchanged" or any(map(is_new, self._findings[skill["path"]]))

    def _rank(self, skill: SkillEntry) -> tuple[bool, bool, str]:
        untested = not any(presenter.has_figures(skill) for presenter in presenters())
        return skill["verdict"] == "go", untested, skill["path"]


def findings_table(findings: Sequence[FindingEntry], folder: str = "") -> Table:
    rows: list[list[Line]] = [
        [
            [severity_mark(f["severity"]), " ", Code(f["rule"]), "" if is_new(f) else " (older)"],
            Place(f["path"], f["line"], f"{f['path'].removeprefix(folder)}:{f['line']}"),
            [f"{f['message']}. ", f["help"]],
        ]
        for f in findings
    ]
    return Table(["Rule", "Where", "What to do"], rows, limit=20)


def _urgency(finding: FindingEntry) -> tuple[bool, int]:
    return not is_new(finding), SEVERITIES.index(finding["severity"])
