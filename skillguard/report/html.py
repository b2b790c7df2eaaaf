"""The whole report as one self-contained page."""

import re

from markupsafe import Markup

from skillguard.core.blocks import Bullets, Figure
from skillguard.engine.report_shape import Report
from skillguard.report.layout import Layout
from skillguard.report.spans import spans
from skillguard.report.summary import gap_lines, remediation_lines, tally, verdict_status
from skillguard.text.templating import render_template


def render_html(report: Report) -> str:
    layout = Layout(report)
    shown = {skill["path"] for skill in layout.skills}
    skills = layout.skills + [skill for skill in report["skills"] if skill["path"] not in shown]
    page = render_template(
        "report.html.j2",
        report=report,
        layout=layout,
        skills=skills,
        anchors={skill["path"]: f"skill-{number}" for number, skill in enumerate(skills, 1)},
        summary=tally(report),
        remediation=Bullets(remediation_lines(report["remediation"]), "number"),
        gaps=Bullets(gap_lines(report)),
        verdict_status=verdict_status,
        spans=spans,
        kind=lambda value: type(value).__name__,
        figure=_figure,
    )
    return re.sub("[\x00-\x08\x0b-\x1f\x7f]", "\ufffd", page)


def _figure(figure: Figure) -> Markup:
    return Markup(render_template(f"figures/{figure.name}.html.j2", **figure.values))
