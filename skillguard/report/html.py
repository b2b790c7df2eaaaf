"""The whole report as one page, which makes no request and can be read without scripts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from skillguard.core.blocks import Bullets, Line, Panel, Paragraph, Place, Strong
from skillguard.core.presenter import Member, Roster
from skillguard.engine.report_shape import FindingEntry, Report
from skillguard.files.origin import Origin
from skillguard.report.layout import presenters
from skillguard.report.page.findings import Findings
from skillguard.report.page.links import Links
from skillguard.report.page.packing import PAGE_BYTES, Need, Packer
from skillguard.report.page.roster import RosterWriter
from skillguard.report.page.writer import PageWriter, fold, text_of
from skillguard.report.summary import gap_lines, tally
from skillguard.text.templating import render_page


class _Section(NamedTuple):
    anchor: str
    title: Markup
    name: str
    """In the page's menu."""
    content: Markup
    size: int | None = None


def render_html(report: Report, origin: Origin | None = None, whole: bool = False) -> str:
    """`whole` packs nothing, however large the page gets."""
    origin = origin or Origin()
    packer, writer = Packer(), PageWriter(Links(report, origin))
    page = render_page(
        "report.html.j2",
        script="page/report.js",
        report=report,
        origin=origin,
        summary=tally(report),
        sections=list(_sections(report, writer, packer)),
    )
    page, packed = packer.fill(page, None if whole else PAGE_BYTES)
    return page.replace('<data id="packed" value="', f'<data id="packed" value="{packed}', 1)


def _sections(report: Report, writer: PageWriter, packer: Packer) -> Iterator[_Section]:
    """What to do, what the verdict leaves out, what changed, and then the rest."""

    def section(title: str, content: str, count: int | None = None) -> _Section:
        name = text_of(title).partition(":")[0]
        anchor = writer.links.anchor("", name)
        return _Section(anchor, Markup(writer.line(title)), name, Markup(content), count)

    def panel_section(panel: Panel) -> _Section:
        return section(panel.title, packer.slot(writer.blocks(panel.blocks), Need.OVERVIEW))

    findings, every = Findings(report, writer), presenters()
    if report["remediation"]:
        title = "Fix first" if report["verdict"] == "no-go" else "Worth fixing"
        yield section(title, findings.steps())
    if gaps := "".join(_gaps(report, writer, packer)):
        yield section("Not tested", gaps, len(report["not_tested"]))
    if lines := [line for each in every for line in each.headline(report)]:
        items = "".join(f"<li>{writer.line(_titled(line))}</li>\n" for line in lines)
        yield section("At a glance", f'<ul class="glance">{items}</ul>')
    panels = [panel for each in every for panel in each.suite_page_panels(report)]
    yield from (panel_section(panel) for panel in panels if panel.prominent)
    worse_when_higher = {title for each in every for title in each.worse_when_higher}
    for roster in (_skills(report), *(one for each in every for one in each.rosters(report))):
        if roster.members:
            content = RosterWriter(roster, writer, packer, worse_when_higher).write()
            yield section(f"{roster.kind.capitalize()}s", content, len(roster.members))
    if report["findings"]:
        yield section("Findings", "".join(findings.rules(packer)), len(report["findings"]))
    yield from (panel_section(panel) for panel in panels if not panel.prominent)


def _titled(headline: Line) -> Line:
    title, _, rest = headline.partition(": ") if isinstance(headline, str) else ("", "", "")
    return [Strong(title), rest] if rest and "`" not in title else headline


def _gaps(report: Report, writer: PageWriter, packer: Packer) -> Iterator[str]:
    names = writer.links.names
    for gap, line in zip(report["not_tested"], gap_lines(report), strict=True):
        places = [Place(path, None, names.get(path)) for path in gap["paths"]]
        listed = packer.slot(writer.blocks([Bullets(places)]), Need.SAID_ELSEWHERE)
        yield fold(writer.line(line), listed, attributes=' class="gap"')


def _skills(report: Report) -> Roster:
    every = presenters()
    findings: defaultdict[str | None, list[FindingEntry]] = defaultdict(list)
    for finding in report["findings"]:
        findings[finding.get("skill")].append(finding)
    members = []
    for skill in report["skills"]:
        own = findings[skill["path"]]
        checked = f"{'' if own else 'No findings. '}Profile: {skill['profile']}."
        panels = [
            Panel("", [Paragraph(checked)]),
            *(panel for each in every for panel in each.skill_page_panels(skill)),
            *(panel for each in every for panel in each.review_panels(skill)),
        ]
        cells = {title: cell for each in every for title, cell in each.skill_cells(skill).items()}
        members.append(
            Member(skill["name"], skill["path"], None, cells, own, panels, skill.get("change"))
        )
    return Roster("skill", members)
